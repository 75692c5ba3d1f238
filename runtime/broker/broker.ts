import * as z from 'zod';
import { resumeActors } from '../actors/restart.ts';
import { logFailure } from '../common/log.ts';
import { RELAY_HELLO } from '../protocol/relay-link.ts';
import { serveBrowser } from './browser-session.ts';
import { serveClient } from './client-session.ts';
import { performersFor } from './effects.ts';
import { type BrokerOptions, buildParts, type Parts } from './parts.ts';
import { serveRelayed } from './relay/relayed-session.ts';
import { pruneStaged } from './relay/staging.ts';
import type { Channel, Session } from './session.ts';

export interface Broker {
  /** With `only`, nothing but a browser may speak on the channel. */
  accept(channel: Channel, only?: 'browser'): Session;
  close(): Promise<void>;
}

const Hello = z.object({ method: z.enum(['client.hello', 'browser.hello', RELAY_HELLO.method]) });

/** Builds the parts, and takes up the actors that the journal left running. */
export function startParts(options: BrokerOptions): Parts {
  const parts = buildParts(options);
  parts.system.performWith(performersFor(parts));
  resumeActors(parts.system, parts.scopes, parts.stops, parts.recovery);
  return parts;
}

/** Stops the actors, and puts on disk what the next broker needs. */
export function stopParts({ system, tabs, journal }: Parts): void {
  system.close();
  tabs.numbering.save();
  journal.close();
}

/** One broker serves all of a user's clients and browsers, over channels that the host hands it. */
export function createBroker(options: BrokerOptions): Broker {
  const parts = startParts(options);
  const { system } = parts;
  pruneStaged(options.home).catch(logFailure('remove old copies of uploads'));
  const hangUps = new Set<() => void>();
  return {
    accept(channel, only) {
      let session: Session | undefined;
      const closed = (): void => {
        if (hangUps.delete(hangUp)) session?.closed();
      };
      const hangUp = (): void => {
        closed();
        channel.close();
      };
      hangUps.add(hangUp);
      return {
        receive(message) {
          if (!hangUps.has(hangUp)) return;
          if (!session) {
            const { method } = Hello.parse(message);
            if (method === RELAY_HELLO.method && !only) {
              session = serveRelayed(parts, channel, hangUp);
              return;
            }
            const isClient = method === 'client.hello' && !only;
            session = isClient ? serveClient(parts, channel) : serveBrowser(parts, channel);
          }
          session.receive(message);
        },
        closed,
      };
    },
    async close() {
      // The clients come back to the next broker, so their turns and tabs are left as they are.
      for (const [lease] of system.all('lease')) system.send(lease, { type: 'broker.restarted' }, 'host');
      for (const hangUp of [...hangUps]) {
        hangUps.delete(hangUp);
        hangUp();
      }
      await Promise.all([parts.views.close(), parts.managed.close()]);
      stopParts(parts);
    },
  };
}
