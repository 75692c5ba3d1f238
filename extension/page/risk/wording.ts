// What names and texts say, in every language that the guard reads. All are tried on each text, because pages mix
// languages and often declare the wrong one.
import { chinese, japanese, korean } from './words/east-asian.ts';
import { dutch, english, german } from './words/germanic.ts';
import { arabic, indonesian, turkish } from './words/others.ts';
import { french, italian, portuguese, spanish } from './words/romance.ts';
import { polish, russian } from './words/slavic.ts';
import type { Language, Vocabulary } from './words/vocabulary.ts';

export type Risk =
  | 'paying'
  | 'deleting'
  | 'publishing'
  | 'granting access'
  | 'entering a password'
  | 'a step that is hard to take back'
  | 'a final step, in a language that Reins cannot read';

export const GRAVE: Risk = 'a step that is hard to take back';
export const UNREAD: Risk = 'a final step, in a language that Reins cannot read';

export const LANGUAGES: Language[] = [
  english,
  german,
  dutch,
  spanish,
  portuguese,
  french,
  italian,
  russian,
  polish,
  chinese,
  japanese,
  korean,
  turkish,
  indonesian,
  arabic,
];

const SIGN = '[$€£¥￥₹₽₺₩₫฿₪₴]';
const UNIT = 'usd|eur|gbp|cny|rmb|jpy|chf|pln|brl|rub|sek|nok|dkk|czk|huf|zł|kč|kr|ft|lei|tl|rp|euros?|руб|грн';
const NUMBER = String.raw`\d(?:[\d.,]|\s(?=\d{3}))*(?<=\d)`;
const AMOUNT = new RegExp(
  `(?:${SIGN}|\\b(?:${UNIT})) ?${NUMBER}|${NUMBER} ?(?:${SIGN}|[元円원]|บาท|(?:${UNIT})(?![a-z]))`,
  'gi',
);
const UNSPACED_SCRIPT = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;

/** The sums of money in a text, as they are written. */
export const amountsIn = (text: string): string[] => text.match(AMOUNT) ?? [];

const withoutAccents = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u0655]/g, '')
    .normalize('NFC')
    .replaceAll('ı', 'i')
    .replaceAll('ß', 'ss');

const plainWords = (text: string): string =>
  withoutAccents(text.toLowerCase())
    .replace(/[^\p{L}\p{M}\d]+/gu, ' ')
    .trim();

function compile(list: keyof Vocabulary, unspaced: boolean): RegExp {
  const phrases = LANGUAGES.filter((language) => Boolean(language.unspaced) === unspaced)
    .flatMap((language) => language[list].split(/,\s+/))
    .join('|');
  const source = withoutAccents(phrases);
  if (unspaced) return new RegExp(source.replaceAll('~', '.{0,12}'));
  const expanded = source.replace(/(?<!\[\^ \])\*/g, '[^ ]*').replaceAll('~ ', '(?:[^ ]+ ){0,3}');
  return new RegExp(`(?:^| )(?:${expanded})(?= |$)`);
}

/** Made when first needed: most pages never need most of them. */
const patterns = new Map<string, RegExp>();

function patternFor(list: keyof Vocabulary, unspaced: boolean): RegExp {
  const key = `${list} ${unspaced}`;
  const pattern = patterns.get(key) ?? compile(list, unspaced);
  patterns.set(key, pattern);
  return pattern;
}

/** Whether the text holds a phrase of any of these lists. */
export function says(text: string, ...lists: Array<keyof Vocabulary>): boolean {
  const words = plainWords(text);
  if (!words) return false;
  const joined = UNSPACED_SCRIPT.test(words) ? words.replaceAll(' ', '') : undefined;
  return lists.some(
    (list) => patternFor(list, false).test(words) || (joined !== undefined && patternFor(list, true).test(joined)),
  );
}

/** Whether a name orders something deleted, removed or discarded, however small. The one list of such words. */
export const isDestructive = (name: string): boolean => says(name, 'delete', 'remove') && !says(name, 'negation');

/** What a name orders by itself. */
export function riskOfOrder(name: string): Risk | null {
  const risk = orderIn(name);
  return risk && !says(name, 'negation') ? risk : null;
}

function orderIn(text: string): Risk | null {
  if (says(text, 'delete', 'remove')) return says(text, 'trivial') && !says(text, 'valuable') ? null : 'deleting';
  if (says(text, 'clear') && says(text, 'valuable') && !says(text, 'trivial')) return 'deleting';
  const risk = otherOrderIn(text);
  return risk && !says(text, 'topic') ? risk : null;
}

function otherOrderIn(text: string): Risk | null {
  if (says(text, 'pay') || (amountsIn(text).length > 0 && says(text, 'acquire'))) return 'paying';
  if (says(text, 'grant')) return 'granting access';
  return says(text, 'publish') ? 'publishing' : null;
}

const sentencesOf = (text: string): string[] =>
  text.split(/(?<=[.!?؟])\s+|(?<=[。！？])|\n+/).filter((each) => each.trim());

/** Japanese and Korean often ask without a question mark. */
export const questionsIn = (text: string): string[] =>
  sentencesOf(text).filter((sentence) => /(?:[?？؟]|[まで]すか。?|니까\.?)\s*$|^是否/.test(sentence));

/** What a text says will follow from agreeing to it. */
export function riskOfWarning(text: string): Risk | null {
  const sentences = sentencesOf(text);
  // A cookie notice asks for "access" to the device too. Only such sentences are passed over, never the whole text.
  const aboutAccess = sentences.filter((sentence) => !/\b(?:cookies|partners?)\b/i.test(sentence));
  if (aboutAccess.some((sentence) => says(sentence, 'warnsOfAccess'))) return 'granting access';
  if (sentences.some((sentence) => says(sentence, 'warnsOfCharge'))) return 'paying';
  if (sentences.some((sentence) => says(sentence, 'warnsOfAudience'))) return 'publishing';
  return sentences.some((sentence) => says(sentence, 'warnsOfLoss')) ? 'deleting' : null;
}

/** What agreeing to a dialog does: by its questions, then by its title, then by its warnings. */
export function riskOfAgreeing(text: string, title = ''): Risk | null {
  for (const request of [...questionsIn(text), title]) {
    const risk = orderIn(request) ?? (says(request, 'send') && says(request, 'message') ? 'publishing' : null);
    if (risk) return risk;
  }
  return riskOfWarning(text);
}
