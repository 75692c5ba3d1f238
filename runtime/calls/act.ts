import { isDeepStrictEqual } from 'node:util';
import type { Approval } from '../../machines/effects.ts';

import { whatChanged } from '../observation/calls.ts';
import type { Ready, Step } from '../protocol/acting-link.ts';
import { MASK } from '../protocol/mask.ts';
import { quote } from '../protocol/quote.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Named, Target } from '../protocol/target.ts';
import type { ArgumentsOf, ToolResult } from '../protocol/tools.ts';
import { askRisky, askRoutine, standingApproval } from './approval.ts';
import type { Call } from './call.ts';
import { type Hold, originOf } from './hold.ts';
import { type Outcome, outcomeLine, runAction } from './run-action.ts';
import { type CheckedStep, checkSteps } from './steps.ts';
import { parseTarget } from './targets.ts';

/** Steps whose value is safe to show in a question. Typed text may be a secret, and questions are logged. */
const SHOWS_VALUE: ReadonlySet<string> = new Set(['press', 'check', 'select', 'scroll', 'upload', 'dialog']);

/** A code can also be entered as one press a digit. */
function shownValues({ action, values }: Pick<CheckedStep, 'action' | 'values'>): string[] {
  if (!SHOWS_VALUE.has(action)) return [];
  return values.map((value) => (action === 'press' && /^\s*(?:digit|numpad)?\d\s*$/i.test(value) ? MASK : value));
}

/** Steps that give their target the focus. */
const TAKES_FOCUS: ReadonlySet<string> = new Set(['click', 'double_click', 'fill', 'type', 'paste', 'check', 'select']);

/** Where the step after this one takes the focus. */
function focusAfter(step: CheckedStep, next: CheckedStep | undefined): Step['next'] {
  if (!next) return 'none';
  return TAKES_FOCUS.has(next.action) && next.target && next.target !== step.target ? 'elsewhere' : 'unknown';
}

/** The steps of one `browser_act`, under one approval. */
class Batch {
  readonly #hold: Hold;
  readonly #steps: CheckedStep[];
  readonly #looks: Array<Promise<[late: string[], changes: string[]]>> = [];
  /** The site that the person was asked about, and the element that each step was shown with. */
  #approved: { origin: string; grant?: string; targets: Map<CheckedStep, Named | null> } | undefined;

  constructor(hold: Hold, steps: CheckedStep[]) {
    this.#hold = hold;
    this.#steps = steps;
  }

