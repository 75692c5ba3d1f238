import { Actors, kindOf } from './actors.ts';
import { type Entry, eventsOf, type JournalEvent } from './format.ts';
import { type Filter, OUTCOMES, Selection } from './selection.ts';

export interface Spread {
  count: number;
  p50: number | null;
  p95: number | null;
  max: number | null;
}

export interface Rate {
  count: number;
  of: number;
  rate: number | null;
}

/** The release gates, measured on real use. */
export interface Stats {
  events: number;
  outcomes: Record<string, number>;
  /** From the request to the outcome, less the wait for approval, over actions that the page answered. */
  actionLatencyMs: Spread;
  observationBytes: Spread;
  staleTarget: Rate;
  verified: Rate;
  /** Of all dispatches, the repeats: ordered by a chart, or reported by the extension. */
  duplicate: Rate;
  interruptionLatencyMs: Spread;
  /** Of the leases that the agent had when its conversation was hidden, those revoked in the same record. */
  switchRevocation: Rate;
  /** Of the tabs that an agent opened in turns that are over, those kept, or that the browser closed. */
  tabCleanup: Rate;
}

export function measure(entries: Iterable<Entry>, filter: Filter): Stats {
  const selection = new Selection(filter);
  const tally = new Tally();
  for (const entry of entries) {
    if (entry.kind === 'header') {
      selection.noteHeader(entry.header);
      tally.actors.reset(entry.header.checkpoint);
    } else if (entry.kind === 'record') {
      const events = eventsOf(entry.record);
      for (const event of events) {
        if (selection.has(event)) tally.count(event, events);
        tally.actors.apply(event);
      }
    }
  }
  selection.requireConversation();
  return tally.stats();
}

class Tally {
  readonly actors = new Actors();
  readonly #outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0]));
  readonly #working = new Map<string, { lastAt: number; ms: number }>();
  readonly #dispatched = new Set<string>();
  readonly #opened = new Map<string, Set<unknown>>();
  /** Tabs that a browser was told to close, which count as tidied unless it fails to. */
  readonly #closing = new Set<unknown>();
  readonly #latencies: number[] = [];
  readonly #bytes: number[] = [];
  readonly #interruptions: number[] = [];
  readonly #sums = {
    events: 0,
    stale: 0,
    dispatches: 0,
    resent: 0,
    hiddenHeld: 0,
    hiddenRevoked: 0,
    tidied: 0,
    leaked: 0,
  };

  /** `record` is the steps that were written with this one. */
  count(step: JournalEvent, record: JournalEvent[]): void {
    const { actor, type, event } = step;
    this.#sums.events++;
    if (type === 'page.read' && typeof event.bytes === 'number') this.#bytes.push(event.bytes);
    if (type === 'human.input' && typeof event.latencyMs === 'number') this.#interruptions.push(event.latencyMs);
    if (kindOf(actor) === 'action') this.#countAction(step);
    if (kindOf(actor) !== 'scope') return;
    this.#countTabs(step);
    if (type === 'scope.hidden') this.#countSwitch(actor, record);
  }

  #countAction({ actor, at, event, from, to, effects, done }: JournalEvent): void {
    if (from === null) this.#working.set(actor, { lastAt: at, ms: 0 });
    const working = this.#working.get(actor);
    if (working && from !== 'approving') working.ms += at - working.lastAt;
    if (working) working.lastAt = at;
    if (effects.some(({ type }) => type === 'dispatch')) {
      this.#sums.dispatches++;
      this.#dispatched.add(actor);
    }
    if (event.type === 'input.sent' && from === 'verifying') this.#sums.resent++;
    if (!done) return;
    this.#outcomes[String(to)] = (this.#outcomes[String(to)] ?? 0) + 1;
    if (event.code === 'STALE_REF') this.#sums.stale++;
    if (working && to !== 'refused' && to !== 'uncertain') this.#latencies.push(working.ms);
    this.#working.delete(actor);
  }

  #countSwitch(scope: string, record: JournalEvent[]): void {
    for (const [lease, { value, context }] of Object.entries(this.actors.checkpoint())) {
      // A lease that waits for the person gives the agent nothing, and is meant to outlast the switch.
      if (kindOf(lease) !== 'lease' || context.scope !== scope || value === 'interrupted' || value === 'handedOff')
        continue;
      // In its own browser the agent may work unseen.
      if (context.own) continue;
      this.#sums.hiddenHeld++;
      if (record.some(({ actor, done }) => actor === lease && done)) this.#sums.hiddenRevoked++;
    }
  }

  #countTabs({ actor, type, event, effects, done }: JournalEvent): void {
    const opened = this.#opened.get(actor) ?? new Set();
    if (type === 'tab.opened') opened.add(event.tab);
    const closed = effects.flatMap((effect) => (effect.type === 'closeTabs' ? effect.params?.tabs : []));
    const kept = ['tab.kept', 'tab.yielded', 'tab.gone'].includes(type) ? [event.tab] : [];
    for (const tab of closed) if (opened.has(tab)) this.#closing.add(tab);
    if (type === 'tab.leftOpen' && this.#closing.delete(event.tab)) {
      this.#sums.tidied--;
      this.#sums.leaked++;
    }
    for (const tab of [...closed, ...kept]) if (opened.delete(tab)) this.#sums.tidied++;
    if (done || type === 'turn.ended') {
      this.#sums.leaked += opened.size;
      opened.clear();
    }
    if (opened.size > 0) this.#opened.set(actor, opened);
    else this.#opened.delete(actor);
  }

  stats(): Stats {
    const { events, stale, dispatches, resent, hiddenHeld, hiddenRevoked, tidied, leaked } = this.#sums;
    const settled = Object.values(this.#outcomes).reduce((sum, count) => sum + count, 0);
    return {
      events,
      outcomes: this.#outcomes,
      actionLatencyMs: spread(this.#latencies),
      observationBytes: spread(this.#bytes),
      staleTarget: rate(stale, settled),
      verified: rate(this.#outcomes.verified ?? 0, settled),
      duplicate: rate(dispatches + resent - this.#dispatched.size, dispatches + resent),
      interruptionLatencyMs: spread(this.#interruptions),
      switchRevocation: rate(hiddenRevoked, hiddenHeld),
      tabCleanup: rate(tidied, tidied + leaked),
    };
  }
}

const rate = (count: number, of: number): Rate => ({ count, of, rate: of === 0 ? null : count / of });

function spread(values: number[]): Spread {
  const sorted = Float64Array.from(values).sort();
  const rank = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
  return { count: sorted.length, p50: rank(0.5), p95: rank(0.95), max: rank(1) };
}
