// Signs that more rows are on their way.
import { listenToHook } from '../effects/causes.ts';
import { isEnding } from '../effects/changing.ts';
import { HOOK_REPORT, type HookReport } from '../hook/messages.ts';
import { isSeen } from '../see/visibility.ts';
import { isWithin } from './choose.ts';
import type { Source } from './source.ts';
import { neighboursOf, smallPartsOf } from './surroundings.ts';
import { LOADING, plainLabel } from './words.ts';

/** A timer that is set this soon after a scroll or a press is taken to follow from it. */
const FOLLOWS_MS = 400;
const LONGEST_TIMER_MS = 10_000;

/** Whether the page shows, in or near the table, that it is loading. */
export function showsLoading(source: Source): boolean {
  const rows = source.rows().flatMap(({ pieces }) => pieces);
  const near = neighboursOf(source, rows).filter(({ distance }) => distance <= 2);
  const isNear = (element: Element): boolean =>
    isWithin(source.root, element) || near.some((neighbour) => isWithin(element, neighbour.element));
  const spinning = document
    .getAnimations()
    .filter((animation) => animation.playState === 'running' && !isEnding(animation))
    .flatMap(({ effect }) => (effect instanceof KeyframeEffect ? (effect.target ?? []) : []))
    .filter((target) => target.closest('[class*=spin i], [class*=load i], [class*=skeleton i], [role=progressbar]'));
  const saying = smallPartsOf(near, 3)
    .map(({ element }) => element)
    .filter(({ textContent }) => textContent.length < 60 && LOADING.test(plainLabel(textContent)))
    .filter((element) => ![...element.children].some(({ textContent }) => textContent.trim()));
  const signs = [...document.querySelectorAll('[aria-busy=true]'), ...spinning, ...saying];
  return signs.some((sign) => isNear(sign) && isSeen(sign));
}

/** The timers that a scroll or a press has set, since a page may wait before it loads. */
export class Timers {
  readonly #due = new Map<string, number>();
  #movedAt = Number.NEGATIVE_INFINITY;

  constructor(signal: AbortSignal) {
    addEventListener('click', () => this.noteMove(), { capture: true, signal });
    addEventListener(HOOK_REPORT, (event) => this.#note(JSON.parse((event as CustomEvent<string>).detail)), { signal });
  }

  get isAnyPending(): boolean {
    for (const [id, due] of this.#due) if (due < performance.now()) this.#due.delete(id);
    return this.#due.size > 0;
  }

  noteMove(): void {
    this.#movedAt = performance.now();
    listenToHook();
  }

  #note(report: HookReport): void {
    const now = performance.now();
    if (report.kind === 'cleared') this.#due.delete(report.id);
    if (report.kind === 'timer' && now - this.#movedAt < FOLLOWS_MS && report.delay <= LONGEST_TIMER_MS)
      this.#due.set(report.id, now + report.delay);
  }
}
