import type { ActorSystem } from '../../actors/actor-system.ts';
import type { Pauses } from '../../actors/pauses.ts';
import type { Scopes } from '../../actors/scopes.ts';
import type { Policy } from '../../policy/policy.ts';
import type { ManagedProcess } from '../managed/process.ts';
import type { Leases } from '../shared/leases.ts';

/** What the live view watches and steers. */
export interface ViewParts {
  system: ActorSystem;
  scopes: Scopes;
  pauses: Pauses;
  leases: Leases;
  managed: ManagedProcess;
  policy: Policy;
}
