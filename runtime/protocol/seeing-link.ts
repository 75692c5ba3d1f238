import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { UnreadFrame } from '../common/unread.ts';
import { Named, Permit, Target } from './target.ts';

export const SeenLine = z.object({
  document: z.string(),
  key: z.string(),
  depth: z.number(),
  role: z.string().optional(),
  name: z.string(),
  marks: z.string().optional(),
  id: z.number().optional(),
  /** For a frame's line: the document whose lines follow. */
  holds: z.string().optional(),
  place: z.enum(['page', 'floating']).optional(),
  changed: z.boolean().optional(),
});
export type SeenLine = z.infer<typeof SeenLine>;

const Resume = z.object({
  leg: z.enum(['screen', 'onward', 'top']),
  /** The line at which reading began. */
  anchor: z.string().optional(),
  /** The line that did not fit. */
  next: z.string().optional(),
});
export type Resume = z.infer<typeof Resume>;

/** A document that has more to show. */
const Unfinished = z.object({
  document: z.string(),
  region: z.number().optional(),
  resume: Resume,
  shown: z.array(z.string()),
});
export type Unfinished = z.infer<typeof Unfinished>;

/** The last look at a document, and the lines of it that the scope knows. */
const Since = z.object({ stamp: z.number(), known: z.array(z.string()) });
export type Since = z.infer<typeof Since>;

const Query = z.union([z.object({ words: z.string() }), z.object({ pattern: z.string(), flags: z.string() })]);
export type Query = z.infer<typeof Query>;

const View = z.object({
  /** The top document. */
  document: z.string(),
  lines: z.array(SeenLine),
  unfinished: z.array(Unfinished),
  /** For each document that was looked at. */
  looks: z.record(z.string(), z.object({ stamp: z.number(), scroll: z.number(), gone: z.array(z.string()) })),
  /** Documents that were asked about and no longer exist. */
  departed: z.array(z.string()),
  folded: z.boolean(),
  large: z.boolean(),
  outlined: z.boolean(),
  outline: z.object({ entries: z.array(SeenLine), omitted: z.number() }).optional(),
  left: z.object({ above: z.number(), below: z.number() }).optional(),
  /** Not every element could be checked for listeners, so some that take clicks may show as text. */
  listenersUnknown: z.boolean().optional(),
  /** The page is keeping all its content hidden. */
  loading: z.boolean().optional(),
});
export type View = z.infer<typeof View>;

/** What a search of the page could not cover. */
const Gaps = z.object({
  unread: z.array(UnreadFrame),
  /** For each list that has drawn only some of its rows, words that say so. */
  undrawn: z.array(z.string()),
  /** The page is keeping all its content hidden. */
  loading: z.boolean().optional(),
});
export type Gaps = z.infer<typeof Gaps>;

const Selection = Gaps.extend({
  count: z.number(),
  matches: z.array(z.object({ value: z.string().nullable(), visible: z.boolean(), enabled: z.boolean() })),
});
export type Selection = z.infer<typeof Selection>;

const Findings = Gaps.extend({
  matches: z.array(z.object({ lines: z.array(SeenLine), score: z.number(), where: z.string().optional() })),
  total: z.number(),
  complete: z.boolean(),
});
export type Findings = z.infer<typeof Findings>;

const Area = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Area = z.infer<typeof Area>;

const Shot = z.object({
  /** What it shows, in the viewport's CSS pixels. */
  area: Area,
  /** The page goes on below it. */
  cut: z.boolean(),
  blackedOut: z.array(z.string()),
  secrets: z.number(),
  picture: z.union([
    z.object({
      base64: z.string(),
      mediaType: z.enum(['image/png', 'image/jpeg']),
      width: z.number(),
      height: z.number(),
    }),
    /** A row of letters for each row of cells. */
    z.object({ rows: z.array(z.string()), colours: z.record(z.string(), z.string()) }),
  ]),
});
export type Shot = z.infer<typeof Shot>;

const aimed = { permit: Permit, target: Target.optional() };

export const seeingMethods = {
  'see.look': {
    params: z.object({
      ...aimed,
      budget: z.number(),
      dom: z.boolean().optional(),
      outline: z.enum(['too', 'mostly']).optional(),
      unfinished: z.array(Unfinished).optional(),
      since: z.record(z.string(), Since).optional(),
      /** Does not ask the debugger for new listeners. */
      quick: z.boolean().optional(),
      screenOnly: z.boolean().optional(),
    }),
    result: View,
  },
  'see.search': { params: z.object({ ...aimed, query: Query }), result: Findings },
  'see.frames': { params: z.object({ permit: Permit }), result: z.array(SeenLine) },
  /** The origin of the frame that holds the target, or else the focus. */
  'see.origin': { params: z.object(aimed), result: z.string() },
  'see.markdown': {
    params: z.object({ ...aimed, article: z.boolean() }),
    result: Gaps.extend({ markdown: z.string(), complete: z.boolean(), trimmed: z.boolean() }),
  },
  'see.extract': {
    params: z.object({ ...aimed, css: z.string(), attribute: z.string().optional() }),
    result: Selection,
  },
  /** The controls that a screenshot would show, so that the broker can give them refs to draw. */
  'see.controls': { params: z.object({ ...aimed, fullPage: z.boolean() }), result: z.array(Named) },
  'see.screenshot': {
    params: z.object({
      ...aimed,
      fullPage: z.boolean(),
      grid: z.boolean(),
      /** Refs to draw, by `document/id`. */
      labels: z.record(z.string(), z.string()).optional(),
    }),
    result: Shot,
  },
} satisfies Methods;
