// What the person sees of the broker in the extension, and what they can tell it there.
import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { AccessMode, Pause } from './client-link.ts';

const RecentStep = z.object({
  at: z.number(),
  label: z.string(),
  /** click, fill and so on. Never the value typed. */
  kind: z.string(),
  target: z.string(),
  page: z.string(),
  outcome: z.enum(['verified', 'no_effect', 'failed', 'refused', 'uncertain']),
});
export type RecentStep = z.infer<typeof RecentStep>;

const RoutineInPopup = z.object({
  name: z.string(),
  steps: z.number(),
  sites: z.array(z.string()),
  state: z.enum(['approved', 'unapproved', 'unreadable']),
  /** While it runs: the step that it is at, and for a sheet the row. */
  run: z.object({ step: z.number(), row: z.number().optional(), rows: z.number().optional() }).optional(),
});
export type RoutineInPopup = z.infer<typeof RoutineInPopup>;

export const Overview = z.object({
  /** `null` until the person has chosen, which is restricted meanwhile. */
  accessMode: AccessMode.nullable(),
  allowedOrigins: z.array(z.string()),
  /** Those of them on which tabs and ordinary steps need no question. */
  alwaysOrigins: z.array(z.string()),
  /** The sites that a conversation may use, with no question for ordinary steps, for as long as it lasts. */
  grants: z.array(z.object({ scope: z.string(), label: z.string(), origin: z.string() })),
  /** The conversations that wait for the person, each with the tabs of this browser that it was using. */
  pauses: z.array(z.object({ scope: z.string(), label: z.string(), why: Pause, chromeTabs: z.array(z.number()) })),
  /** This browser's tabs that an agent opened, and that will close with its turn. */
  agentTabs: z.array(z.number()),
  routines: z.array(RoutineInPopup),
});
export type Overview = z.infer<typeof Overview>;

const nothing = z.null();

export const personWorkerForBroker = {
  'person.overview': { params: Overview },
  'person.step': { params: RecentStep },
} satisfies Methods;

export const personBrokerForWorker = {
  /** Settings can be edited by hand, so the popup asks for them afresh. */
  'person.looked': { params: nothing },
  'person.allowed': { params: z.object({ scope: z.string() }), result: nothing },
  'person.allowedSite': { params: z.object({ site: z.string() }), result: nothing },
  'person.removedSite': { params: z.object({ origin: z.string() }), result: nothing },
  'person.withdrewGrant': { params: z.object({ scope: z.string(), origin: z.string() }), result: nothing },
  'person.droppedRoutine': { params: z.object({ name: z.string() }), result: nothing },
  'person.restricted': { params: nothing, result: nothing },
  /** They used an agent's tab that no lease was watching. */
  'person.touched': { params: z.object({ chromeTab: z.number() }) },
} satisfies Methods;
