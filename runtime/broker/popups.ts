import { isDeepStrictEqual } from 'node:util';
import { chartOf } from '../../machines/charts.ts';
import type { ActorSystem, Address, Snapshot } from '../actors/actor-system.ts';
import type { Numbering } from '../actors/numbering.ts';
import type { Pauses } from '../actors/pauses.ts';
import type { Scopes } from '../actors/scopes.ts';
import type { Profiles } from '../browsers/person/profiles.ts';
import type { Connection } from '../browsers/shared/browser.ts';
import type { Leases } from '../browsers/shared/leases.ts';
import type { Handlers } from '../common/peer.ts';
import { isListed, siteCovers } from '../common/wildcards.ts';
import type { Grants } from '../policy/grants.ts';
import type { Policy } from '../policy/policy.ts';
import type { RoutineStore } from '../policy/routines/store.ts';
import type { Overview, personBrokerForWorker, RecentStep } from '../protocol/person-link.ts';
import { PopupRoutines } from './popup-routines.ts';

interface Parts {
  system: ActorSystem;
  scopes: Scopes;
  pauses: Pauses;
  policy: Policy;
  grants: Grants;
  numbering: Numbering;
  profiles: Profiles;
  leases: Leases;
  routines: RoutineStore;
}

const STEP_MS = 300;

/** The broker's side of the popup: keeps each browser told of what the person should see, and takes their orders. */
export class Popups {
  readonly #parts: Parts;
  readonly #told = new WeakMap<Connection, Overview>();
  readonly #routines: PopupRoutines;
  #progressDue: NodeJS.Timeout | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#routines = new PopupRoutines(parts.routines, parts.system);
    parts.routines.events.on('changed', () => this.#publishAfresh());
    parts.profiles.events.on('arrived', () => this.#publishAfresh());
    parts.policy.events.on('changed', () => this.publish());
    parts.system.subscribe(({ actor }, snapshot) => {
      if (chartOf(actor) === 'scope') this.publish();
      if (chartOf(actor) === 'run') this.#publishProgress();
      if (chartOf(actor) === 'action' && snapshot.status === 'done') this.#report(snapshot as Snapshot<'action'>);
    });
  }

  /** Sends what has changed. */
  publish(): void {
    const { system, policy, grants, numbering, profiles } = this.#parts;
    const live = system.all('scope');
    const opened = live.flatMap(([, { context }]) => context.opened.flatMap((tab) => numbering.placeOf(tab) ?? []));
    const { chosen } = policy;
    const sites = new Map<string, Overview['grants'][number]>();
    for (const { scope, origin, lasts, covers } of grants.all) {
      // Taking this one back would change nothing. The site's own row does that.
      if (covers.includes('steps') && isListed(origin, chosen.alwaysOrigins)) continue;
      const label = this.#labelOf(scope);
      if (lasts === 'conversation') sites.set(`${scope} ${origin}`, { scope, origin, label });
    }
    for (const browser of profiles.all) {
      const agentTabs = opened.filter(({ session }) => session === browser.session).map(({ chromeTab }) => chromeTab);
      const overview = {
        ...chosen,
        pauses: this.#pausesIn(browser),
        agentTabs,
        grants: [...sites.values()],
        routines: this.#routines.all,
      };
      if (isDeepStrictEqual(overview, this.#told.get(browser))) continue;
      this.#told.set(browser, overview);
      browser.peer.notify('person.overview', overview);
    }
  }

  handlersFor(knownTab: (chromeTab: number) => string | undefined): Handlers<typeof personBrokerForWorker> {
    const { system, policy, grants, scopes } = this.#parts;
    const published = (): null => {
      this.publish();
      return null;
    };
    return {
      'person.looked': () => this.#publishAfresh(),
      'person.droppedRoutine': ({ name }) => {
        this.#parts.routines.drop(name);
        return null;
      },
      'person.allowed': ({ scope }) => {
        for (const [member] of scopes.familyOf(scope as Address<'scope'>))
          system.send(member, { type: 'person.allowed' }, 'extension');
        return null;
      },
      'person.allowedSite': ({ site }) => {
        policy.allowAhead(site);
        return null;
      },
      'person.removedSite': ({ origin }) => {
        policy.remove(origin);
        grants.withdraw((grant) => siteCovers(origin, grant.origin));
        return published();
      },
      'person.withdrewGrant': ({ scope, origin }) => {
        grants.withdraw((grant) => grant.scope === scope && grant.origin === origin);
        return null;
      },
      'person.restricted': () => {
        policy.restrict();
        return published();
      },
      'person.touched': ({ chromeTab }) => {
        const tab = knownTab(chromeTab);
        for (const [scope, { context }] of system.all('scope')) {
          if (!tab || !context.opened.includes(tab)) continue;
          system.send(scope, { type: 'tab.kept', tab }, 'extension');
          // It is theirs now, so working in it again takes their consent.
          scopes.get(scope)?.openedTabs.delete(tab);
        }
      },
    };
  }

  #publishAfresh(): void {
    this.#routines.refresh();
    this.publish();
  }

  /** A few times a second, however fast the steps are. */
  #publishProgress(): void {
    this.#progressDue ??= setTimeout(() => {
      this.#progressDue = undefined;
      this.publish();
    }, STEP_MS).unref();
  }

  #labelOf(scope: string): string {
    const { system, scopes } = this.#parts;
    return scopes.get(scope)?.label ?? system.get(scope as Address<'scope'>)?.context.label ?? '';
  }

  #pausesIn({ session }: Connection): Overview['pauses'] {
    const { pauses, numbering } = this.#parts;
    return pauses.conversations.map(({ scope, why, tabs }) => {
      const places = tabs.flatMap((tab) => numbering.placeOf(tab) ?? []).filter((place) => place.session === session);
      return { scope, why, label: this.#labelOf(scope), chromeTabs: places.map(({ chromeTab }) => chromeTab) };
    });
  }

  #connectionOf(tab: string): Connection | undefined {
    const { leases, numbering, profiles } = this.#parts;
    const session = numbering.placeOf(tab)?.session;
    return leases.onTab(tab)?.connection ?? profiles.all.findLast((connection) => connection.session === session);
  }

  #report({ value, context: { scope, tab, kind, target, page } }: Snapshot<'action'>): void {
    const { leases } = this.#parts;
    const connection = this.#connectionOf(tab);
    const label = this.#labelOf(scope);
    const arrivedAt = kind === 'navigate' && value === 'verified' && URL.parse(leases.onTab(tab)?.url ?? '')?.host;
    const step = {
      at: Date.now(),
      label,
      kind,
      target: arrivedAt || (target?.name ?? ''),
      page,
      outcome: value as RecentStep['outcome'],
    };
    // A moment later, so that it is not in the way of the step's own answer.
    setTimeout(() => connection?.peer.notify('person.step', step), STEP_MS).unref();
  }
}
