// Reads a date picker's calendar as a person does: a run of days from 1, the month above it, and arrows beside that.
import { lineageOf } from '../effects/unmarked.ts';
import { collapse } from '../see/name.ts';
import { isDisabled } from '../see/state.ts';
import { allRoots } from '../see/tree.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { monthNamedIn } from './formatting.ts';
import { languageOf } from './values.ts';

const DAYS_IN_EVERY_MONTH = 28;
/** A picker opens no farther than this from its field, in pixels. */
const NEAR = 60;
const ARROW_WORDS = {
  back: /prev|back|(?:arrow|chevron|angle)[-_ ]?left|上[个一]|前|vorig|zurück|précédent|anterior|^[<‹«←]+$/i,
  forward: /next|forward|(?:arrow|chevron|angle)[-_ ]?right|下[个一]|[后次]|nächst|weiter|suivant|siguiente|^[>›»→]+$/i,
};
const YEAR_WORDS = /year|super|double|年|jahr|année|año|«|»|<<|>>/i;
const CONFIRM_WORDS = /^(?:ok|apply|done|confirm|确 ?定|確定|확인|übernehmen|valider|aceptar)$/i;

export interface Month {
  /** Months since the year 0, so that two can be subtracted. */
  count: number;
  days: Element[];
}

export const monthCount = (year: number, month: number): number => 12 * year + month - 1;

function* textsIn(root: Node): Iterable<Text> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode as Text;
}

/** The elements that show 1, 2, 3 and so on, for each month in the popup. */
function runsOfDays(popup: Element): Element[][] {
  const runs: Element[][] = [];
  let run: Element[] = [];
  for (const { data, parentElement } of allRoots(popup).flatMap((root) => [...textsIn(root)])) {
    if (!/^\s*\d\d?\s*$/.test(data) || !parentElement || !isRendered(parentElement)) continue;
    if (Number(data) === 1) {
      run = [];
      runs.push(run);
    }
    if (Number(data) === run.length + 1) run.push(parentElement);
  }
  return runs.filter(({ length }) => length >= DAYS_IN_EVERY_MONTH && length <= 31);
}

function monthCountIn(text: string, language: string): number | undefined {
  const year = /(?<!\d)\d{4}(?!\d)/.exec(text)?.[0];
  const figures = /(\d\d?)\s*[月월]|\d{4}[-/.](\d\d?)|(\d\d?)[-/.]\d{4}/.exec(text)?.slice(1).find(Boolean);
  const month = monthNamedIn(text, language) ?? Number(figures);
  return year && month >= 1 && month <= 12 ? monthCount(Number(year), month) : undefined;
}

/** What a part of the popup says outside its days and weekdays, with the values of its own lists and fields. */
function headingIn(holder: Element): string {
  const words = [...textsIn(holder)]
    .filter(({ parentElement: parent }) => parent && isRendered(parent))
    .filter(({ parentElement: parent }) => !parent?.closest('tbody, select, th[scope], [role=columnheader]'))
    .map(({ data }) => data);
  const values = [...holder.querySelectorAll<HTMLInputElement | HTMLSelectElement>('input, select')]
    .filter(isRendered)
    .map((field) => (field instanceof HTMLSelectElement ? field.selectedOptions[0]?.label : field.value));
  return [...words, ...values].join(' ');
}

function monthOf(days: Element[], popup: Element): Month | undefined {
  // In a date with the 15th in it, the day cannot be taken for the month.
  const around = lineageOf(days[14]);
  const labels = around
    .slice(0, 3)
    .flatMap((each) => ['aria-label', 'title', 'data-date'].map((name) => each.getAttribute(name) ?? ''));
  const holders = around.slice(1, around.indexOf(popup) + 1);
  for (const source of [...labels, ...holders]) {
    const count = monthCountIn(typeof source === 'string' ? source : headingIn(source), languageOf(popup));
    if (count !== undefined) return { count, days };
  }
  return undefined;
}

export const monthsIn = (popup: Element): Month[] => runsOfDays(popup).flatMap((days) => monthOf(days, popup) ?? []);

function isNear(popup: Element, field: Element): boolean {
  const one = popup.getBoundingClientRect();
  const other = field.getBoundingClientRect();
  const gaps = [one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom];
  return Math.max(...gaps) <= NEAR;
}

/** The open layer beside a field that offers days, or hours and minutes. Both have a 15 in them. */
export function pickerOf(field: Element): Element | undefined {
  for (const { data, parentElement } of allRoots(document).flatMap((root) => [...textsIn(root)])) {
    if (!/^\s*15\s*$/.test(data) || !parentElement || !isRendered(parentElement)) continue;
    const popup = lineageOf(parentElement).findLast(
      (each) =>
        !each.contains(field) && /absolute|fixed/.test(getComputedStyle(each).position) && each.clientHeight > 60,
    );
    if (!popup || !isNear(popup, field) || !isSeen(popup)) continue;
    const numbers = [...textsIn(popup)].filter((text) => /^\s*\d\d?\s*$/.test(text.data));
    if (numbers.length >= 24 && !popup.querySelector('[role=rowheader], [aria-rowindex] [aria-colindex="8"]'))
      return popup;
  }
  return undefined;
}

function wordsOn(element: Element): string[] {
  const attributes = ['aria-label', 'title', 'class'].map((name) => element.getAttribute(name) ?? '');
  return [...attributes, collapse(element.textContent)];
}

/** The controls that turn the calendar by a month and by a year. */
export function arrowsIn(popup: Element, direction: 'back' | 'forward'): { month?: Element; year?: Element } {
  const candidates = [...popup.querySelectorAll('*')].filter((each) => {
    const isSmall = each.getBoundingClientRect().width < 120 && !/\d/.test(each.textContent);
    return isSmall && wordsOn(each).some((words) => ARROW_WORDS[direction].test(words)) && isSeen(each);
  });
  const arrows = candidates.filter((each) => !candidates.some((other) => other !== each && other.contains(each)));
  const usable = arrows.filter((each) => !isUnavailable(each));
  const turnsYear = (arrow: Element): boolean => wordsOn(arrow).some((words) => YEAR_WORDS.test(words));
  return { month: usable.find((each) => !turnsYear(each)), year: usable.find(turnsYear) };
}

/** The list or field in which the calendar's year can be given outright. */
export function yearFieldIn(popup: Element, shownYear: number): Element | undefined {
  return [...popup.querySelectorAll<HTMLInputElement>('input:read-write, select')].find(
    (field) => field.value === String(shownYear) && isRendered(field),
  );
}

export function isUnavailable(control: Element): boolean {
  const isMarked = (each: Element): boolean => /disabled|unselectable/i.test(each.getAttribute('class') ?? '');
  return isDisabled(control) || lineageOf(control).slice(0, 3).some(isMarked);
}

/** The button with which some pickers want their value confirmed. */
export function confirmButtonIn(popup: Element): Element | undefined {
  return [...popup.querySelectorAll('button, [role=button]')].find(
    (button) => CONFIRM_WORDS.test(collapse(button.textContent)) && isSeen(button) && !isDisabled(button),
  );
}
