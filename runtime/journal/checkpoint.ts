import { type AnyMachineSnapshot, type AnyStateMachine, initialTransition } from 'xstate';
import { chartOf, charts } from '../../machines/charts.ts';
import type { SystemState } from '../../machines/step.ts';
import type { ActorState, Checkpoint } from './format.ts';

export function checkpointOf({ actors }: SystemState): Checkpoint {
  return Object.fromEntries(Object.entries(actors).map(([actor, { value, context }]) => [actor, { value, context }]));
}

/** Brings a checkpoint's actors back, but for those that today's charts have no state for, and their dependants. */
export function restore(checkpoint: Checkpoint): { state: SystemState; dropped: string[] } {
  const actors: Record<string, AnyMachineSnapshot> = {};
  const dropped: string[] = [];
  // An actor is listed after the one that spawned it.
  for (const [actor, saved] of Object.entries(checkpoint)) {
    const orphan = dropped.some((other) => other === saved.context.scope || other === saved.context.lease);
    const snapshot = orphan ? undefined : resolve(actor, saved);
    if (snapshot?.status === 'active') actors[actor] = snapshot;
    else dropped.push(actor);
  }
  return { state: { actors }, dropped };
}

function resolve(actor: string, { value, context }: ActorState): AnyMachineSnapshot | undefined {
  try {
    const machine: AnyStateMachine = charts[chartOf(actor)].machine;
    // A field that the chart has gained since then starts from its initial value.
    const [fresh] = initialTransition(machine, context);
    return machine.resolveState({ value, context: { ...fresh.context, ...context } });
  } catch {
    return undefined;
  }
}
