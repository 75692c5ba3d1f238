// Moves a drawn slider or spin button to a value: with its keys, and with the pointer where those are too slow or missing.

import { quote } from '../../../runtime/common/quote.ts';
import type { Finding, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Thumb, ThumbState } from '../../page/act/sliders.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { sendAndJudge } from './follow-up.ts';
import { pointAt } from './pointing.ts';
import { pressKey } from './text-input.ts';

/** Past these many presses of an arrow, the page keys are tried, then the pointer, and then the step gives up. */
const PRESSES = { beforePaging: 20, beforeDragging: 60, atMost: 400 };
const DRAG_CORRECTIONS = 6;

interface Keys {
  more: string;
  less: string;
}

const SIDEWAYS: Keys = { more: 'ArrowRight', less: 'ArrowLeft' };
const UPRIGHT: Keys = { more: 'ArrowUp', less: 'ArrowDown' };
const PAGING: Keys = { more: 'PageUp', less: 'PageDown' };

/** One thumb on its way. Each move is read back, since only the page knows how far a key takes it. */
class ThumbMover {
  readonly #tab: LeasedTab;
  readonly #frame: Frame;
  readonly #index: number;
  readonly #thumb: Thumb;
  #state: ThumbState;

  constructor(tab: LeasedTab, frame: Frame, index: number, thumb: Thumb) {
    this.#tab = tab;
    this.#frame = frame;
    this.#index = index;
    this.#thumb = thumb;
    this.#state = thumb;
  }

  async moveToValue(goal: number): Promise<void> {
    const arrows = await this.#findArrows(goal);
    const pressesLeft = (): number => (arrows ? Math.abs(this.#gapTo(goal)) / arrows.step : Number.POSITIVE_INFINITY);
    if (arrows && pressesLeft() > PRESSES.beforePaging) {
      const step = Math.abs(await this.#press(this.#gapTo(goal) > 0 ? PAGING.more : PAGING.less));
      if (step > arrows.step) await this.#approach(goal, PAGING, step, PRESSES.beforeDragging);
    }
    if (!this.#state.isAtGoal && pressesLeft() > PRESSES.beforeDragging) await this.#drag(goal);
    if (arrows) await this.#approach(goal, arrows.keys, arrows.step, PRESSES.atMost);
  }

  /** Tries each stop for the words that it shows. If none has them, goes back and gives those that there are. */
  async moveToLabel(): Promise<string[]> {
    const { value: start, isVertical } = this.#thumb;
    const keys = isVertical ? UPRIGHT : SIDEWAYS;
    const labels = new Set([this.#state.label]);
    for (const key of [keys.more, keys.less]) {
      for (let presses = 0; presses < PRESSES.atMost && !this.#state.isAtGoal; presses++) {
        if ((await this.#press(key)) === 0 || (this.#state.value === start && key === keys.more)) break;
        labels.add(this.#state.label);
      }
    }
    if (this.#state.isAtGoal) return [];
    if (start !== null) await this.moveToValue(start);
    return [...labels];
  }

  #gapTo(goal: number): number {
    return goal - (this.#state.value ?? goal);
  }

  /** Gives by how much the value changed. */
  async #press(key: string, times = 1): Promise<number> {
    const before = this.#state.value;
    for (let pressed = 0; pressed < times; pressed++) await pressKey(this.#tab, key);
    this.#state = await this.#frame.call('readThumb', this.#index, before);
    return (this.#state.value ?? 0) - (before ?? 0);
  }

  /** The arrows that move this thumb, and how far. They are swapped in a slider that runs backwards. */
  async #findArrows(goal: number): Promise<{ keys: Keys; step: number } | undefined> {
    if (!this.#thumb.takesKeys) return undefined;
    if (this.#state.value === null) await this.#press(UPRIGHT.more);
    for (const keys of this.#thumb.isVertical ? [UPRIGHT, SIDEWAYS] : [SIDEWAYS, UPRIGHT]) {
      const direction = Math.sign(this.#gapTo(goal));
      if (direction === 0) return { keys, step: 1 };
      const change = await this.#press(direction > 0 ? keys.more : keys.less);
      const swapped = { more: keys.less, less: keys.more };
      if (change !== 0) return { keys: Math.sign(change) === direction ? keys : swapped, step: Math.abs(change) };
    }
    return undefined;
  }

  /** Goes half of the way at a time, as steps may differ along the track, and stops when it gets no nearer. */
  async #approach(goal: number, keys: Keys, firstStep: number, limit: number): Promise<void> {
    for (let step = firstStep, left = limit; step > 0; ) {
      const gap = this.#gapTo(goal);
      const presses = Math.ceil(Math.round(Math.abs(gap) / step) / 2);
      if (presses === 0 || presses > left) return;
      left -= presses;
      step = Math.abs(await this.#press(gap > 0 ? keys.more : keys.less, presses)) / presses;
      if (Math.abs(this.#gapTo(goal)) >= Math.abs(gap)) return;
    }
  }

  async #drag(goal: number): Promise<void> {
    const { id, isVertical, pixelsPerUnit } = this.#thumb;
    if (pixelsPerUnit === null) return;
    const { input } = this.#tab;
    const { point } = await pointAt(this.#tab, { frame: this.#frame, id }, 'part');
    try {
      await input.hold();
      for (let moves = 0, offset = 0; moves < DRAG_CORRECTIONS && !this.#state.isAtGoal; moves++) {
        offset += this.#gapTo(goal) * pixelsPerUnit;
        await input.move(isVertical ? { ...point, y: point.y + offset } : { ...point, x: point.x + offset });
        this.#state = await this.#frame.call('readThumb', this.#index, this.#state.value);
      }
      await input.letGo();
    } finally {
      await input.releaseHeld();
    }
    this.#state = await this.#frame.call('armThumb', this.#index);
  }
}

/** `order` has the thumbs that are to move. */
export async function moveThumbs(tab: LeasedTab, frame: Frame, order: number[]): Promise<Finding | Withheld> {
  let offered: string[] = [];
  const send = async (): Promise<void> => {
    for (const index of order) {
      const thumb = await frame.call('armThumb', index);
      const mover = new ThumbMover(tab, frame, index, thumb);
      if (typeof thumb.goal === 'number') await mover.moveToValue(thumb.goal);
      else if (thumb.takesKeys) offered = await mover.moveToLabel();
    }
  };
  const result = await sendAndJudge(tab, {
    frame,
    send,
    conclude: () => frame.call('concludeThumbs'),
    readsBack: true,
  });
  if ('finding' in result && offered.length > 1) {
    result.detail.push(
      `. Its stops include ${offered
        .slice(0, 12)
        .map((label) => quote(label, 40))
        .join(', ')}`,
    );
  }
  return result;
}
