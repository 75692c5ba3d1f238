import { randomBytes } from 'node:crypto';
import type { AnyMachineSnapshot, SnapshotFrom } from 'xstate';
import type * as z from 'zod';
import { type ChartName, chartOf, charts } from '../../machines/charts.ts';
import type { Effect, EffectParams } from '../../machines/effects.ts';
import { type Envelope, type Source, SPAWNED, type Step, type SystemState, step } from '../../machines/step.ts';
import { logFailure } from '../common/log.ts';
import type { Journal } from '../journal/writer.ts';

export type Address<Chart extends ChartName> = `${Chart}:${string}`;
export type Snapshot<Chart extends ChartName> = SnapshotFrom<(typeof charts)[Chart]['machine']>;
export type EventOf<Chart extends ChartName> = z.infer<(typeof charts)[Chart]['event']>;
export type InputOf<Chart extends ChartName> = z.infer<(typeof charts)[Chart]['input']>;
export type StepListener = (step: Step, snapshot: AnyMachineSnapshot) => void;

/** The actor system performs these itself. */
const OWN_EFFECTS = ['tell', 'spawn', 'startTimer', 'cancelTimer', 'sync'] as const;

/** What performs each of the other effects. A chart that gains an effect does not compile until it has a performer. */
export type Performers = {
  [Type in Exclude<keyof EffectParams, (typeof OWN_EFFECTS)[number]>]: (
    params: EffectParams[Type],
    step: Step,
    snapshot: AnyMachineSnapshot,
  ) => unknown;
};

export const newAddress = <Chart extends ChartName>(chart: Chart): Address<Chart> =>
  `${chart}:${randomBytes(5).toString('hex')}`;

/** Effects that give the agent more than it had, and so need their record first. */
const GRANTING: ReadonlySet<Effect['type']> = new Set(['dispatch', 'attach', 'resume', 'sync']);

/**
 * After a power cut we must be able to tell that input may have been sent. A batch's one record says so for all its
 * steps, but a yes that the person has just given is kept too.
 */
function needsSync({ effects }: Step, { context }: AnyMachineSnapshot): boolean {
  const isCovered = context.inBatch && context.approvedBy !== 'person';
  return effects.some(({ type }) => type === 'sync' || (type === 'dispatch' && !isCovered));
}

export class JournalError extends Error {
  constructor(cause: unknown) {
    const why = (cause as NodeJS.ErrnoException).code ?? cause;
    super(`The journal cannot be written (${why}). Ask the person to free disk space and run \`reins doctor\`.`, {
      cause,
    });
  }
}

/** Steps the actors, journals what happened, and only then has the effects performed. */
export class ActorSystem {
  #state: SystemState;
  readonly #journal: Journal;
  readonly #listeners = new Set<StepListener>();
  readonly #timers = new Map<string, Map<string, NodeJS.Timeout>>();
  readonly #unannounced: Array<[Step, AnyMachineSnapshot]> = [];
  #performers: Performers | undefined;
  #announcing = false;

  constructor(journal: Journal, recovered: SystemState) {
    this.#journal = journal;
    this.#state = recovered;
  }

  get<Chart extends ChartName>(actor: Address<Chart>): Snapshot<Chart> | undefined {
    return this.#state.actors[actor] as Snapshot<Chart> | undefined;
  }

