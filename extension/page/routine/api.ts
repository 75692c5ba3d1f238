import { maskText } from '../see/secrets.ts';
import { describeMeaning } from './describe.ts';

const MAX_TEXT = 500_000;

export const routineApi = {
  describeMeaning,
  /** The lines that a routine reads its values from. */
  shownText: (): string => maskText((document.body?.innerText ?? '').slice(0, MAX_TEXT)).toWellFormed(),
};
