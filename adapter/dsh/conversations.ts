import * as z from 'zod';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { logUnless } from '../../runtime/common/log.ts';
import type { ParamsOf } from '../../runtime/common/peer.ts';
import type { brokerForClient, Conversation } from '../../runtime/protocol/client-link.ts';
import { type Intent, intentsOf } from './intent.ts';
import type { Context, Session, SessionEvent } from './services.ts';

type EventType = ParamsOf<(typeof brokerForClient)['conversation.event']>['type'];

/** As much as the notice in a page has room for. */
const MAX_TITLE_CHARS = 40;

const PersonsMessage = z.object({
  source: z.object({ kind: z.literal('user'), clientTimeZone: z.string().optional() }),
  content: z.array(z.object({ text: z.string().optional() })),
});

export const isSubagent = (session: Session): boolean => session.header.origin === 'subagent';

export const conversationNamed = (name: string): Conversation => ({ client: 'dsh', name, label: 'DSH' });

/** Follows DSH's conversations, and tells the broker where their turns begin and end. */
export class Conversations {
  readonly #context: Context;
  readonly #client: BrokerClient;
  readonly #onMessageFromPage: () => void;
  /** What the person has asked for in each open turn. */
  readonly #intents = new Map<string, Set<Intent>>();
  readonly #subagents = new Map<string, Conversation>();

  constructor(context: Context, client: BrokerClient, onMessageFromPage: () => void) {
    this.#onMessageFromPage = onMessageFromPage;
    this.#context = context;
    this.#client = client;
    context.on('session/event', (session, event) => this.#follow(session, event));
    context.on('session/disposed', (session) => {
      // DSH may unload a conversation and resume it later, and a Stop has to outlast that.
      this.#tell(this.of(session), isSubagent(session) ? 'scope.ended' : 'turn.ended');
      this.#subagents.delete(session.id);
      this.#intents.delete(session.id);
    });
  }

  of(session: Session): Conversation {
    if (!isSubagent(session)) return { ...conversationNamed(session.id), title: this.#titleOf(session.id) };
    const subagent = this.#subagents.get(session.id) ?? {
      ...conversationNamed(session.id),
      label: 'DSH subagent',
      parent: this.rootOf(session.header.parentSession ?? session.id),
    };
    this.#subagents.set(session.id, subagent);
    return { ...subagent, title: this.#titleOf(this.rootOf(session.id)) };
  }

  /** The person's own conversation: this one, or the one from which this subagent descends. */
  rootOf(name: string): string {
    const known = this.#subagents.get(name)?.parent;
    if (known) return known;
    const session = this.#context.get('agents')?.get(name)?.session;
    const parent = session && isSubagent(session) ? session.header.parentSession : undefined;
    return parent ? this.rootOf(parent) : name;
  }

  /** A conversation and the subagents that work for it. */
  family(name: string): Conversation[] {
    const root = this.rootOf(name);
    return [conversationNamed(root), ...[...this.#subagents.values()].filter(({ parent }) => parent === root)];
  }

  /** A subagent's prompt is written by a model, so it has only what the person gave its root. */
  intentsFor({ name, parent }: Conversation): ReadonlySet<Intent> {
    return this.#intents.get(parent ?? name) ?? new Set();
  }

  #titleOf(name: string): string | undefined {
    const session = this.#context.get('agents')?.get(name)?.session;
    const title = session && this.#context.get('sessionTitle')?.get(session)?.title;
    return title && title.length > MAX_TITLE_CHARS ? `${title.slice(0, MAX_TITLE_CHARS).toWellFormed()}…` : title;
  }

  #follow(session: Session, { type, data }: SessionEvent): void {
    if (type === 'turn/start' || type === 'turn/end') {
      this.#intents.delete(session.id);
      this.#tell(this.of(session), type === 'turn/start' ? 'turn.started' : 'turn.ended');
    }
    if (type !== 'user/message' || isSubagent(session)) return;
    const message = PersonsMessage.safeParse(data).data;
    if (!message) return;
    // DSH's page sends its time zone with each message. A script and headless DSH send none.
    if (message.source.clientTimeZone) this.#onMessageFromPage();
    const asked = intentsOf(message.content.map(({ text }) => text ?? '').join('\n'));
    this.#intents.set(session.id, new Set([...(this.#intents.get(session.id) ?? []), ...asked]));
    this.#tell(this.of(session), 'person.messaged');
  }

  /** With no broker there is no lease to end, so none is started for this. */
  #tell(conversation: Conversation, type: EventType): void {
    this.#client
      .request('conversation.event', { conversation, type }, { start: false })
      .catch(logUnless('disconnected', 'tell the Reins broker of a conversation'));
  }
}
