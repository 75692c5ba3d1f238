// A run actor at work. Its chart says which step is next; this takes that step, and reports how it went.
import type { Approval } from '../../../machines/effects.ts';
import { type Address, newAddress } from '../../actors/actor-system.ts';
import { refusalFor } from '../../actors/refusals.ts';
import { Refusal } from '../../common/refusal.ts';
import { digestOf } from '../../policy/routines/format.ts';
import type { SavedRoutine } from '../../policy/routines/store.ts';
import type { RoutineStep, RunOutcome, SheetRow } from '../../protocol/routine.ts';
import type { Call } from '../shared/call.ts';
import { jobOf } from '../shared/job.ts';
import type { StepReport } from '../shared/reply.ts';
import type { SecretServices } from '../shared/secret-names.ts';
import { goTo } from '../shared/task.ts';
import { bindStep, checkBound, type Values } from './bind.ts';
import { type StepContext, type Taken, takeInputStep } from './input-step.ts';
import { takeHandoff, takeRead, takeWait } from './other-steps.ts';
import { RunTabs } from './run-tabs.ts';
import { maySend } from './sending.ts';
import { takeTable } from './table-step.ts';
import { stepName } from './wording.ts';

const TIMEOUT_MS = 5000;

/** The row of a sheet that a run is for. Its client keeps the record of which rows were sent. */
export interface RowInSheet extends SheetRow {
  /** Ends when that record says that this row may have been. */
  noteSending(): Promise<unknown>;
}

export interface RunRequest {
  call: Call;
  services: SecretServices;
  saved: SavedRoutine;
  inputs: Values;
  browser: string | undefined;
  sheet: RowInSheet | undefined;
}

export interface RunResult {
  outcome: RunOutcome;
  /** One for each step that was begun. */
  reports: StepReport[];
  values: Map<string, string>;
}

class Run {
  readonly address: Address<'run'> = newAddress('run');
  readonly #request: RunRequest;
  readonly #tabs: RunTabs;
  readonly #reports: StepReport[] = [];
  readonly #read = new Map<string, string>();
  #isSending = false;

  constructor(request: RunRequest) {
    this.#request = request;
    this.#tabs = new RunTabs(request.call, request.browser);
  }

  async run(): Promise<RunResult> {
    const { call, saved, inputs, sheet } = this.#request;
    const { sites, steps } = saved.routine;
    const [first] = steps.map((step) => (step.action === 'navigate' ? step.url : ''));
    this.#tabs.takeOver(bindStep({ action: 'navigate', url: first ?? '' }, inputs).url, sheet !== undefined);
    call.access.allowForRun(this.address, sites);
    const job = jobOf(call.scope);
    job.close();
    job.runInputs = new Map(
      [...inputs].map(([name, value]) => [name, { value, hidden: saved.routine.inputs[name]?.hidden }]),
    );

    const ended = await call.system.until(this.address, () => false, {
      start: () =>
        call.system.start('run', {
          id: this.address,
          scope: call.scope.address,
          routine: saved.name,
          digest: digestOf(saved.routine),
          sites,
          risks: [...new Set(steps.flatMap((step) => ('risk' in step && step.risk) || []))],
          steps: steps.length,
          row: sheet?.row,
          rows: sheet?.rows,
        }),
    });
    const outcome = (ended?.value ?? 'uncertain') as RunOutcome;
    if (outcome === 'verified') job.close();
    this.#tabs.leave(outcome === 'verified', sheet !== undefined);
    return { outcome, reports: this.#reports, values: this.#read };
  }

  async takeStep(index: number): Promise<void> {
    const { call, saved } = this.#request;
    const step = saved.routine.steps[index] as RoutineStep;
    const { outcome, code, detail, aside } = await this.#take(step, index).catch((error): Taken => {
      if (!(error instanceof Refusal)) console.error('A step of a routine failed:', error);
      const { code, message } = Refusal.from(error);
      // An action reports its own end, so only a fault can be thrown once its input may have left.
      const isInDoubt = this.#isSending && (!(error instanceof Refusal) || step.action === 'handoff');
      return { outcome: isInDoubt ? 'uncertain' : 'refused', code, detail: message };
    });
    this.#reports.push({ outcome, code, detail, aside, step: stepName(step) });
    const stopped = { type: 'step.stopped', code: code ?? outcome, withheld: outcome === 'refused' } as const;
    call.system.send(this.address, outcome === 'verified' ? { type: 'step.verified' } : stopped, 'runtime');
  }

  async #take(written: RoutineStep, index: number): Promise<Taken> {
    const { call, saved, inputs, services } = this.#request;
    const { sites, steps, timeoutMs = TIMEOUT_MS } = saved.routine;
    if (call.signal.aborted) throw refusalFor('cancelled', '');
    const values = new Map([...inputs, ...this.#read]);
    const step = bindStep(written, values);
    checkBound(step, sites);
    const approval: Approval = { by: 'routine', grant: this.address };
    const number = step.tab ?? 1;
    if (step.action === 'navigate' && !this.#tabs.has(number) && URL.canParse(step.url))
      await this.#tabs.open(number, step.url, approval);
    const tab = await this.#tabs.get(number, timeoutMs);
    const { url } = tab;
    const following = steps[index + 1];
    const next = following && following.tab === step.tab ? bindStep(following, values) : undefined;
    const beforeInput = (): Promise<void> => this.#beforeInput(index);

    const context = { tab, next, sites, timeoutMs, services, approval, beforeInput };
    const taken = await tab.lease.enqueue(() => perform(step, context));
    // The last run's page may ask whether to leave it, or have a dialog open. A new tab has neither.
    if (index === 0 && taken.outcome !== 'verified' && !this.#isSending && tab.isHeld && this.#tabs.dropInherited())
      return this.#take(written, index);
    // It did not write when the routine was made.
    if (taken.wrote) await this.#noteSending();
    if (step.action === 'read' && taken.value !== undefined) this.#read.set(step.name, taken.value);
    // A step whose effect was seen belongs to the mended routine, with the evidence that it has now.
    const done = 'site' in written ? { ...written, evidence: taken.evidence } : written;
    if (taken.outcome === 'verified' || taken.isOtherEvidence)
      jobOf(call.scope).add(tab, { step: done, url, isFromRun: true });
    return taken;
  }

  async #beforeInput(index: number): Promise<void> {
    if (maySend(this.#request.saved.routine.steps, index)) await this.#noteSending();
  }

  async #noteSending(): Promise<void> {
    const { call, sheet } = this.#request;
    if (this.#isSending) return;
    await sheet?.noteSending();
    this.#isSending = true;
    call.system.send(this.address, { type: 'step.sending' }, 'runtime');
  }
}

function perform(step: RoutineStep, context: StepContext): Promise<Taken> {
  switch (step.action) {
    case 'navigate':
      return goTo(context.tab, step.url, () => context.beforeInput().then(() => context.approval));
    case 'wait':
      return takeWait(step, context);
    case 'handoff':
      return takeHandoff(step, context);
    case 'read':
      return takeRead(step, context);
    case 'table':
      return takeTable(step, context);
    default:
      return takeInputStep(step, context);
  }
}

/** The runs that are under way, by their addresses. */
export class Runs {
  readonly #running = new Map<string, Run>();

  get(address: string): Run | undefined {
    return this.#running.get(address);
  }

  async run(request: RunRequest): Promise<RunResult> {
    const run = new Run(request);
    this.#running.set(run.address, run);
    return run.run().finally(() => this.#running.delete(run.address));
  }
}
