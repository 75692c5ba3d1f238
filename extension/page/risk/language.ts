// Tells when a text is in a language that the guard has no words for.
import { LANGUAGES } from './wording.ts';

const CODES = new Set(LANGUAGES.flatMap(({ codes }) => codes));
/** Any letter that none of those languages writes. */
const FOREIGN_LETTER =
  /(?![a-zªºàáâãäçèéêëìíîïñòóôõöùúûüÿßœąćęłńśźżğış\u0430-\u044fё\u0621-\u064aー々\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])\p{L}/u;
/** Chrome's detector guesses wildly on less. */
const DETECTABLE_LENGTH = 30;

const isRead = (code: string): boolean => CODES.has(code.toLowerCase().split(/[-_]/)[0] ?? '');

/** Goes by the letters of `words`, then by the declared language, then by what Chrome detects in the text `around`. */
export async function isUnread(words: string, around: string, declared = ''): Promise<boolean> {
  if (FOREIGN_LETTER.test(words.normalize('NFKC').toLowerCase())) return true;
  if (declared && !isRead(declared)) return true;
  if (around.length < DETECTABLE_LENGTH) return false;
  const { isReliable, languages } = await chrome.i18n.detectLanguage(around);
  return isReliable && languages.length > 0 && !languages.some(({ language }) => isRead(language));
}
