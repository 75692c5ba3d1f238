// What lets a client such as DSH accompany the person in their browser, outside any tool call.
import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { MAX_SELECTION_CHARS } from './page-link.ts';
import { Named } from './target.ts';

export const MAX_PAGE_CHARS = 1_000_000;
export const BRIDGE_OFF =
  "The bridge is switched off. The person can switch it on in DSH's Settings > Plugins > Reins.";

/** What a client asks of the browsers for as long as its connection lasts. */
export const Offer = z.object({
  /** The client's own page, for the side panel. */
  address: z.url({ protocol: /^https?$/ }).nullable(),
  /** False turns every browser away. */
  bridge: z.boolean(),
  /** How much of the current page to send, or `null` for none. */
  pageChars: z.int().positive().max(MAX_PAGE_CHARS).nullable(),
});
export type Offer = z.infer<typeof Offer>;

const PageText = z.object({
  url: z.string(),
  title: z.string(),
  text: z.string().max(MAX_PAGE_CHARS),
  /** The page has more text than this. */
  cut: z.boolean(),
});
export type PageText = z.infer<typeof PageText>;

/** An element that the person pointed at, and what they had selected in it. */
export const Pointed = z.object({
  element: Named,
  /** Its own text, where that is more than its name. */
  text: z.string().max(MAX_SELECTION_CHARS).optional(),
  selection: z.string().max(MAX_SELECTION_CHARS).optional(),
});
export type Pointed = z.infer<typeof Pointed>;

const SharedPage = PageText.pick({ text: true, cut: true }).extend({ tabLine: z.string() });
export type SharedPage = z.infer<typeof SharedPage>;

export const PointedInTab = Pointed.extend({ tab: z.string(), tabLine: z.string(), epoch: z.string() });
export type PointedInTab = z.infer<typeof PointedInTab>;

const CompanionState = z.object({ address: z.string().nullable(), sharing: z.boolean() });
export type CompanionState = z.infer<typeof CompanionState>;

const nothing = z.null();
const chromeTab = z.number();

export const companionForBroker = {
  /** Replaces the page sent before. `null` means that the person has moved on to one that may not be shared. */
  'companion.page': { params: SharedPage.nullable() },
  'companion.pointed': { params: PointedInTab, result: nothing },
  'companion.stopSharing': { params: nothing, result: nothing },
} satisfies Methods;

export const companionWorkerForBroker = {
  'companion.state': { params: CompanionState },
  'companion.read': { params: z.object({ chromeTab, maxChars: z.number() }), result: PageText },
} satisfies Methods;

export const companionBrokerForWorker = {
  /** The person has settled on a page. Nothing of it is read until the broker asks. */
  'companion.viewed': {
    params: z.object({ chromeTab, url: z.string() }),
    result: z.enum(['shared', 'withheld', 'ignored']),
  },
  'companion.pointed': {
    params: Pointed.extend({ chromeTab, url: z.string(), title: z.string(), frameUrl: z.string() }),
    result: nothing,
  },
  'companion.stopSharing': { params: nothing, result: nothing },
} satisfies Methods;
