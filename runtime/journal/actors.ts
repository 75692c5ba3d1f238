import type { StateValue } from 'xstate';
import type { ActorState, Checkpoint, RecordedStep } from './format.ts';

/** The live actors, worked out from what the records say happened. It runs no chart, so it reads any version. */
export class Actors {
  #live = new Map<string, ActorState>();

  reset(checkpoint: Checkpoint): void {
    this.#live = new Map(Object.entries(checkpoint));
  }

  get(actor: string): ActorState | undefined {
    return this.#live.get(actor);
  }

  /** Returns the actor's state after the step, even if that was its last. */
  apply(step: RecordedStep): ActorState {
    const state = advance(this.#live.get(step.actor), step);
    if (step.done) this.#live.delete(step.actor);
    else this.#live.set(step.actor, state);
    return state;
  }

  checkpoint(): Checkpoint {
    return Object.fromEntries(this.#live);
  }
}

export function advance(before: ActorState | undefined, { from, to, event, changes }: RecordedStep): ActorState {
  const context = ((from === null ? event.input : before?.context) ?? {}) as ActorState['context'];
  return { value: to, context: changes ? { ...context, ...changes } : context };
}

/** The chart's name in an address, whether or not this version has that chart. */
export const kindOf = (actor: string): string => actor.slice(0, actor.indexOf(':'));

/** The paths of the innermost active states, as in `live.turn.open`. */
export function leavesOf(value: StateValue | null | undefined): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [String(value)];
  return Object.entries(value).flatMap(([key, inner]) => {
    const leaves = leavesOf(inner);
    return leaves.length === 0 ? [key] : leaves.map((leaf) => `${key}.${leaf}`);
  });
}

/** `held → interrupted`, leaving out the regions that stayed as they were. Empty when all did. */
export function moveName(from: StateValue | null, to: StateValue): string {
  const before = leavesOf(from);
  const after = leavesOf(to);
  const only = (own: string[], other: string[]): string =>
    own
      .filter((leaf) => !other.includes(leaf))
      .map(stateName)
      .join(', ');
  return only(after, before) && `${only(before, after)} → ${only(after, before)}`.trim();
}

/** A state in a word or three, as in `visible, open, allowed`. */
export const stateName = (value: StateValue | null | undefined): string =>
  leavesOf(value)
    .map((leaf) => leaf.slice(leaf.lastIndexOf('.') + 1))
    .join(', ');
