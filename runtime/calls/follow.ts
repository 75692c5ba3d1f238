import type { ChartName } from '../../machines/charts.ts';
import type { Effect } from '../../machines/effects.ts';
import type { ActorSystem, Address, Snapshot } from '../system/actor-system.ts';

interface Following<Chart extends ChartName> {
  /** Sends the event that sets the actor going. */
  start?(): void;
  perform?(effect: Effect): void;
  until(snapshot: Snapshot<Chart>): boolean;
  /** Gives up, with no snapshot. */
  signal?: AbortSignal;
}

/** Performs one actor's effects until it gets somewhere. Gives nothing when the actor does not exist. */
export function follow<Chart extends ChartName>(
  system: ActorSystem,
  actor: Address<Chart>,
  { start, perform, until, signal }: Following<Chart>,
): Promise<Snapshot<Chart> | undefined> {
  return new Promise((resolve) => {
    const finish = (snapshot?: Snapshot<Chart>): void => {
      unsubscribe();
      signal?.removeEventListener('abort', giveUp);
      resolve(snapshot);
    };
    const giveUp = (): void => finish();
    const unsubscribe = system.subscribe((step, snapshot) => {
      if (step.actor !== actor) return;
      for (const effect of step.effects) perform?.(effect);
      if (snapshot.status !== 'active' || until(snapshot as Snapshot<Chart>)) finish(snapshot as Snapshot<Chart>);
    });
    signal?.addEventListener('abort', giveUp);
    start?.();
    if (!system.get(actor) || signal?.aborted) giveUp();
  });
}
