import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about an and any are as at be been by can could did do does for from had has have how i if in into is it its
  many me much my of on or should so than that the their them then there these they this to was we were what when
  where which who whom why will with would you your`.split(/\s+/),
);
const CHINESE_STOP_WORDS = /什么|怎么样|怎么|怎样|如何|为什么|哪些|哪个|哪里|多少|是否|可以|一个|多久|[的了吗呢是]/g;
const IDEOGRAPHS = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}';
const RUNS = new RegExp(`([${IDEOGRAPHS}]+)|(?:(?![${IDEOGRAPHS}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');

/** The words of a text as they are ranked: stemmed, or for scripts without spaces, each character and each pair. */
export function termsOf(text: string, stems = new Map<string, string>()): string[] {
  const terms: string[] = [];
  for (const [run, ideographs] of text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase()
    .replace(CHINESE_STOP_WORDS, ' ')
    .matchAll(RUNS)) {
    if (ideographs) {
      const characters = [...run];
      for (const character of characters) terms.push(character);
      for (let index = 1; index < characters.length; index++)
        terms.push(`${characters[index - 1]}${characters[index]}`);
    } else if (!STOP_WORDS.has(run) && run.length <= 60) {
      if (!stems.has(run)) stems.set(run, stemmer(run));
      terms.push(stems.get(run) as string);
    }
  }
  return terms;
}
