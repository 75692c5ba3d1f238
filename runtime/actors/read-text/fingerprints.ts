// Numbers that stand for the parts of a text by which it can be known again: codes, long numbers, e-mail addresses and
// short runs of words. Capitals, spaces and punctuation make no difference.

/** A run of words is this many letters long. A character of Chinese, Japanese or Korean counts as three. */
const RUN_LETTERS = 16;
const WIDE_FROM = 0x2e80;
const CODE_LENGTH = 6;
const DIGITS = { least: 6, most: 19, significant: 3 };

const WORD = /[\u2e80-\ud7ff](?<=\p{L})|(?:(?![\u2e80-\ud7ff])[\p{L}\p{N}\p{M}])+/gu;
const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;
const NUMBER = /\d+(?:[ ,.()/-]{1,2}\d+)*/g;

/** Two 32-bit multiplicative hashes, cut to the 52 bits that a number holds exactly. */
export function fingerprintOf(text: string, start = 0, end = text.length): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = start; index < end; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(index), 0x5bd1e995) ^ (high >>> 15);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Each stretch of a number's groups, since 415-555-0134 is a part of +1 (415) 555-0134. A round sum says too little. */
function* numbersIn(text: string): Generator<string> {
  for (const [written] of text.matchAll(NUMBER)) {
    const groups = written.split(/\D+/);
    for (let first = 0; first < groups.length; first++) {
      let digits = '';
      for (let last = first; last < groups.length && digits.length < DIGITS.most; last++) {
        digits += groups[last];
        if (digits.length >= DIGITS.least && /[1-9]/.test(digits.slice(DIGITS.significant - 1))) yield digits;
      }
    }
  }
}

function runAt(letters: string, start: number): number | undefined {
  let length = 0;
  for (let end = start; end < letters.length; ) {
    length += letters.charCodeAt(end++) >= WIDE_FROM ? 3 : 1;
    if (length >= RUN_LETTERS) return fingerprintOf(letters, start, end);
  }
  return undefined;
}

/**
 * What was read needs a run only from each word, which keeps them few. What is sent has one from every letter, so that
 * it matches even with its spaces left out.
 */
export function fingerprintsOf(written: string, runsFrom: 'each word' | 'each letter'): Set<number> {
  const found = new Set<number>();
  const text = written.normalize('NFKC').toLowerCase();
  const words = text.match(WORD) ?? [];
  const codes = words.filter((word) => word.length >= CODE_LENGTH && /\d/.test(word) && /[a-z]/.test(word));
  for (const token of [...codes, ...(text.match(EMAIL) ?? []), ...numbersIn(text)]) found.add(fingerprintOf(token));
  const letters = words.join('');
  let start = 0;
  for (const part of runsFrom === 'each word' ? words : letters) {
    const run = runAt(letters, start);
    if (run !== undefined) found.add(run);
    start += part.length;
  }
  return found;
}
