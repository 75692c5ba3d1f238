import { isUtf8 } from 'node:buffer';
import { unescape as percentDecoded } from 'node:querystring';

const BASE64 = [/[A-Za-z\d+/]{8,}/g, /[\w-]{8,}/g];
const HEX = /(?:[\da-f]{2}){6,}/gi;

function decodedRuns(text: string, pattern: RegExp, encoding: BufferEncoding): string[] {
  return (text.match(pattern) ?? [])
    .map((run) => Buffer.from(run, encoding))
    .filter((bytes) => isUtf8(bytes))
    .map(String);
}

/** A text, and what it says once percent signs, base64 and hex are undone. */
export function decodingsOf(written: string): string[] {
  const text = percentDecoded(percentDecoded(written));
  const inner = [
    ...BASE64.flatMap((pattern) => decodedRuns(text, pattern, 'base64')),
    ...decodedRuns(text, HEX, 'hex'),
  ];
  return [...new Set([text, ...inner.map((each) => percentDecoded(each))])];
}
