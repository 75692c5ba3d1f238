import { kindOf, leavesOf } from '../journal/actors.ts';
import type { Recovery } from '../journal/open.ts';
import type { Stops } from '../journal/stops.ts';
import { type ActorSystem, newAddress } from './actor-system.ts';
import type { Scopes } from './scopes.ts';

/** Tells the actors that came back from the journal of the restart. Doubt lifts no Stop, and keeps no grant. */
export function resumeActors(system: ActorSystem, scopes: Scopes, stops: Stops, recovery: Recovery): void {
  copyStops(stops, recovery);
  doubtUnrecordedSteps(system);
  for (const chart of ['question', 'lease', 'run', 'scope', 'grant'] as const)
    for (const [actor] of system.all(chart)) system.send(actor, { type: 'broker.restarted' }, 'runtime');
  if (recovery.condition !== 'whole')
    for (const [grant] of system.all('grant')) system.send(grant, { type: 'journal.damaged' }, 'runtime');
  for (const [scope] of system.all('scope')) {
    scopes.restoreStop(scope);
    if (scopes.isStopped(scopes.rootOf(scope))) scopes.stop([scope], 'parent', 'host');
  }
}

/** Only a batch's first record is sure to be on the disk, so any of its steps may have run. */
function doubtUnrecordedSteps(system: ActorSystem): void {
  for (const [lease, { context }] of system.all('lease')) {
    for (const [batchStep, kind] of (context.batch ?? []).entries()) {
      if (batchStep < (context.batchBegun ?? 0)) continue;
      const step = { action: newAddress('action'), kind, page: context.page, batchStep };
      system.send(lease, { type: 'action.unrecorded', ...step }, 'runtime');
    }
  }
}

/** Where there were no files yet, the journal is the only record of a Stop, and a damaged line may have been one. */
function copyStops(stops: Stops, { lastKnown, condition }: Recovery): void {
  for (const [actor, { value, context }] of Object.entries(lastKnown)) {
    if (kindOf(actor) !== 'scope' || context.parent) continue;
    const inDoubt = stops.isNew && condition === 'damaged';
    if (inDoubt || leavesOf(value).includes('live.control.stopped'))
      stops.write(actor, { stopped: true, takenTabs: [] });
  }
}