  async run(): Promise<string[]> {
    const lines: string[] = [];
    const targets: Array<Named | undefined> = [];
    let going = true;
    for (const step of this.#steps) {
      if (!going) {
        lines.push(`skipped ${this.#label(step)}`);
        continue;
      }
      let outcome = await this.#attempt(step);
      let aside = '';
      const { closer } = outcome;
      if (closer && (closer.consent || step.dismiss)) {
        const closed = await this.#close(step, closer.control);
        const how = `${closer.consent ? 'the cookie banner' : 'the overlay'} with ${this.#hold.say([closer.control])}`;
        aside = closed.status === 'verified' ? ` (first closed ${how})` : ` (tried to close ${how}: ${closed.status})`;
        if (closed.status === 'verified') outcome = await this.#attempt(step);
      }
      lines.push(outcomeLine(outcome, this.#label(step, outcome.target)) + aside);
      going = outcome.status === 'verified';
      const { undid } = outcome;
      const filledAt = undid
        ? targets.findLastIndex((each) => isDeepStrictEqual(each?.handle, undid.field.handle))
        : -1;
      const fill = this.#steps[filledAt];
      if (undid && fill) {
        const revised: Outcome = { status: 'failed', target: undid.field, detail: this.#hold.say(undid.detail) };
        lines[filledAt] = outcomeLine(revised, this.#label(fill, undid.field));
        going = false;
      }
      targets.push(step.action === 'fill' ? outcome.target : undefined);
    }
    if (this.#looks.length === 0) this.#look();
    const looks = await Promise.all(this.#looks);
    const [late, changes] = [looks.flatMap(([some]) => some), looks.flatMap(([, some]) => some)];
    return [...lines, ...late, ...this.#hold.notes.splice(0), ...changes];
  }

  #look(): void {
    this.#hold.afterStep = true;
    this.#looks.push(Promise.all([this.#hold.lateLines(), changesAfter(this.#hold, whatChanged)]));
  }

  #attempt(step: CheckedStep): Promise<Outcome> {
    const { action, target, to, values, text, expect } = step;
    const aim = (written: string | undefined): Target | undefined => (written ? this.#hold.target(written) : undefined);
    const next = focusAfter(step, this.#steps[this.#steps.indexOf(step) + 1]);
    return runAction(this.#hold, {
      kind: action,
      step: (): Step => ({ action, target: aim(target), to: aim(to), values, text, expect, next }),
      approve: (risky, moot) => (risky ? askRisky(this.#hold, action, risky, moot) : this.#approve(step, moot)),
      confirm: (ready) => this.#confirm(step, ready),
      // Sent on the heels of the last step, the look saves a round trip.
      onDispatch: () => step === this.#steps.at(-1) && this.#look(),
    });
  }

  #close(step: CheckedStep, { handle }: Named): Promise<Outcome> {
    return runAction(this.#hold, {
      kind: 'click',
      step: () => ({ action: 'click', target: { by: 'ref', handle }, values: [] }),
      approve: (risky, moot) => (risky ? askRisky(this.#hold, 'click', risky, moot) : this.#approve(step, moot)),
    });
  }

  async #approve(step: CheckedStep, moot: AbortSignal): Promise<Approval> {
    const hold = this.#hold;
    await hold.requireOrigin();
    const origin = originOf(hold.url);
    const standing = standingApproval(hold, origin);
    if (standing) return standing;
    if (this.#approved?.origin === origin) return { by: 'batch', grant: this.#approved.grant };
    const remaining = this.#steps.slice(this.#steps.indexOf(step));
    const targets = remaining.map(({ target }) => (target ? hold.target(target) : null));
    const found = await hold.send('step.describe', { targets }, moot);
    const listed = remaining.map((each, index) => this.#describe(each, found[index] ?? undefined));
    const approval = await askRoutine(hold, origin, listed, moot);
    this.#approved = {
      origin,
      grant: approval.grant,
      targets: new Map(remaining.map((each, index) => [each, found[index] ?? null])),
    };
    return approval;
  }

  /** The person's yes was for the site and the element that they were shown. */
  #confirm(step: CheckedStep, { target }: Ready): void {
    const approved = this.#approved;
    if (!approved) return;
    const shown = approved.targets.get(step);
    const moved =
      approved.origin !== originOf(this.#hold.url) && !standingApproval(this.#hold, originOf(this.#hold.url));
    const first = approved.targets.keys().next().value === step;
    const same = first
      ? shown?.handle.id === target?.handle.id && shown?.handle.document === target?.handle.document
      : shown?.role === target?.role && shown?.name === target?.name;
    if (moved || (shown && !same))
      throw new Refusal('STALE_REF', 'It changed after the person was asked. Observe again.');
  }

  #describe(step: CheckedStep, found: Named | undefined): string {
    const name = (written: string | undefined, element = this.#shown(written)): string =>
      element ? ` ${element.role} ${quote(element.name, 80)}` : written ? ` ${quote(written)}` : '';
    const value = shownValues(step)
      .map((each) => quote(each, 200))
      .join(', ');
    return `${step.action}${name(step.target, found)}${step.to ? ` to${name(step.to)}` : ''}${value ? `: ${value}` : ''}`;
  }

  #shown(written: string | undefined): Named | undefined {
    const target = written ? parseTarget(written) : undefined;
    return target?.by === 'ref' ? this.#hold.call.scope.refs.peek(target.ref) : undefined;
  }

  #label({ action, target, values }: CheckedStep, found?: Named): string {
    const verb = action === 'press' ? `press ${quote(shownValues({ action, values })[0] ?? '', 40)}` : action;
    const written = target ? parseTarget(target) : undefined;
    if (written?.by === 'ref') {
      const shown = this.#shown(target);
      return shown ? `${verb} ${shown.role} ${quote(shown.name, 80)} [${written.ref}]` : `${verb} ${written.ref}`;
    }
    if (found) return `${verb} ${this.#hold.say([found])}`;
    return target ? `${verb} ${quote(target)}` : verb;
  }
}

/** Runs the work after the calls that were already using this tab. */
export function inTurn<Result>({ tenancy }: Hold, work: () => Promise<Result>): Promise<Result> {
  const result = tenancy.queue.then(work);
  tenancy.queue = result.catch(() => {});
  return result;
}

/** What changed, or why that cannot be seen. The outcome stands either way. */
export async function changesAfter(hold: Hold, look: (hold: Hold) => Promise<string[]>): Promise<string[]> {
  if (!hold.isHeld || hold.call.signal.aborted) return [];
  return look(hold).catch((error) => {
    const { code, message } = Refusal.from(error);
    return code === 'DIALOG_OPEN' || !hold.isHeld ? [] : [`note: the page cannot be seen now (${code}). ${message}`];
  });
}

export async function act(call: Call, { steps, tab }: ArgumentsOf<'browser_act'>): Promise<ToolResult> {
  const checked = checkSteps(steps, call);
  const hold = await call.leased(tab);
  return inTurn(hold, async () => {
    if (hold.isHeld && call.allows(hold.url)) await hold.catchUp();
    return { text: (await new Batch(hold, checked).run()).join('\n') };
  });
}
