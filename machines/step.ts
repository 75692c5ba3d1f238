import { freeze } from 'immer';
import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from 'xstate';
import { chartOf, charts } from './charts.ts';
import type { Effect, Message } from './effects.ts';
import { pureTransition } from './transition.ts';

export type Source = 'extension' | 'host' | 'adapter' | 'timer' | 'runtime';

/** Starts the actor that it is sent to. Its `input` is the chart's input. */
export const SPAWNED = 'actor.spawned';

export interface Envelope {
  actor: string;
  source: Source;
  event: Message;
}

/** One actor taking one event. */
export interface Step extends Envelope {
  /** The conversation and the tab that the actor belongs to. */
  scope: string;
  tab?: string;
  from: StateValue | null;
  to: StateValue;
  effects: Effect[];
  /** The context's new values; for a new actor, those that its input did not give. A reader then needs no chart. */
  changes?: Record<string, unknown>;
  /** The actor has finished. */
  done?: true;
}

/** Live actors only: one that has finished is dropped, and so is whatever is sent to it. */
export interface SystemState {
  readonly actors: Readonly<Record<string, AnyMachineSnapshot>>;
}

export const emptyState: SystemState = { actors: {} };

export interface Stepped {
  state: SystemState;
  /** The event's own step, then those that it caused. Empty when the event changed nothing. */
  steps: Step[];
  /** Each step's snapshot, by index. The last look at an actor that finished. */
  snapshots: AnyMachineSnapshot[];
}

/** Delivers one event and all that it causes. Pure, so the new state can be dropped if its record cannot be written. */
export function step(before: SystemState, first: Envelope): Stepped {
  const actors = { ...before.actors };
  // Frozen, so that an `assign` that mutates throws where it would otherwise rewrite history.
  return { ...deliver(actors, first), state: freeze({ actors }, true) };
}

/** `step`, in place. Replay is this function over the journal: it never needs an earlier state back. */
export function deliver(actors: Record<string, AnyMachineSnapshot>, first: Envelope): Omit<Stepped, 'state'> {
  const steps: Step[] = [];
  const snapshots: AnyMachineSnapshot[] = [];
  const queue = [first];
  for (const { actor, source, event: sent } of queue) {
    const previous = actors[actor];
    const event =
      sent.type === 'claim.requested' && !sent.taken ? { ...sent, taken: isTaken(actors, actor, sent.tab) } : sent;
    const moved = move(actor, previous, event);
    if (!moved) continue;
    const { snapshot, effects } = moved;
    if (snapshot.status === 'active') actors[actor] = snapshot;
    else delete actors[actor];
    const { scope = actor, tab = event.tab } = snapshot.context;
    const from = previous?.value ?? null;
    const taken: Step = { actor, source, event, scope, from, to: snapshot.value, effects };
    const changes = changesOf(previous?.context ?? event.input, snapshot.context);
    if (tab) taken.tab = tab;
    if (changes) taken.changes = changes;
    if (snapshot.status !== 'active') taken.done = true;
    steps.push(taken);
    snapshots.push(snapshot);
    for (const effect of effects) queue.push(...messagesOf(effect));
  }
  return { steps, snapshots };
}

function move(
  actor: string,
  previous: AnyMachineSnapshot | undefined,
  event: Message,
): { snapshot: AnyMachineSnapshot; effects: Effect[] } | undefined {
  const spawning = event.type === SPAWNED;
  if (spawning === (previous !== undefined)) return undefined;
  const machine: AnyStateMachine = charts[chartOf(actor)].machine;
  const [snapshot, actions] = pureTransition(machine, previous, event);
  if (snapshot === previous && actions.length === 0) return undefined;
  return { snapshot, effects: actions.map(effectOf).filter(hasAddressee) };
}

function changesOf(before: Record<string, unknown>, after: Record<string, unknown>): Step['changes'] {
  let changes: Step['changes'];
  for (const key in after) {
    if (before[key] === after[key] || JSON.stringify(before[key]) === JSON.stringify(after[key])) continue;
    changes ??= {};
    changes[key] = after[key];
  }
  return changes;
}

/** Turns XState's action into plain data. */
function effectOf({ type, params }: { type: string; params: unknown }): Effect {
  if (type === 'xstate.raise') {
    const { id, delay, event } = params as { id: string; delay: number; event: Message };
    return { type: 'startTimer', params: { id, delay, event } };
  }
  if (type === 'xstate.cancel') return { type: 'cancelTimer', params: { id: (params as { sendId: string }).sendId } };
  return (params === undefined ? { type } : { type, params }) as Effect;
}

function hasAddressee({ type, params }: Effect): boolean {
  if (type === 'tell') return params.to.length > 0;
  return type !== 'closeTabs' || params.tabs.length > 0;
}

function messagesOf({ type, params }: Effect): Envelope[] {
  if (type === 'tell') return params.to.map((actor) => ({ actor, source: 'runtime', event: params.event }));
  if (type === 'spawn')
    return [{ actor: params.actor, source: 'runtime', event: { type: SPAWNED, input: params.input } }];
  return [];
}

/** The one fact that no single actor knows. */
function isTaken(actors: SystemState['actors'], claimant: string, tab: unknown): boolean {
  return Object.entries(actors).some(([actor, { context }]) =>
    chartOf(actor) === 'scope'
      ? actor !== claimant && [...context.opened, ...context.ownTabs].includes(tab)
      : chartOf(actor) === 'lease' && context.tab === tab,
  );
}
