// Which option a value means, in native and drawn lists alike.
import { quote } from '../../../../runtime/common/quote.ts';
import { folded, rankOf } from '../find.ts';

const LISTED = 12;

/** The options that have this label: as written, or else but for case. */
export function withLabel<Option>(options: Option[], wanted: string, labelsOf: (option: Option) => string[]): Option[] {
  const ranked = (rank: number): Option[] =>
    options.filter((option) => labelsOf(option).some((label) => rankOf(label, wanted) === rank));
  const exact = ranked(0);
  return exact.length > 0 ? exact : ranked(1);
}

/** The different labels that start with this text. "Row 4" is no start of "Row 41", which is another number. */
export function startingWith(labels: string[], wanted: string): string[] {
  const start = folded(wanted);
  const cutsNumber = (label: string): boolean => /\d$/.test(start) && /^[.,]?\d/.test(label.slice(start.length));
  return [...new Set(labels)].filter((label) => start && folded(label).startsWith(start) && !cutsNumber(folded(label)));
}

/** Whether the text has these words whole, not as part of a longer word. */
export function hasWords(text: string, words: string): boolean {
  const escaped = folded(words).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const letter = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\d]';
  return escaped !== '' && new RegExp(`(?<!${letter})${escaped}(?!${letter})`, 'u').test(folded(text));
}

export function listOf(labels: string[]): string {
  const some = labels.slice(0, LISTED).map((label) => quote(label, 40));
  const rest = labels.length > LISTED ? ` and ${labels.length - LISTED} more` : '';
  return `${some.join(', ')}${rest}`;
}

export function noSuchOption(wanted: string, labels: string[]): string {
  const near = labels.filter((label) => folded(label).includes(folded(wanted)));
  const offered = near.length > 0 ? near : labels;
  return `No one option is ${quote(wanted, 60)}. It offers ${offered.length > 0 ? listOf(offered) : 'none'}.`;
}
