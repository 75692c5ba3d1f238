import { hash } from 'node:crypto';
import { HASH_LENGTH } from './checker.ts';
import type { Header, Trailer } from './format.ts';

export const sha256 = (text: string): string => hash('sha256', text);

/** A line is a JSON object whose last field is the hash of the line before it and of its own text up to there. */
export function seal(
  prev: string,
  value: Header | Trailer | { seq: number; at: number; steps: object[] },
): { line: string; hash: string } {
  // With no `<` in it, a line can stand as it is inside an HTML file.
  const body = JSON.stringify(value).slice(0, -1).replaceAll('<', '\\u003c');
  const sealed = sha256(prev + body).slice(0, HASH_LENGTH);
  return { line: `${body},"hash":"${sealed}"}\n`, hash: sealed };
}
