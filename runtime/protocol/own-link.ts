import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { Credentials } from '../common/sign-in.ts';
import { InputResult, PageControls, Picture, ViewInput } from '../common/view-data.ts';

const nothing = z.null();
const lease = z.string();

/** The id of the agent's own browser, wherever a browser is named. */
export const OWN = 'own';

/** What a worker serves for the agent's own browser, for live views and for importing a sign-in. */
export const ownWorkerMethods = {
  /** Each tab's DevTools target. */
  'tabs.targets': { params: nothing, result: z.array(z.object({ chromeTab: z.number(), target: z.string() })) },
  /** Whether closing the tab would lose text that was typed in it. */
  'tabs.unsent': { params: z.object({ chromeTab: z.number() }), result: z.boolean() },
  /** Streams a leased tab until `view.stop`, or the end of the lease. */
  'view.start': { params: z.object({ lease }), result: nothing },
  /** Refused unless the person has the tab. */
  'view.input': { params: z.object({ lease, input: ViewInput }), result: InputResult },
  'view.stop': { params: z.object({ lease }) },
  /** The worker asks the person first, and gives `null` for their no. */
  'signIn.copy': {
    params: z.object({ origin: z.string(), site: z.string(), label: z.string() }),
    result: Credentials.nullable(),
  },
} satisfies Methods;

export const viewNotices = {
  /** Answered, so that one picture at most is ever ahead of a Stop on this link. */
  'view.picture': { params: z.object({ lease, picture: Picture }), result: nothing },
  'view.pointer': { params: z.object({ lease, x: z.number(), y: z.number() }) },
  'view.surround': { params: z.object({ lease, surround: PageControls }) },
} satisfies Methods;

export const OwnState = z.object({
  state: z.enum(['closed', 'starting', 'used', 'idle', 'frozen', 'closing']),
  window: z.boolean(),
  profile: z.string(),
  pid: z.number().nullable(),
  memoryBytes: z.number().nullable(),
  /** From now, if it is not used meanwhile. `null` when it will not happen by itself, or already has. */
  freezesInMs: z.number().nullable(),
  closesInMs: z.number().nullable(),
  /** The tabs whose unsent text keeps it from closing. */
  keptFor: z.array(z.string()).default([]),
  tabs: z.array(
    z.object({ tab: z.string(), title: z.string(), url: z.string(), open: z.boolean(), scope: z.string().nullable() }),
  ),
});
export type OwnState = z.infer<typeof OwnState>;

/** What the broker serves to a client. */
export const ownClientMethods = {
  'own.command': {
    params: z.object({
      action: z.enum(['open', 'rest', 'close', 'state']),
      window: z.boolean().optional(),
      url: z.string().optional(),
    }),
    result: OwnState,
  },
  /** What there is to watch in one DSH conversation. */
  'view.tabs': {
    params: z.object({ conversation: z.string() }),
    result: z.object({ own: z.array(z.string()), leases: z.number() }),
  },
  /** A live view's address: of one DSH conversation, for a page of `embedder` to frame, or else of every tab. */
  'view.address': {
    params: z
      .object({ conversation: z.string(), embedder: z.url({ protocol: /^https?$/ }).or(z.literal('dsh-app://app')) })
      .nullable(),
    result: z.string(),
  },
} satisfies Methods;
