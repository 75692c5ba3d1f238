import { isDeepStrictEqual } from 'node:util';
import type { Approval } from '../../../machines/effects.ts';
import { originOf } from '../../common/addresses.ts';
import { Refusal } from '../../common/refusal.ts';
import { parseTarget } from '../../common/targets.ts';
import type { Ready, Step } from '../../protocol/acting-link.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { Named, Target } from '../../protocol/target.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { changesAfter, noteReturn } from '../observe/look.ts';
import type { Change } from '../observe/observation.ts';
import type { Told } from '../observe/windows.ts';
import { approveOrdinary, askRisky } from '../shared/approval.ts';
import type { Call } from '../shared/call.ts';
import { approveCrossing } from '../shared/crossing.ts';
import { type ActionReport, type LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import type { Reply, StepReport } from '../shared/reply.ts';
import type { SecretServices } from '../shared/secret-names.ts';
import { CarriedText } from './carried-text.ts';
import { sayStep } from './for-person.ts';
import { noteStep, type Prepared } from './note-step.ts';
import { pastOverlay } from './overlay.ts';
import { isRepeat, withEchoesMarked } from './repeats.ts';
import { type SecretFill, secretFillFor } from './secret-step.ts';
import { type CheckedStep, checkSteps, withFiles } from './steps.ts';
import { stepForModel, stepForPerson, targetForJournal } from './wording.ts';

export async function run(call: Call, args: ArgumentsOf<'browser_act'>, services: SecretServices): Promise<Reply> {
  const checked = checkSteps(args.steps);
  const tab = await leasedTab(call, args.tab);
  return tab.lease.enqueue(async () => {
    const steps = await withFiles(checked, call.workspace);
    if (tab.isHeld && call.access.allows(tab.url)) await noteReturn(tab);
    return { lines: await new Batch(tab, steps, services).run(), complete: true };
  });
}

/** The steps of a form. A hover is not among them, since its checks are all that it does. */
const PREPARED_AHEAD: ReadonlySet<Step['action']> = new Set(['fill', 'select', 'check', 'click', 'type', 'press']);
/** How often a step looks for its target, on a page that keeps replacing what was found. */
const SEARCHES = 3;

/** Where the step after this one takes the focus. */
function focusAfter(step: CheckedStep, next: CheckedStep | undefined): Step['next'] {
  if (!next) return 'none';
  return actions[next.action].takesFocus && next.target && next.target !== step.target ? 'elsewhere' : 'unknown';
}

/** A ref, a point and the focus each stand for one element. Words stand for whichever has them now. */
function namesItsTargets({ target, to }: CheckedStep): boolean {
  const isWords = (written: string): boolean => !['ref', 'point'].includes(parseTarget(written).by);
  return target !== undefined && isWords(target) && (!to || isWords(to));
}

/** The steps of one `browser_act`, under one approval. */
class Batch {
  readonly #tab: LeasedTab;
  readonly #steps: CheckedStep[];
  readonly #carried: CarriedText;
  readonly #services: SecretServices;
  readonly #reports: Array<StepReport & Pick<ActionReport, 'target' | 'evidence' | 'wrote'>> = [];
  readonly #prepared = new Map<CheckedStep, Prepared>();
  readonly #tried = new Set<CheckedStep>();
  readonly #looks: Array<Promise<[late: string[], changes: string[]]>> = [];
  /** The steps at which the person was asked. Their yes is for that very element. */
  readonly #askedAt = new Set<CheckedStep>();
  #told: Told | undefined;
  /** The site that the person was asked about, and the element that each step was shown with. */
  #approved: { origin: string; grant?: string; targets: Map<CheckedStep, Named | null> } | undefined;

  constructor(tab: LeasedTab, steps: CheckedStep[], services: SecretServices) {
    this.#services = services;
    this.#tab = tab;
    this.#steps = steps;
    this.#carried = new CarriedText(tab, steps);
  }

  async run(): Promise<Reply['lines']> {
    const tab = this.#tab;
    const steps = this.#underOneRecord(() => this.#runSteps());
    // A single step keeps its whole list of changes. If the steps throw, that is reported just below.
    if (this.#steps.length > 1) this.#told = Promise.allSettled([steps]).then(() => (change) => this.#isRepeat(change));
    await steps;
    this.#noteVerified();
    if (this.#looks.length === 0) this.#look();
    const looks = await Promise.all(this.#looks);
    const late = looks.flatMap(([lines]) => lines);
    const changes = looks.flatMap(([, lines]) => lines);
    return [...withEchoesMarked(this.#steps, this.#reports), ...late, ...tab.call.notes, ...changes];
  }

  /** One synced record names all the steps, so that none of them waits for the disk. */
  async #underOneRecord(work: () => Promise<void>): Promise<void> {
    const { call, lease, isHeld } = this.#tab;
    if (this.#steps.length === 1 || !isHeld) return work();
    const kinds = this.#steps.map(({ action }) => action);
    call.system.send(lease.address, { type: 'batch.started', kinds }, 'adapter');
    await work().finally(() => call.system.send(lease.address, { type: 'batch.ended' }, 'adapter'));
  }

  #isRepeat(change: Change): boolean {
    const verified = this.#reports.flatMap(({ outcome, target, detail }, index) =>
      outcome === 'verified' ? { step: this.#steps[index] as CheckedStep, target, detail } : [],
    );
    return isRepeat(change, verified);
  }

  async #runSteps(): Promise<void> {
    const tab = this.#tab;
    for (const step of this.#steps) {
      if (this.#reports.some(({ outcome }) => outcome !== 'verified')) {
        this.#reports.push({ outcome: 'skipped', step: stepForModel(tab, step), detail: '', target: undefined });
        continue;
      }
      const report = await this.#runStep(step);
      if (report.undid) this.#failEarlierFill(report.undid);
      this.#reports.push({ ...report, step: stepForModel(tab, step, report.target) });
    }
  }

  #runStep(step: CheckedStep): Promise<ActionReport> {
    const tab = this.#tab;
    const approveClosing = (risky: Ready | undefined, signal: AbortSignal): Promise<Approval> =>
      risky
        ? askRisky(tab, sayStep('click', [], { element: risky.target }), risky, signal)
        : this.#approve(step, signal);
    return pastOverlay(tab, step, () => this.#attemptWhileReplaced(step), approveClosing);
  }

  /** A page that is starting up may replace an element between the search and the input, which is then not sent. */
  async #attemptWhileReplaced(step: CheckedStep): Promise<ActionReport> {
    for (let search = 1; ; search++) {
      const report = await this.#attempt(step);
      const wasReplaced = report.outcome === 'refused' && report.code === 'STALE_REF';
      if (!wasReplaced || search === SEARCHES || this.#askedAt.has(step) || !namesItsTargets(step)) return report;
    }
  }

  #attempt(step: CheckedStep): Promise<ActionReport> {
    const tab = this.#tab;
    const { action, target, secret } = step;
    const index = this.#steps.indexOf(step);
    // The batch's record speaks for one try of each step. Another is synced by itself.
    const batchStep = this.#tried.has(step) || this.#steps.length === 1 ? undefined : index;
    this.#tried.add(step);
    let secretFill: SecretFill | undefined;
    const approve = async (signal: AbortSignal): Promise<Approval> => {
      const crossing = await this.#carried.announce(step, signal);
      const approval = await this.#approve(step, signal);
      if (crossing) await approveCrossing(tab, crossing, signal);
      if (secret && target)
        secretFill = await secretFillFor(tab, { name: secret, target: tab.target(target) }, this.#services, signal);
      return approval;
    };
    return tab.act({
      kind: action,
      sought: targetForJournal(tab, target),
      batchStep,
      step: () => ({ ...this.#forWorker(step), ...secretFill }),
      following: () => this.#toPrepareAhead(this.#steps[index + 1]),
      approve: (risky, signal) => {
        if (!risky) return approve(signal);
        this.#askedAt.add(step);
        return askRisky(tab, stepForPerson(tab, step, risky.target), risky, signal);
      },
      confirm: (ready) => {
        this.#confirm(step, ready);
        this.#carried.confirm(step, ready);
        this.#prepared.set(step, { ready, url: tab.url });
      },
      // Observe together with the last step: one round trip fewer.
      onDispatch: () => {
        if (step === this.#steps.at(-1)) this.#look();
      },
    });
  }

  #forWorker(step: CheckedStep): Step {
    const { action, target, to, values, text, expect } = step;
    const resolve = (written: string | undefined): Target | undefined =>
      written ? this.#tab.target(written) : undefined;
    const next = focusAfter(step, this.#steps[this.#steps.indexOf(step) + 1]);
    return { action, target: resolve(target), to: resolve(to), values, text, expect, next };
  }

  /** Checks move the focus and the pointer, so they run ahead only for a step that needs no question first. */
  #toPrepareAhead(step: CheckedStep | undefined): Step | undefined {
    if (!step || !PREPARED_AHEAD.has(step.action) || step.secret || this.#carried.includes(step)) return undefined;
    const origin = originOf(this.#tab.url);
    if (this.#approved?.origin !== origin && !this.#standingApproval(origin)) return undefined;
    try {
      return this.#forWorker(step);
    } catch (error) {
      // A bad ref is refused when its own turn comes.
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  #noteVerified(): void {
    for (const [index, report] of this.#reports.entries()) {
      const step = this.#steps[index] as CheckedStep;
      const prepared = this.#prepared.get(step);
      if (prepared && report.outcome === 'verified') noteStep(this.#tab, step, prepared, report);
    }
  }

  /** The page took back what an earlier step had filled in, when a later one left that field. */
  #failEarlierFill({ field, detail }: NonNullable<ActionReport['undid']>): void {
    const fill = this.#reports.findLast(
      ({ target }, index) => this.#steps[index]?.action === 'fill' && isDeepStrictEqual(target?.handle, field.handle),
    );
    if (!fill) return;
    fill.outcome = 'failed';
    fill.detail = this.#tab.say(detail);
  }

  #look(): void {
    this.#tab.afterStep = true;
    this.#looks.push(Promise.all([this.#tab.lateLines(), changesAfter(this.#tab, this.#told)]));
  }

  #standingApproval(origin: string): Approval | undefined {
    return this.#tab.call.access.standingApproval(origin, this.#tab.lease.address);
  }

  async #approve(step: CheckedStep, signal: AbortSignal): Promise<Approval> {
    const tab = this.#tab;
    await tab.requireOrigin();
    const origin = originOf(tab.url);
    const standing = this.#standingApproval(origin);
    if (standing) return standing;
    if (this.#approved?.origin === origin) return { by: 'batch', grant: this.#approved.grant };
    const remaining = this.#steps.slice(this.#steps.indexOf(step));
    const written = [...remaining.map(({ target }) => target), ...remaining.map(({ to }) => to)];
    const targets = written.map((target) => (target ? tab.target(target) : null));
    const found = await tab.send('step.describe', { targets }, signal);
    const listed = remaining.map((each, index) =>
      stepForPerson(tab, each, found[index], found[remaining.length + index]),
    );
    this.#askedAt.add(step);
    const approval = await approveOrdinary(tab, origin, listed, signal);
    const shown = new Map(remaining.map((each, index) => [each, found[index] ?? null]));
    this.#approved = { origin, grant: approval.grant, targets: shown };
    return approval;
  }

  /** The person's yes was for the site and the element that they were shown. */
  #confirm(step: CheckedStep, { target }: Ready): void {
    const approved = this.#approved;
    if (!approved) return;
    const origin = originOf(this.#tab.url);
    const moved = approved.origin !== origin && !this.#standingApproval(origin);
    const shown = approved.targets.get(step);
    // Earlier steps may redraw the page, so a later step's element need only look the same.
    const isFirst = approved.targets.keys().next().value === step;
    const same = isFirst
      ? isDeepStrictEqual(shown?.handle, target?.handle)
      : shown?.role === target?.role && shown?.name === target?.name;
    if (moved || (shown && !same))
      throw new Refusal('STALE_REF', 'It changed after the person was asked. Observe again.');
  }
}
