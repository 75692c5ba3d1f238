import * as z from 'zod';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { scopeAddress } from '../../runtime/protocol/client-link.ts';
import { Language } from '../../runtime/protocol/question.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import type { Asking } from './asking.ts';
import { withCommand } from './command.ts';
import { type Conversations, conversationNamed } from './conversations.ts';
import type { Inspector } from './inspector.ts';
import type { EndpointHandlers } from './routes.ts';
import type { Context } from './services.ts';
import type { Settings } from './settings.ts';
import type { ToolSet } from './tool-set.ts';
import type { CardState } from './web-link.ts';
import type { Windows } from './windows.ts';

const id = z.string().min(1).max(200);
const OfConversation = z.object({ conversation: id });
const OfWindow = z.object({ window: id });
const WindowReport = OfWindow.extend({
  conversation: id.nullable(),
  focusedAt: z.number(),
  language: Language.optional(),
});
const Attachment = z.object({
  attachmentId: id,
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/webp']),
  bytes: z.number(),
  width: z.number(),
  height: z.number(),
});

interface Parts {
  context: Context;
  client: BrokerClient;
  settings: Settings;
  conversations: Conversations;
  tools: ToolSet;
  windows: Windows;
  asking: Asking;
  inspector: Inspector;
  command: string;
  onWindowsChanged(): Promise<void>;
}

export function endpointsFor(parts: Parts): EndpointHandlers {
  const { context, client, settings, conversations, tools, windows, asking, inspector, command } = parts;

  async function state(): Promise<CardState> {
    const broker = await client.request('status', null).then(
      ({ version, accessMode, browsers, rejected }) => ({
        version,
        accessMode,
        rejected: rejected.map((reason) => withCommand(reason, command)),
        browsers: browsers.map((browser) => ({
          name: browser.name,
          profile: browser.profile,
          version: browser.version,
        })),
      }),
      (error: unknown) => ({ error: withCommand(Refusal.from(error).message, command) }),
    );
    const { switches, error: settingsError } = settings;
    return { version: VERSION, command, broker, switches, conflicts: tools.conflicts, settingsError };
  }

  function tell(payload: unknown, type: 'person.stopped' | 'person.resumed'): Promise<null> {
    const conversation = conversationNamed(conversations.rootOf(OfConversation.parse(payload).conversation));
    return client.request('conversation.event', { conversation, type });
  }

  return {
    state,
    allowSite: (payload) => client.request('allowSite', z.object({ site: z.string() }).parse(payload)),
    conflicted: () => tools.conflicts.length > 0,
    async change(payload) {
      await settings.change(z.record(z.string(), z.unknown()).parse(payload));
      return state();
    },
    question: (payload) => asking.openIn(z.object({ callId: id }).parse(payload).callId),
    answer(payload) {
      const given = z.object({ id, answer: z.enum(['conversation', 'always']) }).parse(payload);
      asking.answer(given.id, given.answer);
      return null;
    },
    async inspectorLink(payload) {
      const { conversation, at } = OfConversation.extend({ at: z.string().default('') }).parse(payload);
      const place = new URLSearchParams({ conversation: scopeAddress(conversationNamed(conversation)), at });
      return `${await inspector.url()}#${place}`;
    },
    async window(payload) {
      windows.report(WindowReport.parse(payload));
      await parts.onWindowsChanged();
      return null;
    },
    async closed(payload) {
      windows.close(OfWindow.parse(payload).window);
      await parts.onWindowsChanged();
      return null;
    },
    async held(payload) {
      const scopes = conversations.family(OfConversation.parse(payload).conversation).map(scopeAddress);
      const status = client.connected ? await client.request('status', null) : undefined;
      const isOurs = ({ scope }: { scope: string }): boolean => scopes.some((one) => one === scope);
      return {
        leases: status?.leases.filter(isOurs).map(({ tab, state }) => ({ tab, state })) ?? [],
        pause: status?.pauses.find(isOurs)?.why ?? null,
      };
    },
    watchable: (payload) => client.request('view.tabs', OfConversation.parse(payload), { start: false }),
    liveView: (payload) =>
      client.request('view.address', OfConversation.extend({ embedder: z.string() }).parse(payload), { start: false }),
    stop: (payload) => tell(payload, 'person.stopped'),
    resume: (payload) => tell(payload, 'person.resumed'),
    async screenshot(payload) {
      const attachment = Attachment.parse(payload);
      const image = await context.get('attachments')?.readImage(attachment);
      if (!image) throw new Error('This DSH stores no attachments.');
      return `data:${attachment.mediaType};base64,${Buffer.from(image.data).toString('base64')}`;
    },
  };
}
