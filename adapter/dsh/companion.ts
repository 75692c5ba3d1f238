import { setTimeout as delay } from 'node:timers/promises';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { logUnless } from '../../runtime/common/log.ts';
import type { Handlers } from '../../runtime/common/peer.ts';
import type { companionForBroker } from '../../runtime/protocol/companion-link.ts';
import { conversationNamed, isSubagent } from './conversations.ts';
import type { PageContext } from './page-context.ts';
import type { Context } from './services.ts';
import type { Settings } from './settings.ts';
import type { Windows } from './windows.ts';

/** A hung broker must not hang DSH's step. */
const ADOPT_MS = 5000;

export function companionHandlers(pages: PageContext, settings: Settings): Handlers<typeof companionForBroker> {
  settings.onChange(() => {
    if (!settings.sharesPage) pages.replacePage(null);
  });
  return {
    'companion.page': (page) => pages.replacePage(settings.sharesPage ? page : null),
    'companion.pointed': (pointed) => {
      pages.addPointed(pointed);
      return null;
    },
    'companion.stopSharing': async () => {
      await settings.change({ currentPage: false });
      return null;
    },
  };
}

/** Adds what waits to the next step of the conversation that the person is in. It never begins a turn. */
export function deliverPages(context: Context, client: BrokerClient, pages: PageContext, windows: Windows): void {
  let lastWrittenIn: string | undefined;
  context.on('agent/pre-step', async ({ agent: { session }, messages }, next) => {
    const decision = await next();
    if (decision.kind !== 'enter' || isSubagent(session)) return decision;
    const written = messages.some(({ source }) => source.kind === 'user');
    if (written) lastWrittenIn = session.id;
    const inView = windows.shown === undefined || windows.shown === session.id;
    if (!written && !(inView && session.id === lastWrittenIn)) return decision;
    const conversation = conversationNamed(session.id);
    const added = await pages.takeFor(session.id, (pointed) =>
      Promise.race([
        client
          .request('companion.adopt', { conversation, pointed }, { start: false })
          .catch(logUnless('disconnected', 'add what the person pointed at')),
        delay(ADOPT_MS, undefined, { ref: false }),
      ]),
    );
    return { ...decision, messages: [...decision.messages, ...added] };
  });
}
