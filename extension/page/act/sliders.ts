// Sliders and spin buttons that the page draws itself. They state their value in ARIA and are moved as a person would.
import { quote } from '../../../runtime/common/quote.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { type Conclusion, judgeState } from '../effects/verdict.ts';
import { focusLost, hasFocus, isField } from '../focus.ts';
import { named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { collapse } from '../see/name.ts';
import { maskText } from '../see/secrets.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { numberIn } from './formatting.ts';
import { arm, armedWatch, onceArrived } from './gate.ts';
import { requireEnabled } from './pointer.ts';
import { bringInReach } from './reachable.ts';
import { following, languageOf } from './values.ts';

const THUMB = '[role=slider], input[type=range]';
const ANSWER_MS = 250;

/** A value, or the words that the slider shows for it. */
export type Goal = number | string;

export interface ThumbState {
  /** Null in a spin button that is still empty. */
  value: number | null;
  label: string;
  isAtGoal: boolean;
}

export interface Thumb extends ThumbState {
  id: number;
  goal: Goal;
  takesKeys: boolean;
  isVertical: boolean;
  /** How far the pointer goes for a value of one. Null where there is no track to drag along. */
  pixelsPerUnit: number | null;
}

let moving: Array<{ thumb: () => Element; goal: Goal; before: number | null }> = [];

function statedNumber(thumb: Element, name: 'now' | 'min' | 'max'): number | null {
  const native = thumb instanceof HTMLInputElement ? thumb[name === 'now' ? 'value' : name] : '';
  const stated = Number.parseFloat(native || (thumb.getAttribute(`aria-value${name}`) ?? ''));
  return Number.isNaN(stated) ? null : stated;
}

function stateOf(thumb: Element, goal: Goal): ThumbState {
  const value = statedNumber(thumb, 'now');
  const label = collapse(thumb.ariaValueText ?? String(value ?? ''));
  if (typeof goal === 'number') return { value, label, isAtGoal: value !== null && Math.abs(value - goal) < 1e-9 };
  const number = numberIn(goal, languageOf(thumb));
  const isSameNumber = number !== undefined && number === numberIn(label, languageOf(thumb));
  return { value, label, isAtGoal: isSameNumber || label.toLowerCase() === goal.toLowerCase() };
}

/** Chrome draws this one, and it takes its value in one go. A page that draws its own handles the keys too. */
const isNativeSlider = (thumb: Element): boolean => thumb instanceof HTMLInputElement && isSeen(thumb);

/** The thumbs or the spin button that a target stands for. None, if it is an ordinary field. */
export function thumbsOf(element: Element): Element[] {
  if (element.matches(THUMB)) return isNativeSlider(element) ? [] : [element];
  if (isField(element)) return [];
  const fields = [...element.querySelectorAll('input:not([type=range])')].filter(isRendered);
  if (element.role === 'spinbutton') return fields.length === 0 ? [element] : [];
  const inner = [...element.querySelectorAll(`${THUMB}, [role=spinbutton]:read-only:not(input)`)].filter(isRendered);
  return inner.length === 1 && inner.every(isNativeSlider) ? [] : inner;
}

const lengthOf = (element: Element, vertical: boolean): number =>
  element.getBoundingClientRect()[vertical ? 'height' : 'width'];

function trackOf(thumb: Element): Element | undefined {
  const vertical = thumb.ariaOrientation === 'vertical';
  if (!thumb.matches(THUMB)) return undefined;
  // Some sliders give the role to the track itself.
  if (lengthOf(thumb, vertical) > 3 * lengthOf(thumb, !vertical) + 20) return thumb;
  return lineageOf(thumb)
    .slice(1, 4)
    .find((each) => lengthOf(each, vertical) > 2 * lengthOf(thumb, vertical) + 20);
}

function goalFor(thumb: Element, text: string): Goal {
  const number = numberIn(text, languageOf(thumb));
  const min = statedNumber(thumb, 'min');
  const max = statedNumber(thumb, 'max');
  const { value, label } = stateOf(thumb, 0);
  const shown = numberIn(label, languageOf(thumb));
  // A slider that shows "$200" at its third stop is asked for by what it shows.
  const showsOtherNumbers = shown !== undefined && shown !== value && !label.endsWith('%');
  if (text && thumb.ariaValueText && (number === undefined || showsOtherNumbers)) return text;
  if (number !== undefined && number >= (min ?? number) && number <= (max ?? number)) return number;
  const range = `${min === null ? '' : ` from ${min}`}${max === null ? '' : ` up to ${max}`}`;
  const why = `It cannot hold ${quote(text, 40)}. It takes a number${range}.`;
  throw new PageRefusal('INVALID_ARGUMENT', why, { target: named(thumb) });
}

/** A thumb that is pushed past its neighbour would take that one along, or change places with it. */
function requireNoCrossing(thumb: Element, goal: Goal): void {
  const value = statedNumber(thumb, 'now');
  if (typeof goal !== 'number' || value === null) return;
  for (const other of trackOf(thumb)?.querySelectorAll(THUMB) ?? []) {
    const held = statedNumber(other, 'now') ?? value;
    if ((held - value) * (held - goal) >= 0) continue;
    const why = [`That is past its other thumb, `, named(other), `, which is at ${held}. Fill that one first.`];
    throw new PageRefusal('INVALID_ARGUMENT', why, { target: named(thumb) });
  }
}

/** Checks what each thumb is to hold, and says in which order to move them, so that they never cross. */
export function planThumbs(target: Element, thumbs: Element[], text: string): number[] {
  const texts = thumbs.length > 1 ? text.trim().split(/\s*(?:[,;–]|\.\.|\bto\b|(?<=\d)\s*-)\s*/) : [text.trim()];
  if (texts.length !== thumbs.length) {
    const why = `It has ${thumbs.length} parts. Give a number for each, like "20, 60", or fill one of them.`;
    throw new PageRefusal('INVALID_ARGUMENT', why, { target: named(target) });
  }
  moving = thumbs.map((thumb, index) => {
    requireEnabled(thumb);
    if (thumb.ariaReadOnly === 'true')
      throw new PageRefusal('NOT_EDITABLE', 'It is read-only.', { target: named(thumb) });
    const written = texts[index] ?? '';
    // One thumb's limit is often where the other stands now.
    const goal = (thumbs.length > 1 ? numberIn(written, languageOf(thumb)) : undefined) ?? goalFor(thumb, written);
    if (thumbs.length === 1) requireNoCrossing(thumb, goal);
    bringInReach(thumb);
    return { thumb: following(thumb), goal, before: statedNumber(thumb, 'now') };
  });
  const pending = [...moving.entries()].filter(([, { thumb, goal }]) => !stateOf(thumb(), goal).isAtGoal);
  const rising = pending.filter(([, { goal, before }]) => Number(goal) > Number(before));
  return [...rising.toReversed(), ...pending.filter((each) => !rising.includes(each))].map(([index]) => index);
}

/** Gives one thumb the focus, and arms the step for its keys. */
export function armThumb(index: number): Thumb {
  const { thumb: current, goal } = moving[index] as (typeof moving)[number];
  const thumb = current() as HTMLElement;
  thumb.focus({ preventScroll: true });
  arm('part', thumb, ({ type }) => {
    if (type === 'keydown' && !hasFocus(current())) throw focusLost(thumb);
  });
  const isVertical = thumb.ariaOrientation === 'vertical' || thumb.role === 'spinbutton';
  const track = trackOf(thumb);
  const span = (statedNumber(thumb, 'max') ?? 100) - (statedNumber(thumb, 'min') ?? 0);
  const runsBackwards = isVertical || getComputedStyle(thumb).direction === 'rtl';
  const pixelsPerUnit = track && span > 0 ? ((runsBackwards ? -1 : 1) * lengthOf(track, isVertical)) / span : null;
  const takesKeys = hasFocus(thumb);
  return {
    ...stateOf(thumb, goal),
    id: named(bringInReach(thumb)).handle.id,
    goal,
    takesKeys,
    isVertical,
    pixelsPerUnit,
  };
}

/** A thumb's state once it has moved from this value, or has had the time to. */
export async function readThumb(index: number, movedFrom: number | null): Promise<ThumbState> {
  const { thumb, goal } = moving[index] as (typeof moving)[number];
  const watch = armedWatch();
  const deadline = performance.now() + ANSWER_MS;
  await watch.turnOver();
  while (statedNumber(thumb(), 'now') === movedFrom && performance.now() < deadline) {
    await watch.until(Math.min(deadline, performance.now() + 20));
  }
  return stateOf(thumb(), goal);
}

export function concludeThumbs(): Promise<Conclusion> {
  // The last thumb to be armed may have needed no input.
  if (moving.some(({ thumb, before }) => statedNumber(thumb(), 'now') !== before)) armedWatch().arrive();
  const thumbs = moving;
  return onceArrived((watch) =>
    judgeState(watch, 'value', () => {
      const states = thumbs.map(({ thumb, goal }) => stateOf(thumb(), goal));
      const holds = states.every(({ isAtGoal }) => isAtGoal);
      const labels = states.map(({ label }) => quote(maskText(label), 60)).join(' to ');
      return { holds, detail: [`value is ${labels}${holds ? '' : ': it does not stop at what was given'}`] };
    }),
  );
}
