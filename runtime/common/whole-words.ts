/** A letter or digit of a script that puts spaces between its words. */
const WORD = '(?:(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}])[\\p{L}\\p{N}])';
const STARTS_WORD = new RegExp(`^${WORD}`, 'u');
const ENDS_WORD = new RegExp(`${WORD}$`, 'u');

export const escapeForPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** The source of a `u` pattern for this text where it is no part of a longer word or number: 12, but not 112 or 12.5. */
export function wholeWords(text: string): string {
  const before = (STARTS_WORD.test(text) ? `(?<!${WORD})` : '') + (/^\d/.test(text) ? '(?<!\\d[.,])' : '');
  const after = (ENDS_WORD.test(text) ? `(?!${WORD})` : '') + (/\d$/.test(text) ? '(?![.,]\\d)' : '');
  return before + escapeForPattern(text) + after;
}

export const hasWords = (text: string, words: string): boolean => new RegExp(wholeWords(words), 'iu').test(text);

/** In a dialog's title or message, `#` stands for any number, such as an order's. */
export function fitsTitle(found: string, wanted: string): boolean {
  const source = wanted.split('#').map(escapeForPattern).join('(?:#|\\d+)');
  return new RegExp(`^${source}$`, 'iu').test(found);
}
