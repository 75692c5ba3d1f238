// Giving a date picker its day, and putting its popup away.
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import { enter } from '../effects/causes.ts';
import { isChanging, isEnding } from '../effects/changing.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { judgeState, type Reading } from '../effects/verdict.ts';
import { named } from '../refs.ts';
import { isRendered } from '../see/visibility.ts';
import { arrowsIn, confirmButtonIn, isUnavailable, monthCount, monthsIn, pickerOf, yearFieldIn } from './calendar.ts';
import { type Day, mayBeDateOrTime, showsDay } from './formatting.ts';
import { arm, armedWatch, timersOf } from './gate.ts';
import { nextFrame } from './pointer.ts';
import { describeText, following, languageOf, textIn } from './values.ts';

const REDRAW_MS = 800;

/** What to do next in the calendar. `shown` is the month that it shows first. */
export type CalendarMove =
  | { pressDay: number }
  | { pressArrow: number; shown: number }
  | { fillYear: number; shown: number }
  | { stuck: string };

let picking: { field: () => Element; read: () => Reading; day?: Day };

const idOf = (element: Element): number => named(element).handle.id;

/** Waits for as long as the page shows that it is at work and the condition does not hold. */
async function whileChanging(isDone: () => boolean): Promise<void> {
  const deadline = performance.now() + REDRAW_MS;
  for (let quietFrames = 0; quietFrames < 3 && !isDone() && performance.now() < deadline; ) {
    await nextFrame();
    quietFrames = isChanging() ? 0 : quietFrames + 1;
  }
}

/** Starts on a read-only field, and says whether it shows the day already or has its calendar open. */
export function beginPicking(input: Element, day: Day): { already: boolean; open: boolean } {
  const field = following(input);
  const before = textIn(input);
  const read = (): Reading => {
    const shown = textIn(field());
    // A page may leave the year out, or add a weekday or a time.
    const tookDay = shown !== before && (shown.match(/\d+/g) ?? []).map(Number).includes(day.day);
    const holds = tookDay || showsDay(shown, day, languageOf(input));
    return { holds, detail: describeText(field(), holds, holds ? '' : ', not the day that was given') };
  };
  picking = { field, read, day };
  // 03/09/2031 may be either of two days, so only a date that starts with its year is taken on trust.
  return { already: /^\d{4}/.test(before) && read().holds, open: pickerOf(input) !== undefined };
}

/** `turnedFrom` is the month that the calendar showed before the last move. */
export async function nextCalendarMove(turnedFrom: number | undefined, mayFillYear: boolean): Promise<CalendarMove> {
  const { year, month, day } = picking.day as Day;
  const look = () => {
    const popup = pickerOf(picking.field());
    return { popup, months: popup ? monthsIn(popup) : [] };
  };
  await whileChanging(() => ![undefined, turnedFrom].includes(look().months[0]?.count));
  const { popup, months } = look();
  const shown = months[0]?.count;
  if (!popup) return { stuck: 'it is read-only, and a click on it opened no calendar' };
  if (shown === undefined) return { stuck: 'its calendar is open, but its month cannot be read. Click the day' };

  const wanted = monthCount(year, month);
  const cell = months.find(({ count }) => count === wanted)?.days[day - 1];
  if (cell) return isUnavailable(cell) ? { stuck: 'its calendar does not offer that day' } : { pressDay: idOf(cell) };
  const distance = Math.abs(wanted - shown);
  const yearField = mayFillYear && distance > 12 && yearFieldIn(popup, Math.floor(shown / 12));
  if (yearField) return { fillYear: idOf(yearField), shown };
  const arrows = arrowsIn(popup, wanted > shown ? 'forward' : 'back');
  const arrow = (distance >= 12 && arrows.year) || arrows.month;
  const isStuck = !arrow || shown === turnedFrom;
  return isStuck ? { stuck: 'its calendar does not turn to that month' } : { pressArrow: idOf(arrow), shown };
}

/** The first field of a period is confirmed by going on to the second. Leaving the picker would empty it. */
function startsPeriod(field: Element): boolean {
  const inputs = lineageOf(field)
    .slice(1, 3)
    .map((holder) => [...holder.querySelectorAll('input')].filter(isRendered))
    .find(({ length }) => length > 1);
  const popup = pickerOf(field);
  return inputs?.length === 2 && inputs[0] === field && popup !== undefined && monthsIn(popup).length > 1;
}

/** Whether a field that a date or time was typed into has a picker open. If so, that picker is the one worked on. */
export async function hasOpenedPicker(field: Element, text: string, read: () => Reading): Promise<boolean> {
  if (!(field instanceof HTMLInputElement) || !mayBeDateOrTime(text)) return false;
  const isOpening = (): boolean => document.getAnimations().some(isEnding);
  if (isOpening()) await whileChanging(() => !isOpening());
  picking = { field: following(field), read };
  return pickerOf(field) !== undefined;
}

/** While the pointer happens to rest on a day, some pickers show that day in their field in place of its value. */
export function isPreviewingDay(field: Element, text: string): boolean {
  return mayBeDateOrTime(text) && Boolean(pickerOf(field)?.querySelector('td:hover, [role=gridcell]:hover'));
}

export async function findConfirmButton(): Promise<number | null> {
  await timersOf(armedWatch(), 100);
  const popup = pickerOf(picking.field());
  const button = popup && confirmButtonIn(popup);
  return button ? idOf(button) : null;
}

/** Moves the focus to the form or dialog around the field, as a press on its background would. Escape might close it. */
function pressBackground(field: Element): void {
  const background = field.closest<HTMLElement>('form, dialog, [role=dialog]') ?? document.body;
  const isFocusable = background.hasAttribute('tabindex');
  if (!isFocusable) background.tabIndex = -1;
  background.focus({ preventScroll: true });
  if (!isFocusable) background.removeAttribute('tabindex');
}

/** Closes the picker, which is also when many take a typed value, and reads the field once more. */
export async function closePicker(): Promise<Finding> {
  const { field, read } = picking;
  const watch = arm('fill', field());
  watch.arrive();
  const staysOpen = startsPeriod(field());
  if (!staysOpen) {
    enter(watch);
    if (pickerOf(field())) pressBackground(field());
    await whileChanging(() => !pickerOf(field()));
  }
  if (!staysOpen && pickerOf(field())) {
    // Some pickers close only on a press outside them.
    enter(watch);
    const outside = field().closest('form, dialog, [role=dialog]') ?? document.body;
    for (const type of ['mousedown', 'mouseup']) outside.dispatchEvent(new MouseEvent(type, { bubbles: true }));
    await whileChanging(() => !pickerOf(field()));
  }
  const finding = await judgeState(watch, 'value', read);
  if (pickerOf(field()))
    finding.detail.push(staysOpen ? '; fill the end of the period next' : '; its picker is still open');
  return finding;
}
