import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { actingMethods } from './acting-link.ts';
import { AccessMode } from './client-link.ts';
import { companionBrokerForWorker, companionWorkerForBroker } from './companion-link.ts';
import { developerMethods, developerNotices, unleasedDeveloperMethods } from './developer-link.ts';
import { emulationMethods } from './emulation-link.ts';
import { ownWorkerMethods, viewNotices } from './own-link.ts';
import { pdfMethods } from './pdf-link.ts';
import { personBrokerForWorker, personWorkerForBroker } from './person-link.ts';
import { Answer, Language, Question } from './question.ts';
import { seeingMethods } from './seeing-link.ts';
import { tableMethods, unleasedTableMethods } from './table-link.ts';
import { Permit } from './target.ts';

export const ChromeTab = z.object({
  chromeTab: z.number(),
  title: z.string(),
  url: z.string(),
  active: z.boolean(),
  /** The person has offered this tab in the popup, which is their consent to a claim. */
  shared: z.boolean(),
});
export type ChromeTab = z.infer<typeof ChromeTab>;

export const Download = z.object({
  name: z.string(),
  path: z.string(),
  bytes: z.number(),
  state: z.enum(['in_progress', 'complete', 'interrupted']),
});
export type Download = z.infer<typeof Download>;

const nothing = z.null();
const lease = z.string();
const chromeTab = z.number();

/** Commands on a leased tab. Each carries a permit. */
export const tabMethods = {
  ...actingMethods,
  ...seeingMethods,
  ...tableMethods,
  ...developerMethods,
  ...pdfMethods,
  ...emulationMethods,
};

/** What the extension's worker serves to the broker. */
export const workerForBroker = {
  ...tabMethods,
  ...ownWorkerMethods,
  ...unleasedDeveloperMethods,
  ...unleasedTableMethods,
  ...companionWorkerForBroker,
  ...personWorkerForBroker,
  ping: { params: nothing, result: nothing },
  'log.read': { params: nothing, result: z.array(z.string()) },
  ask: { params: z.object({ question: Question, label: z.string() }), result: Answer },
  'tabs.list': { params: nothing, result: z.array(ChromeTab) },
  /** A blank tab in the background. */
  'tabs.create': { params: nothing, result: chromeTab },
  'tabs.close': { params: z.object({ chromeTabs: z.array(chromeTab) }), result: nothing },
  'downloads.find': { params: z.object({ url: z.string(), startedAt: z.number() }), result: Download.nullable() },
  'lease.attach': {
    params: z.object({ permit: Permit, chromeTab, scope: z.string(), label: z.string() }),
    result: z.enum(['attached', 'blocked']),
  },
  'lease.renew': { params: z.object({ lease, expiresAt: z.number() }) },
  /** The person has the tab. `request` is what the agent asks of them in a handoff. */
  'lease.yield': { params: z.object({ lease, request: z.string().nullable() }) },
  'lease.resume': { params: z.object({ lease }) },
  'lease.detach': { params: z.object({ lease }) },
} satisfies Methods;

/** What the broker serves to a worker. `browser.hello` comes first. */
export const brokerForWorker = {
  ...companionBrokerForWorker,
  ...viewNotices,
  ...developerNotices,
  ...personBrokerForWorker,
  'browser.hello': {
    params: z.object({
      protocol: z.number(),
      version: z.string(),
      name: z.string().max(100).catch('Chrome'),
      /** What the person has called this profile, or nothing. */
      profile: z.string().max(100).catch(''),
      language: Language.catch('en'),
      /** Lasts as long as Chrome's tab ids do. */
      session: z.string().max(100).catch(''),
      fileAccess: z.boolean().catch(false),
      /** Names the launch, in the agent's own browser. */
      own: z.string().optional(),
    }),
    result: z.object({ epoch: z.string(), version: z.string(), accessMode: AccessMode }),
  },
  /** The worker has already acted on these by itself. */
  'lease.event': {
    params: z.object({
      lease,
      event: z.union([
        z.object({ type: z.literal('human.input'), kind: z.string(), latencyMs: z.number().optional() }),
        z.object({ type: z.enum(['frame.blocked', 'frame.cleared', 'fence.expired', 'tab.lost']) }),
      ]),
    }),
  },
  /** Answered, so that a Stop pressed while the broker was away can be sent again. */
  'person.stopped': {
    params: z.object({ scopes: z.array(z.string()), via: z.string(), everyone: z.boolean() }),
    result: nothing,
  },
  /** Refused while another connected profile has that name. */
  'person.namedProfile': { params: z.object({ name: z.string() }), result: nothing },
  'person.resumed': { params: z.object({ lease }) },
  'input.sent': { params: z.object({ action: z.string() }) },
  'tab.changed': { params: z.object({ lease, url: z.string(), title: z.string() }) },
  /** The leased page opened another tab. */
  'tab.spawned': { params: z.object({ lease, chromeTab, url: z.string() }) },
  'tab.closed': { params: z.object({ chromeTab }) },
  'download.began': { params: z.object({ lease, url: z.string(), startedAt: z.number() }) },
} satisfies Methods;
