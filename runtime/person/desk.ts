import { isDeepStrictEqual } from 'node:util';
import { chartOf } from '../../machines/charts.ts';
import type { Browser } from '../broker/browsers.ts';
import type { Core } from '../broker/core.ts';
import type { Handlers } from '../protocol/peer.ts';
import type { Deed, Overview, personBrokerForWorker } from '../protocol/person-link.ts';
import type { Address, Snapshot } from '../system/actor-system.ts';

type Parts = Pick<Core, 'system' | 'policy' | 'grants' | 'numbering' | 'browsers' | 'scopes' | 'tenancies'>;

const DEED_MS = 300;

/** The broker's side of the popup: keeps each browser told of what the person should see, and takes their orders. */
export class Desk {
  readonly #core: Parts;
  readonly #told = new WeakMap<Browser, Overview>();

  constructor(core: Parts) {
    this.#core = core;
    core.browsers.events.on('arrived', () => this.publish());
    core.system.subscribe(({ actor }, snapshot) => {
      if (chartOf(actor) === 'scope') this.publish();
      if (chartOf(actor) === 'action' && snapshot.status === 'done') this.#report(snapshot as Snapshot<'action'>);
    });
  }

  /** Sends what has changed. A tool call does this first, so a worker knows the mode of every command it gets. */
  publish(): void {
    const { system, policy, grants, numbering, browsers, scopes } = this.#core;
    const live = system.all('scope');
    const stopped = live
      .filter(
        ([scope, snapshot]) => snapshot.matches({ live: { control: 'stopped' } }) && scopes.rootOf(scope) === scope,
      )
      .map(([scope, { context }]) => ({ scope, label: context.label }));
    const opened = live.flatMap(([, { context }]) => context.opened.flatMap((tab) => numbering.placeOf(tab) ?? []));
    const { chosen } = policy;
    const sites = new Map<string, Overview['grants'][number]>();
    for (const { scope, origin, lasts } of grants.all) {
      const label = system.get(scope as Address<'scope'>)?.context.label ?? '';
      if (lasts === 'conversation') sites.set(`${scope} ${origin}`, { scope, origin, label });
    }
    for (const browser of browsers.all) {
      const agentTabs = opened.filter(({ session }) => session === browser.session).map(({ chromeTab }) => chromeTab);
      // Nobody is at the agent's own browser to confirm a change of mode.
      const overview = {
        ...chosen,
        ...(browser.own && { accessMode: null }),
        stopped,
        agentTabs,
        grants: [...sites.values()],
      };
      if (isDeepStrictEqual(overview, this.#told.get(browser))) continue;
      this.#told.set(browser, overview);
      browser.peer.notify('person.overview', overview);
    }
  }

  handlersFor(connected: () => Browser | undefined): Handlers<typeof personBrokerForWorker> {
    const { system, policy, grants, numbering, scopes } = this.#core;
    const published = (): null => {
      this.publish();
      return null;
    };
    return {
      'person.looked': published,
      'person.allowed': ({ scope }) => {
        for (const [member] of scopes.familyOf(scope as Address<'scope'>))
          system.send(member, { type: 'person.allowed' }, 'extension');
        return null;
      },
      'person.removedSite': ({ origin }) => {
        policy.remove(origin);
        grants.withdraw((grant) => grant.origin === origin);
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
        const session = connected()?.session;
        const tab = session !== undefined && numbering.known({ session, chromeTab });
        for (const [scope, { context }] of system.all('scope')) {
          if (!tab || !context.opened.includes(tab)) continue;
          system.send(scope, { type: 'tab.kept', tab }, 'extension');
          // It is theirs now, so working in it again takes their consent.
          scopes.get(scope)?.openedTabs.delete(tab);
        }
      },
    };
  }

  #report({ value, context: { scope, tab, kind, target, page } }: Snapshot<'action'>): void {
    const { numbering, browsers, scopes, tenancies } = this.#core;
    const place = numbering.placeOf(tab);
    const label = scopes.get(scope)?.label ?? '';
    const arrivedAt = kind === 'navigate' && value === 'verified' && URL.parse(tenancies.onTab(tab)?.url ?? '')?.host;
    const deed = {
      at: Date.now(),
      label,
      kind,
      target: arrivedAt || (target?.name ?? ''),
      page,
      outcome: value as Deed['outcome'],
    };
    // A moment later, so that it is not in the way of the step's own answer.
    if (place) setTimeout(() => browsers.bySession(place.session)?.peer.notify('person.deed', deed), DEED_MS).unref();
  }
}
