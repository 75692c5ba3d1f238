import { maskKnown } from './known-secrets.ts';

/** Text from a page as one JSON string on one line, so that it cannot pass for a line of ours. */
export function quote(whole: string, max = 120): string {
  // Once it is clipped, a secret could no longer be recognised.
  const text = whole.length > max ? maskKnown(whole) : whole;
  const clipped = text.length > max ? `${text.slice(0, max).toWellFormed()}…` : text;
  return JSON.stringify(clipped).replace(
    /[\u0085\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** How a step tells what a field holds. The page says it, and the broker recognises it when it only repeats the input. */
export const describeValue = (text: string): string => `value is ${quote(text, 200)}`;
