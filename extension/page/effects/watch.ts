import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { focused, isField } from '../focus.ts';
import { named } from '../refs.ts';
import { isControl } from '../see/role.ts';
import { elementOf, isCalm, isRestlessAround, TICK_MS } from './ambient.ts';
import { DomChanges } from './dom-changes.ts';
import { clearerThan, mention } from './shown-text.ts';
import * as unmarked from './unmarked.ts';
import { Work } from './work.ts';

export interface Effect {
  evidence: string;
  detail: Phrase;
}

/** One burst of changes lasts no longer than this. What comes later is the page ticking. */
const BURST_MS = 150;
const ANIMATION_MS = 1500;
const SCRIPT_SUBMIT_MS = 150;
const CLOCK_SLACK_MS = 2;
const REMEMBERED_RUNS = 50;
/** As with a field, taking the focus is what a click on these is for. */
const CELL = ':is([role=grid], [role=treegrid]) :is(td, [role=gridcell], [role=row]):not(:has(a[href], button))';

export const isNewText = (phrase: Phrase): boolean => phrase.length === 1 && String(phrase[0]).endsWith('" appeared');

/** What one step's input did to this document. */
export class Watch {
  readonly action: string;
  readonly target: Element | undefined;
  readonly subject: Named | undefined;
  readonly work = new Work(() => this.#wake());
  readonly events: Event[] = [];
  readonly scrollers: Element[];
  /** When the first input event arrived. */
  reached = 0;
  answered = false;
  /** Its line named something that it caused. */
  hadEffect = false;
  /** Tells what no longer holds of a state that was read back. */
  recheck: (() => Phrase | undefined) | undefined;
  changes = new DomChanges();
  /** What the fields held when the input came, secrets left out. */
  entries: string[] = [];

  /** Every change of unknown cause, also where the page changes by itself. */
  #unexplained = new DomChanges();
  #untraced = new DomChanges();
  readonly #touched = new WeakMap<Node, number>();
  #untracedAt = 0;
  #movement: string | undefined;
  #ticking = false;
  #calm = false;
  #animatedBefore = new Set<Element | null>();
  #press: Event | undefined;
  #leftAt = 0;
  #runs: Array<{ from: number; to: number }> = [];
  readonly #sleepers = new Set<() => void>();
  #fields: HTMLInputElement[] = [];
  #entry = { states: [] as string[], picture: '', address: '' };
  #changedFields = new Map<HTMLInputElement, string>();
  #drew = false;
  #moved = false;
  #start = { focus: null as Element | null, selection: '', scroll: '', shown: 0 };

  constructor(action: string, target: Element | undefined) {
    this.action = action;
    this.target = target;
    this.subject = target && named(target);
    this.scrollers = unmarked.lineageOf(target);
    this.#start.scroll = unmarked.scrollState(this.scrollers);
  }

  /** The first input event has come, and the page has not seen it yet. */
  arrive(): void {
    if (this.reached) return;
    this.reached = performance.now();
    this.#calm = isCalm();
    this.#animatedBefore = new Set(document.getAnimations().map(({ effect }) => (effect as KeyframeEffect).target));
    this.#fields = unmarked.fieldsAround(this.target);
    this.entries = unmarked.entriesIn(this.#fields);
    const { scroll } = this.#start;
    this.#start = {
      scroll,
      focus: focused(),
      selection: unmarked.selectionState(),
      shown: unmarked.shownAround(this.target),
    };
  }

  /** Whether the element was in an animation before the input came, such as its hover look. */
  wasAnimating(element: Element): boolean {
    return this.#animatedBefore.has(element);
  }

  get isMovingFocus(): boolean {
    return this.#press?.eventPhase === Event.NONE && !(this.target && isField(this.target));
  }

  get ranJustNow(): boolean {
    return performance.now() - this.#leftAt < 30;
  }

  noteEvent(event: Event): void {
    if (event.type === 'mousedown') this.#press = event;
    if (event.type === 'pointerup') this.#press = undefined;
    if (this.events.length < 200) this.events.push(event);
    this.#wake();
  }

  noteOwn(records: MutationRecord[]): void {
    this.changes.add(records);
    const now = performance.now();
    for (const { type, target, addedNodes } of records) {
      const touched = type === 'attributes' ? target : addedNodes[0];
      if (touched) this.#touched.set(touched, now);
    }
  }

  /** Whether this step added or restyled the element, or a box near around it, an animation's length ago. */
  hasJustTouched(element: Element): boolean {
    const since = performance.now() - ANIMATION_MS;
    return unmarked
      .lineageOf(element)
      .slice(0, 4)
      .some((each) => (this.#touched.get(each) ?? since) > since);
  }

  /** Whether this step's code was running at a time by the wall clock. */
  wasRunningAt(time: number): boolean {
    return this.#runs.some(({ from, to }) => from - CLOCK_SLACK_MS <= time && time <= to + CLOCK_SLACK_MS);
  }

  entered(): void {
    this.#runs = [...this.#runs.slice(-REMEMBERED_RUNS), { from: Date.now(), to: Number.POSITIVE_INFINITY }];
    const states = unmarked.statesOf(this.#fields);
    this.#entry = { states, picture: unmarked.pictureOf(this.target), address: unmarked.address() };
  }

  left(): void {
    const run = this.#runs.at(-1);
    if (run) run.to = Date.now();
    const { states, picture, address } = this.#entry;
    for (const [index, state] of unmarked.statesOf(this.#fields).entries()) {
      const field = this.#fields[index] as HTMLInputElement;
      const before = states[index] as string;
      if (state !== before && !this.#changedFields.has(field)) this.#changedFields.set(field, before);
    }
    this.#drew ||= picture !== unmarked.pictureOf(this.target);
    this.#moved ||= address !== unmarked.address();
    this.#leftAt = performance.now();
    this.#wake();
  }

  /** Takes changes of unknown cause that might be this step's, and returns those that are the page's own. */
  noteUntraced(records: MutationRecord[]): MutationRecord[] {
    if (!this.reached) return records;
    if (this.hasSent) {
      this.#unexplained.add(records);
      this.#wake();
    }
    if (this.#ticking) return records;
    const own = records.filter((record) => isRestlessAround(elementOf(record) ?? document.documentElement));
    const fresh = records.filter((record) => !own.includes(record));
    if (fresh.length === 0) return own;
    this.#untracedAt ||= performance.now();
    this.#ticking = !this.work.relayed && performance.now() - this.#untracedAt > BURST_MS;
    this.#untraced.add(fresh);
    this.#wake();
    return this.#ticking ? records : own;
  }

  /** Whether this scroll or change of playback may be the step's. */
  noteMovement(type: string, element: Element): boolean {
    if (this.scrollers.includes(element) && type === 'scroll') {
      this.#wake();
      return true;
    }
    if (!this.reached || isRestlessAround(element)) return false;
    this.#movement = type === 'scroll' ? 'a region scrolled' : `the page fired ${type}`;
    this.#wake();
    return true;
  }

  get scrolled(): boolean {
    return unmarked.scrollState(this.scrollers) !== this.#start.scroll;
  }

  /** What the input's own chain of handlers, timers and requests changed. */
  traced(): Effect | undefined {
    if (this.work.leftToPerson) return { evidence: 'dialog', detail: [this.work.leftToPerson] };
    if (this.#moved) return { evidence: 'navigation', detail: ['the address is now ', { address: location.href }] };
    const state = unmarked.fieldEffect(this.#changedFields);
    if (state) return { evidence: 'state', detail: state };
    const change = clearerThan(this.changes.effect(this.target), () => this.changes.freshNodes());
    // The text that a scheduler or a socket brought says more than the traced change that went before it.
    const later = change && !isNewText(change) && this.work.relayed ? this.untraced()?.detail : undefined;
    // A key that moves the focus restyles the old item and the new, and where the focus is says more.
    const isOnlyLook = change && / changed its look| was shown$/.test(String(change.at(-1)));
    if (isOnlyLook && this.action === 'press' && this.native()?.evidence === 'focus') return undefined;
    if (change) return { evidence: 'change', detail: later && isNewText(later) ? later : change };
    return this.#drew ? { evidence: 'change', detail: ['the canvas changed'] } : undefined;
  }

  get hasSubmitted(): boolean {
    return this.events.some(({ type }) => type === 'submit');
  }

  /** `form.submit()` fires only `formdata`, and its navigation starts in a later task. This is when to stop expecting one. */
  get scriptSubmitUntil(): number | undefined {
    const read = this.events.findLast(({ type }) => type === 'formdata');
    if (!read || this.events.some(({ type, target }) => type === 'submit' && target === read.target)) return undefined;
    return read.timeStamp + SCRIPT_SUBMIT_MS;
  }

  /** A form was submitted or something was written to a site, so a message that follows is the answer. */
  get hasSent(): boolean {
    return this.hasSubmitted || this.work.requests.wrote;
  }

  /** The changes that may be the page's answer to this step. */
  get #answers(): DomChanges[] {
    if (this.hasSent) return [this.changes, this.#unexplained, this.#untraced];
    return this.work.relayed ? [this.changes, this.#untraced] : [this.changes];
  }

  addedNodes(): Node[] {
    return this.#answers.flatMap((changes) => changes.addedNodes());
  }

  freshNodes(): Node[] {
    return [...new Set(this.#answers.flatMap((changes) => changes.freshNodes()))];
  }

  markedInvalid(): Element[] {
    return this.#answers.flatMap((changes) => changes.markedInvalid());
  }

  entering(): Element[] {
    return this.#answers.flatMap((changes) => changes.entering());
  }

  showsWaiting(): boolean {
    return this.#answers.some((changes) => changes.showsWaiting());
  }

  /** What the browser itself does in answer to input. */
  native(): Effect | undefined {
    const found = (evidence: string, ...detail: Phrase): Effect => ({ evidence, detail });
    const { action, target } = this;
    const focus = focused();
    const toggled = this.events.find((event) => event.type === 'beforetoggle' && !event.defaultPrevented);
    if (toggled) {
      const verb = (toggled as ToggleEvent).newState === 'open' ? 'opened' : 'closed';
      return found('state', `a popup ${verb}: `, ...mention(toggled.target as Element));
    }
    if (this.work.copied) return found('clipboard', "the page copied text, to this conversation's clipboard");
    if (focus && action === 'press' && focus !== this.#start.focus)
      return found('focus', 'the focus moved to ', named(focus));
    if (
      focus &&
      action.endsWith('click') &&
      (isField(focus) || (focus.matches(CELL) && focus.contains(target ?? null))) &&
      (focus !== this.#start.focus || focus.contains(target ?? null))
    ) {
      return found('focus', named(focus), ' has the focus');
    }
    const selects =
      action === 'press' || (action === 'double_click' && target && !isControl(target) && !getSelection()?.isCollapsed);
    if (selects && unmarked.selectionState() !== this.#start.selection)
      return found('selection', 'the selection or caret moved');
    if (this.scrolled) return found('scroll', 'the view scrolled');
    if (this.#movement) return found('change', this.#movement);
    const shownByStyle = unmarked.shownAround(target) > this.#start.shown;
    return shownByStyle && !isRestlessAround(target as Element) ? found('change', 'more controls appeared') : undefined;
  }

  /** A change that came with no known cause, and when it can be told apart from a clock's tick. */
  untraced(): (Effect & { sureAt: number }) | undefined {
    const detail = this.#ticking ? undefined : this.#untraced.effect(this.target);
    const sureAt = this.work.relayed || this.#calm ? 0 : this.#untracedAt + TICK_MS;
    return detail && { evidence: 'change', detail, sureAt };
  }

  /** From here on, whatever the step still does is a late effect. */
  close(): void {
    this.answered = true;
    this.changes = new DomChanges();
    this.#changedFields.clear();
    this.#unexplained = new DomChanges();
    this.work.markTold();
    this.#drew = false;
    this.#moved = false;
  }

  /**
   * After this task. If the page has passed work to its own scheduler, also after that; not otherwise, because after
   * input Chrome holds ordinary tasks back until it has painted.
   */
  turnOver(): Promise<void> {
    return scheduler.postTask(() => {}, { priority: this.work.relayed ? 'user-visible' : 'user-blocking' });
  }

  /** Ends at the next sign of life, or at this time. */
  until(time: number): Promise<void> {
    return new Promise((resolve) => {
      const sleeper = (): void => {
        this.#sleepers.delete(sleeper);
        clearTimeout(timer);
        resolve(this.turnOver());
      };
      const timer = setTimeout(sleeper, Math.max(1, time - performance.now()));
      this.#sleepers.add(sleeper);
    });
  }

  #wake(): void {
    for (const sleeper of this.#sleepers) sleeper();
  }
}
