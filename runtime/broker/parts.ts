import { join } from 'node:path';
import { ActorSystem } from '../actors/actor-system.ts';
import { Numbering } from '../actors/numbering.ts';
import { Pauses } from '../actors/pauses.ts';
import { Scopes } from '../actors/scopes.ts';
import { Browsers } from '../browsers/browsers.ts';
import { Views } from '../browsers/live-view/views.ts';
import type { Launcher } from '../browsers/managed/launch.ts';
import { ManagedBrowser } from '../browsers/managed/managed-browser.ts';
import { ManagedProcess } from '../browsers/managed/process.ts';
import { PersonBrowser } from '../browsers/person/person-browser.ts';
import { Actions } from '../browsers/shared/actions.ts';
import { Claims } from '../browsers/shared/claims.ts';
import { Leases } from '../browsers/shared/leases.ts';
import { openJournal } from '../journal/open.ts';
import { Stops } from '../journal/stops.ts';
import { Grants } from '../policy/grants.ts';
import { type Overrides, Policy } from '../policy/policy.ts';
import { Questions } from '../policy/questions.ts';
import { RoutineStore } from '../policy/routines/store.ts';
import { Secrets } from '../policy/secrets/secrets.ts';
import { Vault } from '../policy/vault.ts';
import { Router } from '../tools/devtools/router.ts';
import { Runs } from '../tools/routine/runs.ts';
import { Companions } from './companions.ts';
import { Popups } from './popups.ts';

export interface BrokerOptions {
  home: string;
  /** Started by a client rather than by `reins broker`. */
  automatic: boolean;
  overrides: Overrides;
  launcher: Launcher;
  /** The directory of the live view's built page. */
  viewAssets: string;
  onShutdown(): void;
}

/** The parts of a running broker. Only this folder sees them all. */
export type Parts = ReturnType<typeof buildParts>;

/** Builds each layer from those before it, and gives each part only what it uses. */
export function buildParts(options: BrokerOptions) {
  const { home, overrides, launcher, viewAssets } = options;
  const policy = new Policy(home, overrides);
  const { journal, ...recovery } = openJournal(join(home, 'journal'));
  const vault = new Vault(home);
  const routines = new RoutineStore(home);
  const stops = new Stops(home);

  const system = new ActorSystem(journal, recovery.recovered);
  const numbering = new Numbering(home);
  const scopes = new Scopes(system, numbering, stops);
  const pauses = new Pauses(system, scopes);
  const grants = new Grants(system);

  const leases = new Leases();
  const person = new PersonBrowser({ home, system, numbering, leases });
  const managed = new ManagedProcess({ home, launcher, system, numbering });
  const views = new Views(viewAssets, { system, scopes, pauses, leases, managed, policy });
  const { profiles } = person;

  return {
    options,
    journal,
    recovery,
    stops,
    system,
    scopes,
    pauses,
    policy,
    grants,
    questions: new Questions(system),
    vault,
    secrets: new Secrets(home, vault),
    routines,
    runs: new Runs(),
    profiles,
    managed,
    views,
    browsers: new Browsers({
      person,
      managed: new ManagedBrowser(managed, { system, scopes, numbering, leases }),
      views,
      numbering,
    }),
    tabs: { numbering, leases, claims: new Claims(system, leases), actions: new Actions(system) },
    providers: new Router(policy),
    popups: new Popups({ system, scopes, pauses, policy, grants, numbering, profiles, leases, routines }),
    companions: new Companions(profiles),
  };
}
