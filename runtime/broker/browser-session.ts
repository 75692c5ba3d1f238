import { randomUUID } from 'node:crypto';
import type { Address } from '../actors/actor-system.ts';
import type { Connection } from '../browsers/shared/browser.ts';
import type { Lease } from '../browsers/shared/leases.ts';
import { type Handlers, Peer } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import { brokerForWorker, workerForBroker } from '../protocol/browser-link.ts';
import { PROTOCOL, VERSION } from '../protocol/version.ts';
import { companionHandlers } from './companion-handlers.ts';
import type { Parts } from './parts.ts';
import type { Channel, Session } from './session.ts';

/** Turns what one extension reports into events for the charts. */
export function serveBrowser(parts: Parts, channel: Channel): Session {
  const { system, scopes, policy, browsers, profiles, views, popups, companions } = parts;
  const { numbering, leases, claims } = parts.tabs;
  let connection: Connection | undefined;

  /** An extension speaks only for the leases on its own connection. */
  function onLease<Params extends { lease: string }>(handle: (lease: Lease, params: Params) => unknown) {
    return async (params: Params): Promise<null> => {
      const lease = leases.get(params.lease);
      if (lease && lease.connection === connection) await handle(lease, params);
      return null;
    };
  }

  function knownTab(chromeTab: number): string | undefined {
    return connection && numbering.known({ session: connection.session, chromeTab });
  }

  const handlers: Handlers<typeof brokerForWorker> = {
    ...companionHandlers(parts, () => connection),
    ...popups.handlersFor(knownTab),
    'browser.hello': ({ protocol, own: launch, ...facts }) => {
      if (protocol !== PROTOCOL) {
        const fix =
          `The extension (${facts.version}, protocol ${protocol}) does not match Reins ${VERSION} (protocol ${PROTOCOL}). ` +
          'Run `reins setup`, then reload the extension at chrome://extensions.';
        if (launch === undefined) profiles.rejected.set(peer, fix);
        throw new Refusal('VERSION_MISMATCH', fix);
      }
      if (launch === undefined) companions.admit(channel);
      connection ??= browsers.admit({ ...facts, hangUp: () => channel.close(), epoch: randomUUID(), peer }, launch);
      return { epoch: connection.epoch, version: VERSION, accessMode: policy.accessMode };
    },
    'lease.event': onLease(({ address }, { event }) => system.send(address, event, 'extension')),
    'person.stopped': ({ scopes: named, via, everyone }) => {
      scopes.stop(everyone ? [...named, ...scopes.atWork] : named, via, 'extension');
      return null;
    },
    'person.namedProfile': ({ name }) => {
      if (connection) profiles.rename(connection, name);
      return null;
    },
    'person.resumed': onLease(({ scope, address }) =>
      system.send(scope.address, { type: 'person.resumed', lease: address }, 'extension'),
    ),
    'input.sent': ({ action }) => system.send(action as Address<'action'>, { type: 'input.sent' }, 'extension'),
    'tab.changed': onLease((lease, { url, title }) => {
      lease.url = url;
      lease.title = title;
    }),
    'tab.spawned': onLease((opener, { chromeTab, url }) => {
      const tab = numbering.tabAt({ session: opener.connection.session, chromeTab });
      return claims.claimPopup(opener, { tab, chromeTab, url });
    }),
    'tab.closed': ({ chromeTab }) => {
      const tab = knownTab(chromeTab);
      if (!tab) return;
      numbering.forget(tab);
      scopes.forgetTab(tab);
      for (const [scope, { context }] of system.all('scope')) {
        if ([...context.opened, ...context.ownTabs, ...context.yielded].includes(tab))
          system.send(scope, { type: 'tab.gone', tab }, 'extension');
      }
    },
    'view.picture': onLease(({ address }, { picture }) => views.leasedFeed(address)?.picture(picture)),
    'view.pointer': onLease(({ tab }, { x, y }) => views.point(tab, { x, y })),
    'view.surround': onLease(({ address }, { surround }) => views.leasedFeed(address)?.surround(surround)),
    'capture.ended': ({ scope, chromeTab, why }) => {
      const tab = knownTab(chromeTab);
      if (tab) system.send(scope as Address<'scope'>, { type: 'capture.ended', tab, why }, 'extension');
    },
    'download.began': onLease((lease, { url, startedAt }) =>
      lease.scope.downloads.push({ session: lease.connection.session, url, startedAt }),
    ),
  };
  const peer: Connection['peer'] = new Peer({
    write: (frame) => channel.write(frame),
    remote: workerForBroker,
    served: brokerForWorker,
    handlers,
  });

  return {
    receive: (message) => peer.receive(message),
    closed() {
      profiles.rejected.delete(peer);
      companions.forget(channel);
      if (connection) browsers.remove(connection);
      for (const { address } of leases.all.filter((lease) => lease.connection === connection))
        system.send(address, { type: 'browser.disconnected' }, 'host');
      peer.close();
    },
  };
}