  all<Chart extends ChartName>(chart: Chart): Array<[Address<Chart>, Snapshot<Chart>]> {
    return Object.entries(this.#state.actors).filter(([actor]) => chartOf(actor) === chart) as Array<
      [Address<Chart>, Snapshot<Chart>]
    >;
  }

  performWith(performers: Performers): void {
    this.#performers = performers;
  }

  /** For those who watch. Whatever must be done about a step is an effect. */
  subscribe(listener: StepListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts an actor that no other actor spawns. */
  start<Chart extends 'scope' | 'question' | 'run' | 'browser'>(chart: Chart, input: InputOf<Chart>): void {
    const source = chart === 'scope' ? 'adapter' : 'runtime';
    this.#deliver({ actor: input.id, source, event: { type: SPAWNED, input: charts[chart].input.parse(input) } });
  }

  /**
   * The actor's snapshot at its first step that has `arrived`, or at its last. Gives nothing when the actor does not
   * exist or the signal aborts. `start` runs once the wait has begun, so that no step which it causes is missed.
   */
  until<Chart extends ChartName>(
    actor: Address<Chart>,
    arrived: (snapshot: Snapshot<Chart>) => boolean,
    { start, signal }: { start?(): void; signal?: AbortSignal } = {},
  ): Promise<Snapshot<Chart> | undefined> {
    return new Promise((resolve) => {
      const finish = (snapshot?: Snapshot<Chart>): void => {
        unsubscribe();
        signal?.removeEventListener('abort', giveUp);
        resolve(snapshot);
      };
      const giveUp = (): void => finish();
      const unsubscribe = this.subscribe((taken, any) => {
        const snapshot = any as Snapshot<Chart>;
        if (taken.actor === actor && (any.status !== 'active' || arrived(snapshot))) finish(snapshot);
      });
      signal?.addEventListener('abort', giveUp);
      start?.();
      if (!this.get(actor) || signal?.aborted) giveUp();
    });
  }

  /** Throws `JournalError`, and changes nothing, when a step that grants something cannot be recorded. */
  send<Chart extends ChartName>(actor: Address<Chart>, event: EventOf<NoInfer<Chart>>, source: Source): Step[] {
    return this.#deliver({ actor, source, event: charts[chartOf(actor)].event.parse(event) });
  }

  close(): void {
    for (const actor of [...this.#timers.keys()]) this.#cancelTimers(actor);
  }

  #deliver(envelope: Envelope): Step[] {
    const before = this.#state;
    const { state, steps, snapshots } = step(before, envelope);
    if (steps.length === 0) return steps;
    const effects = steps.flatMap((taken) => taken.effects);
    try {
      const sync = steps.some((taken, index) => needsSync(taken, snapshots[index] as AnyMachineSnapshot));
      this.#journal.append(steps, { sync, before });
    } catch (cause) {
      // Anything else goes ahead unrecorded, because Stop must work on a full disk.
      if (effects.some(({ type }) => GRANTING.has(type))) throw new JournalError(cause);
      logFailure('write a record to the journal')(cause);
    }
    this.#state = state;
    for (const [index, taken] of steps.entries())
      this.#unannounced.push([taken, snapshots[index] as AnyMachineSnapshot]);
    this.#announce();
    return steps;
  }

  /** A performer may send an event. Its steps wait their turn, so that effects keep the journal's order. */
  #announce(): void {
    if (this.#announcing) return;
    this.#announcing = true;
    const faults: unknown[] = [];
    // One effect that fails must not hold back the rest: the next may be the one that lets go of a tab.
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (fault) {
        faults.push(fault);
      }
    };
    for (let next = this.#unannounced.shift(); next; next = this.#unannounced.shift()) {
      const [taken, snapshot] = next;
      this.#keepTime(taken, snapshot);
      for (const effect of taken.effects) attempt(() => this.#perform(effect, taken, snapshot));
      for (const listener of [...this.#listeners]) attempt(() => listener(taken, snapshot));
    }
    this.#announcing = false;
    if (faults.length > 0) throw faults[0];
  }

  #perform({ type, params }: Effect, taken: Step, snapshot: AnyMachineSnapshot): void {
    if (OWN_EFFECTS.some((own) => own === type)) return;
    const result = this.#performers?.[type as keyof Performers](params as never, taken, snapshot);
    if (result instanceof Promise) result.catch((error) => console.error(`The effect ${type} failed:`, error));
  }

  #keepTime({ actor, effects }: Step, { status }: AnyMachineSnapshot): void {
    for (const { type, params } of effects) {
      if (type !== 'startTimer' && type !== 'cancelTimer') continue;
      const timers = this.#timers.get(actor) ?? new Map<string, NodeJS.Timeout>();
      this.#timers.set(actor, timers);
      clearTimeout(timers.get(params.id));
      if (type === 'cancelTimer') continue;
      const fire = (): unknown => this.#deliver({ actor, source: 'timer', event: params.event });
      timers.set(params.id, setTimeout(fire, params.delay).unref());
    }
    if (status !== 'active') this.#cancelTimers(actor);
  }

  #cancelTimers(actor: string): void {
    for (const timer of this.#timers.get(actor)?.values() ?? []) clearTimeout(timer);
    this.#timers.delete(actor);
  }
}
