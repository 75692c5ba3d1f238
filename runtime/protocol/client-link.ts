import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { companionForBroker, Offer, PointedInTab } from './companion-link.ts';
import { ownClientMethods } from './own-link.ts';
import { ClientAnswer, Question } from './question.ts';
import { workspaceForBroker } from './relay-link.ts';
import { SheetRow } from './routine.ts';
import { ToolName, ToolResult } from './tools/tools.ts';

export const AccessMode = z.enum(['restricted', 'personal']);
export type AccessMode = z.infer<typeof AccessMode>;

export const ApprovalMode = z.enum(['per-action', 'per-lease', 'trusted', 'personal']);
export type ApprovalMode = z.infer<typeof ApprovalMode>;

/** Which conversation speaks. `name` is unique among the conversations of one kind of client. */
export const Conversation = z.object({
  client: z.enum(['dsh', 'mcp', 'cli']),
  name: z.string().min(1).max(200),
  /** What the person is shown, such as the client's name. */
  label: z.string().max(200),
  /** Tells it from the client's other conversations. It comes from the person's words, so it is never journaled. */
  title: z.string().max(200).optional(),
  /** For a subagent, the name of the conversation that started it. */
  parent: z.string().max(200).optional(),
  /** It is one command's, and is over when that command's link closes. */
  endsWithLink: z.boolean().optional(),
});
export type Conversation = z.infer<typeof Conversation>;

/** How the journal and `status` name a conversation. */
export const scopeAddress = ({ client, name }: Pick<Conversation, 'client' | 'name'>): `scope:${string}` =>
  `scope:${client}-${name}`;

/** The adapter's side of policy. What it leaves out follows the saved settings. */
export const CallerPolicy = z.object({
  approvalMode: ApprovalMode.optional(),
  trustedOrigins: z.array(z.string()).optional(),
  /** The person has switched ordinary approvals off in the client, as DSH's full access does. */
  skipRoutine: z.boolean().optional(),
  /** The name of the only browser profile of the person's that may be used, or `own` for none of theirs. */
  browser: z.string().min(1).max(200).optional(),
  /** The folder for files, when the person has named one. */
  workspace: z.string().optional(),
  /** Otherwise the folders that the client works in. Reins takes those that are narrow enough. */
  workingFolders: z.array(z.string()).optional(),
});
export type CallerPolicy = z.infer<typeof CallerPolicy>;

/** `awaitsMessage`: the person has let the agent go on, but its turn is over or it is out of view. */
export const Pause = z.enum(['stopped', 'awaitsMessage']);
export type Pause = z.infer<typeof Pause>;

export const Status = z.object({
  version: z.string(),
  pid: z.number(),
  /** Started by a client rather than by `reins broker`. */
  automatic: z.boolean(),
  accessMode: AccessMode,
  browsers: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      profile: z.string().optional(),
      version: z.string(),
      fileAccess: z.boolean(),
    }),
  ),
  /** The agent's own browser, while it runs. Those above are the person's. */
  own: z.object({ id: z.string(), name: z.string() }).optional(),
  /** Extensions that were turned away at the handshake, each with the fix. */
  rejected: z.array(z.string()),
  leases: z.array(z.object({ tab: z.string(), scope: z.string(), state: z.string() })),
  pauses: z.array(z.object({ scope: z.string(), why: Pause })).default([]),
});
export type Status = z.infer<typeof Status>;

const nothing = z.null();

/** What the broker serves to a client. `client.hello` comes first. */
export const brokerForClient = {
  ...ownClientMethods,
  'client.hello': {
    params: z.object({ protocol: z.number(), version: z.string() }),
    result: z.object({ protocol: z.number(), version: z.string() }),
  },
  /** Opens the turn if none is open. Refusals come back as text. `call` is echoed in the questions that it raises. */
  'tool.call': {
    params: z.object({
      call: z.string(),
      conversation: Conversation,
      policy: CallerPolicy,
      tool: ToolName,
      input: z.unknown(),
      /** The client's REINS_VAULT_PASSPHRASE, since the broker may have been started by another. */
      passphrase: z.string().optional(),
      /** For a routine that is run for a row of a sheet. The client is then told with `row.sending`. */
      sheet: SheetRow.optional(),
    }),
    result: ToolResult,
  },
  /** Does nothing for a conversation that has never called a tool. */
  'conversation.event': {
    params: z.object({
      conversation: Conversation,
      type: z.enum([
        'turn.started',
        'turn.ended',
        'person.messaged',
        'person.stopped',
        'person.resumed',
        'scope.ended',
      ]),
    }),
    result: nothing,
  },
  /** Which of this connection's conversations the person is looking at. Until it is sent, all are visible. */
  'conversation.shown': { params: z.object({ name: z.string().nullable() }), result: nothing },
  'companion.offer': { params: Offer.extend({ policy: CallerPolicy }), result: nothing },
  /** Gives a conversation, in its open turn, a ref for what the person pointed at. */
  'companion.adopt': { params: z.object({ conversation: Conversation, pointed: PointedInTab }), result: z.string() },
  /** The person has typed a site into the client's own settings. Gives it as it was saved. */
  allowSite: { params: z.object({ site: z.string().max(1000) }), result: z.string() },
  status: { params: nothing, result: Status },
  stop: { params: nothing, result: z.object({ revoked: z.number() }) },
  /** A round trip to each browser's worker. */
  ping: { params: nothing, result: z.array(z.object({ browser: z.string(), ms: z.number() })) },
  extensionLogs: { params: nothing, result: z.array(z.object({ browser: z.string(), lines: z.array(z.string()) })) },
  shutdown: { params: nothing, result: nothing },
} satisfies Methods;

/** What a client serves to the broker. The question is cancelled when its answer can no longer matter. */
export const clientForBroker = {
  ...companionForBroker,
  ...workspaceForBroker,
  ask: { params: z.object({ call: z.string(), question: Question }), result: ClientAnswer },
  /** The row may leave once this is answered, so the client first puts that on record. */
  'row.sending': { params: z.object({ call: z.string() }), result: nothing },
  /** How far a long call has got. */
  progress: { params: z.object({ call: z.string(), message: z.string() }) },
} satisfies Methods;
