// What a conversation has done so far, from which a routine is made. It holds typed values, so it stays in memory.
import type { Scope } from '../../actors/scopes.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import type { RoutineStep } from '../../protocol/routine.ts';
import type { LeasedTab } from './leased-tab.ts';

const REMEMBERED_STEPS = 500;

export interface DoneStep {
  /** Counted from the conversation's first. */
  number: number;
  /** As it was done, with no targets: `meanings` has those. If a run took it, as its routine has it. */
  step: RoutineStep;
  meanings?: Ready['meanings'];
  isFromRun?: boolean;
  tab: string;
  /** Where the tab was before the step. */
  url: string;
  isInOwnBrowser: boolean;
  /** A page opened its tab. */
  isInPopup: boolean;
}

export interface Input {
  value: string;
  hidden?: boolean;
}

export class Job {
  readonly steps: DoneStep[] = [];
  /** The inputs of the last run, which the steps that it took still name. */
  runInputs = new Map<string, Input>();
  /** The tab of the last run. It is `clean` while it is as a whole run left it, and so fit for the next. */
  runTab: { id: string; browser: string | undefined; clean: boolean } | undefined;
  #next = 1;
  #start = 1;
  #isOver = false;

  /** The steps since a routine was last saved or run. After a run that stopped, that run's are among them. */
  get current(): DoneStep[] {
    return this.steps.filter(({ number }) => number >= this.#start);
  }

  /** The next step begins another job. */
  close(): void {
    this.#isOver = true;
  }

  add(tab: LeasedTab, done: Pick<DoneStep, 'step' | 'url' | 'meanings' | 'isFromRun'>): void {
    if (this.#isOver) this.#start = this.#next;
    this.#isOver = false;
    if (!done.isFromRun && this.runTab?.id === tab.id) this.runTab.clean = false;
    const { connection, isPopup } = tab.lease;
    const where = { tab: tab.id, isInOwnBrowser: connection.browser.worksUnseen, isInPopup: isPopup };
    this.steps.push({ ...done, ...where, number: this.#next++ });
    if (this.steps.length > REMEMBERED_STEPS) this.steps.shift();
  }
}

const jobs = new WeakMap<Scope, Job>();

export function jobOf(scope: Scope): Job {
  const job = jobs.get(scope) ?? new Job();
  jobs.set(scope, job);
  return job;
}

/** Notes a step that was verified. */
export function noteDone(
  tab: LeasedTab,
  step: RoutineStep,
  more: Partial<Pick<DoneStep, 'url' | 'meanings'>> = {},
): void {
  jobOf(tab.call.scope).add(tab, { step, url: tab.url, ...more });
}
