import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { Finding, Ready, Withheld } from './acting-link.ts';
import { Permit, Target } from './target.ts';

/** The actions that are no input step. */
export type TaskKind = 'evaluate' | 'evaluate_write' | 'capture' | 'save' | 'print' | 'emulate' | 'devtools';

export const KEPT_REQUESTS = 500;
export const MAX_BODY_CHARS = 1_000_000;

/** A request as it may leave the extension: masked, and with no headers. */
export const CapturedRequest = z.object({
  id: z.number(),
  method: z.string(),
  url: z.string(),
  type: z.string(),
  /** The origin of the frame that made it, unless that is the top one. */
  frame: z.string().optional(),
  status: z.number().optional(),
  error: z.string().optional(),
  bytes: z.number(),
  /** Left out until it has ended. */
  ms: z.number().optional(),
});
export type CapturedRequest = z.infer<typeof CapturedRequest>;

export const Body = z.union([z.object({ text: z.string(), cut: z.boolean() }), z.object({ dropped: z.string() })]);
export type Body = z.infer<typeof Body>;

export const ConsoleLine = z.object({
  level: z.enum(['error', 'warning', 'log', 'slow']),
  text: z.string(),
  /** Source positions, innermost first. */
  stack: z.array(z.string()),
  count: z.number(),
});
export type ConsoleLine = z.infer<typeof ConsoleLine>;

export const CaptureEnd = z.enum(['agent', 'person', 'stopped', 'disconnected', 'detached']);
export type CaptureEnd = z.infer<typeof CaptureEnd>;

const CaptureState = z.object({ ended: CaptureEnd.nullable(), raw: z.boolean() });
export type CaptureState = z.infer<typeof CaptureState>;

export const Medium = z.object({
  url: z.string(),
  kind: z.enum(['hls', 'dash', 'video', 'audio', 'image']),
  /** The document that fetched it, which is the one to fetch it again. */
  document: z.string(),
  /** The area, in CSS pixels, of the player or picture that shows it. */
  area: z.number(),
  width: z.number().optional(),
  height: z.number().optional(),
  seconds: z.number().optional(),
  bytes: z.number().optional(),
  /** Its player decrypts with a DRM module. */
  drm: z.boolean().optional(),
  /** It is inside something that the page marks as an advertisement. */
  advert: z.boolean().optional(),
});
export type Medium = z.infer<typeof Medium>;

export const Chunk = z.object({ base64: z.string(), done: z.boolean() });
const script = { permit: Permit, target: Target.optional(), frame: Target.optional() };

/** Commands on a leased tab. */
export const developerMethods = {
  /** Finds where a script would run. */
  'script.prepare': { params: z.object(script), result: Ready },
  'script.run': {
    params: z.object({ ...script, origin: z.string(), expression: z.string(), write: z.boolean(), ms: z.number() }),
    result: z.union([Withheld, Finding]),
  },
  'capture.start': { params: z.object({ permit: Permit, raw: z.boolean() }), result: z.null() },
  'media.list': { params: z.object({ permit: Permit }), result: z.array(Medium) },
  /** Requests an address as the page would. `shown` is for one that an element of the page has loaded. */
  'media.open': {
    params: z.object({
      permit: Permit,
      document: z.string(),
      url: z.string(),
      range: z.string().optional(),
      shown: z.boolean(),
    }),
    result: z.object({
      transfer: z.string(),
      status: z.number(),
      url: z.string(),
      type: z.string(),
      bytes: z.number().optional(),
    }),
  },
  'media.read': { params: z.object({ permit: Permit, transfer: z.string() }), result: Chunk },
  /** What DevTools calls the tab and, if given, an element of its top frame. */
  'devtools.identify': {
    params: z.object({ permit: Permit, target: Target.optional() }),
    result: z.object({ targetId: z.string(), backendNodeId: z.number().optional() }),
  },
} satisfies Methods;

const capture = { chromeTab: z.number(), scope: z.string() };

/** These need no lease. A capture outlasts one, and answers to the scope that started it. */
export const unleasedDeveloperMethods = {
  'capture.stop': { params: z.object(capture), result: CaptureState },
  'capture.requests': {
    params: z.object(capture),
    result: CaptureState.extend({ requests: z.array(CapturedRequest), total: z.number() }),
  },
  'capture.bodies': {
    params: z.object({ ...capture, id: z.number() }),
    result: z.object({ request: CapturedRequest, sent: Body.optional(), received: Body.optional() }),
  },
  'capture.console': { params: z.object(capture), result: CaptureState.extend({ lines: z.array(ConsoleLine) }) },
  /** The scope was stopped, or has ended and can never read them again. */
  'capture.revoke': { params: z.object({ scope: z.string(), forget: z.boolean() }) },
  /** Steps are judged by Chrome's network events too, so those are on whether or not media is noted. */
  'network.watch': { params: z.object({ lease: z.string(), notesMedia: z.boolean() }) },
  'media.close': { params: z.object({ transfer: z.string() }) },
} satisfies Methods;

export const developerNotices = {
  'capture.ended': { params: z.object({ ...capture, why: CaptureEnd }) },
} satisfies Methods;
