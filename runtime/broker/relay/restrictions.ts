// What a client on the far side of `reins relay` may ask for. Both tables name every key, so whoever adds a method or
// a field to the protocol has to decide here whether another machine gets it.
import type { Handlers } from '../../common/peer.ts';
import { Refusal } from '../../common/refusal.ts';
import { isStricter, type Policy } from '../../policy/policy.ts';
import type { brokerForClient, CallerPolicy, Conversation } from '../../protocol/client-link.ts';
import { RELAYED_PREFIX } from '../../protocol/relay-link.ts';

type ClientHandlers = Handlers<typeof brokerForClient>;

const RELAYED_SCOPE = new RegExp(`^(scope:[a-z]+-)${RELAYED_PREFIX}`);

function onlyLocal(): never {
  throw new Refusal(
    'APPROVAL_DENIED',
    "That cannot be done through the relay. The person can do it on the browser's machine.",
  );
}

/** Those of the far side's conversations, under the names that it knows. */
function onlyRelayed<Entry extends { scope: string }>(entries: Entry[]): Entry[] {
  return entries
    .filter(({ scope }) => RELAYED_SCOPE.test(scope))
    .map((entry) => ({ ...entry, scope: entry.scope.replace(RELAYED_SCOPE, '$1') }));
}

export function relayedConversation(conversation: Conversation): Conversation {
  const { name, label, parent } = conversation;
  return {
    ...conversation,
    name: RELAYED_PREFIX + name,
    label: `Remote: ${label}`,
    parent: parent && RELAYED_PREFIX + parent,
  };
}

/** The far side may ask to be held more strictly than the person's settings say, and never less. */
export function relayedPolicy(asked: CallerPolicy, policy: Pick<Policy, 'rulesFor'>): CallerPolicy {
  const { approvalMode } = asked;
  const stricter = approvalMode && isStricter(approvalMode, policy.rulesFor({}).approvalMode);
  return {
    approvalMode: stricter ? approvalMode : undefined,
    browser: asked.browser,
    trustedOrigins: undefined,
    skipRoutine: undefined,
    workspace: undefined,
    workingFolders: undefined,
  } satisfies Record<keyof CallerPolicy, unknown>;
}

export function relayedHandlers(local: ClientHandlers, policy: Pick<Policy, 'rulesFor'>): ClientHandlers {
  return {
    'client.hello': local['client.hello'],
    'tool.call': (call, signal) =>
      local['tool.call'](
        {
          ...call,
          conversation: relayedConversation(call.conversation),
          policy: relayedPolicy(call.policy, policy),
          passphrase: undefined,
        },
        signal,
      ),
    'conversation.event'({ conversation, type }, signal) {
      // A message lifts a Stop and gives back a tab that the person took, and only the far side says that there was one.
      if (type === 'person.messaged') return null;
      if (type === 'person.resumed') onlyLocal();
      return local['conversation.event']({ conversation: relayedConversation(conversation), type }, signal);
    },
    'conversation.shown': ({ name }, signal) =>
      local['conversation.shown']({ name: name === null ? null : RELAYED_PREFIX + name }, signal),
    async status(params, signal) {
      const status = await local.status(params, signal);
      return { ...status, leases: onlyRelayed(status.leases), pauses: onlyRelayed(status.pauses) };
    },
    stop: local.stop,
    ping: local.ping,
    // An offer would send the page that the person is reading to the far side, or switch their browsers off.
    'companion.offer': () => null,
    'companion.adopt': onlyLocal,
    // A live view can answer questions, so its address stays here and the far side has nothing to show.
    'view.tabs': () => ({ own: [], leases: 0 }),
    'view.address': onlyLocal,
    'own.command': onlyLocal,
    extensionLogs: onlyLocal,
    allowSite: onlyLocal,
    shutdown: onlyLocal,
  };
}
