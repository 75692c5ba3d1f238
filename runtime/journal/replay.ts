import type { AnyMachineSnapshot } from 'xstate';
import { deliver, type Envelope, type Step } from '../../machines/step.ts';
import { VERSION } from '../protocol/version.ts';
import { stateName } from './actors.ts';
import { restore } from './checkpoint.ts';
import { drawCharts } from './drawing.ts';
import type { Checkpoint, Entry, Header, JournalRecord, RecordedStep } from './format.ts';
import { isObject } from './format.ts';
import { Invariants } from './invariants.ts';

/** Counts are exact; only this many findings of each kind are spelled out, so that memory stays bounded. */
const LISTED = 20;

export interface Finding {
  /** `damage` to the chain and a `difference` from today's charts are both divergences. */
  kind: 'damage' | 'difference' | 'violation' | 'note';
  seq: number;
  message: string;
}

export interface ReplayReport {
  events: number;
  divergences: number;
  violations: number;
  findings: Finding[];
}

/** Steps the recorded events through today's charts, performs no effect, and compares each step with its record. */
export function replay(entries: Iterable<Entry>): ReplayReport {
  const run = new Replay();
  for (const entry of entries) {
    if (entry.kind === 'record') run.record(entry.record);
    else if (entry.kind === 'header') run.header(entry.header);
    else run.find(entry.notice.damage ? 'damage' : 'note', entry.notice.seq, entry.notice.message);
  }
  return run.report;
}

class Replay {
  readonly report: ReplayReport = { events: 0, divergences: 0, violations: 0, findings: [] };
  readonly #charts = drawCharts();
  readonly #listed = { damage: 0, difference: 0, violation: 0, note: 0 };
  readonly #invariants = new Invariants(({ rule, seq, actor, message }) =>
    this.find('violation', seq, `${actor}: ${message} (${rule}).`),
  );
  #actors: Record<string, AnyMachineSnapshot> = {};
  #header: Header | undefined;
  #damaged = false;
  #fromOtherCharts = false;

  find(kind: Finding['kind'], seq: number, message: string): void {
    if (kind === 'damage') this.#damaged = true;
    if (kind === 'violation') this.report.violations++;
    else if (kind !== 'note') this.report.divergences++;
    if (this.#listed[kind]++ < LISTED) this.report.findings.push({ kind, seq, message });
  }

  header(header: Header): void {
    const { seq, version, charts, checkpoint, gap } = header;
    const sameCharts = this.#header && !firstDifference(this.#header.charts, charts);
    if (!sameCharts && firstDifference(charts, this.#charts))
      this.find('note', seq, `Written by Reins ${version}, whose charts differ from those of this one (${VERSION}).`);
    if (sameCharts && !gap && !this.#damaged) {
      const [actor] = firstDifference(valuesOf(checkpoint), valuesOf(this.#invariants.actors.checkpoint()))?.path ?? [];
      if (actor)
        this.find('difference', seq, `The checkpoint does not have ${actor} as the records before it left it.`);
    }
    this.#header = header;
    this.#damaged = false;
    this.#invariants.reset(header);
    this.#fromOtherCharts = firstDifference(charts, this.#charts) !== undefined;
    this.#actors = restore(checkpoint).state.actors;
  }

  record(record: JournalRecord): void {
    this.report.events += record.steps.length;
    this.#invariants.check(record);
    const differs = this.#compare(record);
    if (!differs) return;
    this.find('difference', record.seq + differs.index, differs.message);
    // Going on from what was recorded keeps one difference from causing all the rest.
    this.#actors = restore(this.#invariants.actors.checkpoint()).state.actors;
  }

  #compare({ steps: recorded }: JournalRecord): { index: number; message: string } | undefined {
    const { actor, source, event } = recorded[0] as RecordedStep;
    // Whether a tab was taken is worked out again, unless the conversation that held it was left out of the file.
    const whole = this.#header?.incident?.conversation === undefined;
    const sent = whole && event.taken === true ? { ...event, taken: false } : event;
    let replayed: Step[];
    try {
      replayed = deliver(this.#actors, { actor, source, event: sent } as Envelope).steps;
    } catch (error) {
      return { index: 0, message: `${actor} took ${event.type}, on which today's charts fail: ${error}` };
    }
    if (this.#fromOtherCharts)
      replayed = replayed.map((step, index) =>
        withoutNewEffects(withoutNewFields(step, recorded[index]), recorded[index]),
      );
    const index = Number(firstDifference(recorded, replayed)?.path[0]);
    return Number.isNaN(index) ? undefined : { index, message: describe(recorded[index], replayed[index]) };
  }
}

/** A context field that a chart has gained since the journal was written starts from its initial value there. */
function withoutNewFields(replayed: Step, recorded: RecordedStep | undefined): Step {
  if (replayed.from !== null || !replayed.changes) return replayed;
  const known = Object.entries(replayed.changes).filter(([field]) => field in (recorded?.changes ?? {}));
  return { ...replayed, changes: known.length > 0 ? Object.fromEntries(known) : undefined };
}

/** The first release did these things too, but outside its charts, so its records do not list them. */
const LATER_EFFECTS = new Set(['endCaptures', 'saveStop', 'forgetScope', 'suspend']);

function withoutNewEffects(replayed: Step, recorded: RecordedStep | undefined): Step {
  const wasRecorded = (type: string): boolean => recorded?.effects.some((effect) => effect.type === type) ?? false;
  return { ...replayed, effects: replayed.effects.filter(({ type }) => !LATER_EFFECTS.has(type) || wasRecorded(type)) };
}

function describe(recorded: RecordedStep | undefined, replayed: Step | undefined): string {
  if (!recorded)
    return `Today's charts also take ${replayed?.event.type} to ${replayed?.actor}, which was not recorded.`;
  const took = `${recorded.actor} took ${recorded.event.type}`;
  if (!replayed) return `${took}, which today's charts ignore there.`;
  if (recorded.actor === replayed.actor && firstDifference(recorded.to, replayed.to))
    return `${took} and became ${stateName(recorded.to)}; in today's charts it becomes ${stateName(replayed.to)}.`;
  const { path, recorded: then, replayed: now } = firstDifference(recorded, replayed) ?? { path: [] };
  return `${took} with ${path.join('.')} = ${shown(then)}; today's charts give ${shown(now)}.`;
}

const shown = (value: unknown): string => JSON.stringify(value)?.slice(0, 200) ?? 'nothing';

const valuesOf = (checkpoint: Checkpoint): Record<string, unknown> =>
  Object.fromEntries(Object.entries(checkpoint).map(([actor, { value }]) => [actor, value]));

interface Difference {
  path: string[];
  recorded: unknown;
  replayed: unknown;
}

/** The first place where two values differ as JSON, in which key order and undefined fields count for nothing. */
function firstDifference(recorded: unknown, replayed: unknown): Difference | undefined {
  if (recorded === replayed) return undefined;
  if (!isObject(recorded) || !isObject(replayed)) return { path: [], recorded, replayed };
  // Most of a record is short lists, and `for … in` is slow on those.
  if (Array.isArray(recorded) && Array.isArray(replayed)) {
    for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
      const inner = firstDifference(recorded[index], replayed[index]);
      if (inner) return { ...inner, path: [String(index), ...inner.path] };
    }
    return undefined;
  }
  for (const key in recorded) {
    const inner = firstDifference(recorded[key], replayed[key]);
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  for (const key in replayed)
    if (replayed[key] !== undefined && !(key in recorded))
      return { path: [key], recorded: undefined, replayed: replayed[key] };
  return undefined;
}
