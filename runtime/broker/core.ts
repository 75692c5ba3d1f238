import { join } from 'node:path';
import { Companions } from '../companion/companions.ts';
import { superviseDeveloperTools } from '../developer/supervision.ts';
import { openJournal } from '../journal/open.ts';
import { Stops } from '../journal/stops.ts';
import { OwnBrowser, type OwnHost } from '../own/own-browser.ts';
import { Desk } from '../person/desk.ts';
import { Grants } from '../policy/grants.ts';
import { type Overrides, Policy } from '../policy/policy.ts';
import { Questions } from '../policy/questions.ts';
import { Router } from '../providers/router.ts';
import { ActorSystem, type Address } from '../system/actor-system.ts';
import { Vault } from '../vault/vault.ts';
import { Views } from '../view/views.ts';
import { Browsers } from './browsers.ts';
import { Numbering } from './numbering.ts';
import { resumeActors } from './restart.ts';
import { Scopes } from './scopes.ts';
import { TabCloser } from './tab-closer.ts';
import { Tenancies } from './tenancies.ts';

export interface BrokerOptions {
  home: string;
  /** Started by a client rather than by `reins broker`. */
  automatic: boolean;
  overrides: Overrides;
  host: OwnHost;
  onShutdown(): void;
}

/** The parts of a running broker that its connections and calls share. */
export interface Core {
  options: BrokerOptions;
  system: ActorSystem;
  policy: Policy;
  grants: Grants;
  questions: Questions;
  numbering: Numbering;
  browsers: Browsers;
  scopes: Scopes;
  tenancies: Tenancies;
  tabCloser: TabCloser;
  desk: Desk;
  own: OwnBrowser;
  views: Views;
  vault: Vault;
  router: Router;
  companions: Companions;
  close(): void;
}

export function startCore(options: BrokerOptions): Core {
  const policy = new Policy(options.home, options.overrides);
  const { journal, ...recovery } = openJournal(join(options.home, 'journal'));
  const system = new ActorSystem(journal, recovery.recovered);
  const stops = new Stops(options.home);
  const grants = new Grants(system);
  const questions = new Questions(system);
  const numbering = new Numbering(options.home);
  const browsers = new Browsers();
  const scopes = new Scopes(system, numbering, stops);
  const tenancies = new Tenancies(system);
  const core: Core = {
    options,
    system,
    policy,
    grants,
    questions,
    numbering,
    browsers,
    scopes,
    desk: new Desk({ system, policy, grants, numbering, browsers, scopes, tenancies }),
    tenancies,
    tabCloser: new TabCloser(system, browsers, numbering),
    own: new OwnBrowser({ home: options.home, host: options.host, system, browsers, numbering }),
    views: new Views(() => core),
    vault: new Vault(options.home),
    companions: new Companions(browsers),
    router: new Router(system),
    close(): void {
      system.close();
      numbering.save();
      journal.close();
    },
  };
  superviseDeveloperTools(core);
  system.subscribe(({ actor, effects }) => {
    for (const { type } of effects)
      if (type === 'askClient' || type === 'askInBrowser') void questions[type](actor as Address<'question'>);
  });
  resumeActors(system, scopes, stops, recovery);
  return core;
}
