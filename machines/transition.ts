import { type AnyActorScope, type AnyMachineSnapshot, type AnyStateMachine, createEmptyActor } from 'xstate';
import type { Message } from './effects.ts';

interface Action {
  type: string;
  params: unknown;
}

const self = createEmptyActor();
const ignore = (): void => {};

/**
 * XState's `transition()` and `initialTransition()`, less the throwaway actor that they build for each call, which
 * costs twice the transition itself. The charts neither spawn nor invoke, so one idle actor serves every call.
 */
export function pureTransition(
  machine: AnyStateMachine,
  previous: AnyMachineSnapshot | undefined,
  event: Message,
): [AnyMachineSnapshot, Action[]] {
  const actions: Action[] = [];
  const scope: AnyActorScope = {
    self,
    system: self.system,
    id: '',
    sessionId: '',
    defer: ignore,
    emit: ignore,
    logger: ignore,
    stopChild: ignore,
    actionExecutor: (action) => actions.push(action),
  };
  const snapshot = previous
    ? machine.transition(previous, event, scope)
    : machine.getInitialSnapshot(scope, event.input);
  return [snapshot, actions];
}
