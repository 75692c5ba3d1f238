import type { Address } from '../actors/actor-system.ts';
import type { Scope } from '../actors/scopes.ts';
import { logUnless } from '../common/log.ts';
import { type Handlers, Peer } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import { brokerForClient, type Conversation, clientForBroker, scopeAddress } from '../protocol/client-link.ts';
import type { ToolResult } from '../protocol/tools/tools.ts';
import { PROTOCOL, VERSION } from '../protocol/version.ts';
import { runTool, type ToolRequest } from '../tools/run-tool.ts';
import { browserCommands } from './browser-commands.ts';
import { CallQuota } from './call-quota.ts';
import type { Parts } from './parts.ts';
import type { Channel, Session } from './session.ts';

type ClientHandlers = Handlers<typeof brokerForClient>;
export type ClientPeer = Peer<typeof clientForBroker, typeof brokerForClient>;

/** How a client on another machine is served differently. */
export interface Remote {
  restrict(handlers: ClientHandlers): ClientHandlers;
  run(request: ToolRequest, peer: ClientPeer, call: string): Promise<ToolResult>;
}

/** Serves one client: its tool calls, and what it knows about its conversations. */
export function serveClient(parts: Parts, channel: Channel, remote?: Remote): Session {
  const { system, scopes, pauses, browsers, profiles, managed, policy, popups, companions, options } = parts;
  const conversations = new Map<Address<'scope'>, Conversation>();
  /** The conversation in view, once this client has said that it has a view at all. */
  let shown: { name: string | null } | undefined;
  let greeted = false;
  const quota = new CallQuota();

  /** Hides before it shows, so that the old conversation has let go before the new one can claim. */
  function applyView(): void {
    const inView = ([address, { client }]: [Address<'scope'>, Conversation]): boolean =>
      !shown ||
      (shown.name !== null && scopes.rootOf(address) === scopes.rootOf(scopeAddress({ client, name: shown.name })));
    for (const address of conversations.keys()) if (!system.get(address)) conversations.delete(address);
    for (const entry of conversations) if (!inView(entry)) system.send(entry[0], { type: 'scope.hidden' }, 'adapter');
    for (const entry of conversations) if (inView(entry)) system.send(entry[0], { type: 'scope.shown' }, 'adapter');
  }

  function enter(conversation: Conversation): Scope {
    const scope = scopes.enter(conversation);
    if (conversation.title) scope.label = `${conversation.label} “${conversation.title}”`;
    const known = conversations.has(scope.address);
    conversations.set(scope.address, conversation);
    if (!known || shown) applyView();
    system.send(scope.address, { type: 'turn.started' }, 'adapter');
    return scope;
  }

  /** Lifts a Stop, and gives back each tab that the person has taken from the conversation or its subagents. */
  function resume(address: Address<'scope'>): void {
    for (const [member, { context }] of scopes.familyOf(address)) {
      const taken = context.leases.filter((lease) => parts.tabs.leases.get(lease)?.isWithPerson);
      system.send(member, { type: 'person.allowed' }, 'adapter');
      for (const lease of taken) system.send(member, { type: 'person.resumed', lease }, 'adapter');
    }
  }

  const handlers: ClientHandlers = {
    ...browserCommands(parts),
    // Always answered, so that a client of another version can explain itself or replace this broker.
    'client.hello': ({ protocol }) => {
      greeted = protocol === PROTOCOL;
      return { protocol: PROTOCOL, version: VERSION };
    },
    'tool.call': ({ call, conversation, policy: caller, tool, input, passphrase, sheet }, signal) => {
      if (!greeted)
        throw new Refusal('VERSION_MISMATCH', `The broker is Reins ${VERSION}. Install that version for this client.`);
      return quota.spend(() => {
        const scope = enter(conversation);
        scope.pin = caller.browser;
        const browserLanguage = profiles.nearestTo(scope.pin)?.language;
        // First, so that a worker knows the mode of every command that it gets.
        popups.publish();
        const request: ToolRequest = {
          tool,
          input,
          scope,
          policy: caller,
          passphrase,
          signal,
          sheet: sheet && { ...sheet, noteSending: () => peer.call('row.sending', { call }, signal) },
          progress: (message) => peer.notify('progress', { call, message }),
          // A client that goes away under the question has not answered it.
          askClient: async (question, closed) =>
            (await peer
              .call('ask', { call, question: { ...question, browserLanguage } }, closed)
              .catch(logUnless(['disconnected', 'refused'], 'ask the client'))) ?? 'unreachable',
        };
        return remote ? remote.run(request, peer, call) : runTool(parts, request);
      });
    },
    'conversation.event': async ({ conversation, type }) => {
      const address = scopeAddress(conversation);
      if (type === 'person.stopped') scopes.stop([address], 'conversation', 'adapter');
      else if (type === 'person.messaged') scopes.messaged(conversation);
      else if (type === 'person.resumed') resume(address);
      else if (type === 'scope.ended') scopes.end(address);
      else system.send(address, { type }, 'adapter');
      await browsers.tabsClosed;
      return null;
    },
    'conversation.shown': (view) => {
      shown = view;
      applyView();
      return null;
    },
    'companion.offer': (offer) => {
      companions.offer({ ...offer, peer });
      return null;
    },
    'companion.adopt': ({ conversation, pointed: { element, tab, epoch } }) =>
      enter(conversation).refs.refFor({ ...element, tab, epoch }),
    allowSite: ({ site }) => policy.allowAhead(site),
    status: () => ({
      version: VERSION,
      pid: process.pid,
      automatic: options.automatic,
      accessMode: policy.accessMode,
      browsers: profiles.all.map(({ id, name, profile, version, fileAccess }) => ({
        id,
        name,
        profile: profile || undefined,
        version,
        fileAccess,
      })),
      own: managed.connection && { id: managed.connection.id, name: managed.connection.name },
      rejected: [...profiles.rejected.values()],
      leases: system.all('lease').map(([, { value, context }]) => ({
        tab: context.tab,
        scope: context.scope,
        state: typeof value === 'string' ? value : 'claiming',
      })),
      pauses: pauses.conversations,
    }),
    stop: () => {
      const holders = system.all('lease').map(([, { context }]) => context.scope);
      scopes.stop(holders, 'command', 'host');
      return { revoked: holders.length };
    },
    ping: () =>
      Promise.all(
        profiles.all.map(async (browser) => {
          const start = performance.now();
          await browser.peer.call('ping', null);
          return { browser: browser.id, ms: performance.now() - start };
        }),
      ),
    extensionLogs: () =>
      Promise.all(
        profiles.all.map(async ({ name, peer }) => ({ browser: name, lines: await peer.call('log.read', null) })),
      ),
    shutdown: () => {
      setImmediate(options.onShutdown);
      return null;
    },
  };
  const peer: ClientPeer = new Peer({
    write: (frame) => channel.write(frame),
    remote: clientForBroker,
    served: brokerForClient,
    handlers: remote ? remote.restrict(handlers) : handlers,
  });

  return {
    receive: (message) => peer.receive(message),
    closed() {
      companions.leave(peer);
      // A shell's scope lives between its calls, an MCP connection is its scope, and a DSH conversation can come back.
      for (const [address, { client, endsWithLink }] of conversations) {
        if (client === 'mcp' || endsWithLink) system.send(address, { type: 'scope.ended' }, 'host');
        else if (client !== 'cli') system.send(address, { type: 'client.disconnected' }, 'host');
      }
      peer.close();
    },
  };
}
