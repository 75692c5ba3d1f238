// Reading a whole table. The worker keeps the place in it between these commands.
import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { Named, Permit, Target } from './target.ts';

/** Texts from left to right, each after the id of its column. */
const Cells = z.array(z.tuple([z.string(), z.string()]));
export type Cells = z.infer<typeof Cells>;

const Row = z.object({
  cells: Cells,
  /** It is one cell across the table, such as a group's title, and so no part of the page's own total. */
  isTitle: z.boolean().optional(),
});
export type Row = z.infer<typeof Row>;

/** Enough to find the same table again, once the page has been drawn anew or in a routine's later run. */
export const Shape = z.strictObject({
  kind: z.enum(['table', 'list']),
  /** A table's headers. For a list: CSS for its holder and for a card, and how many levels apart the two are. */
  words: z.array(z.string().max(2000)).max(1000),
  /** Which of the page's tables of this shape it is, from 0. */
  nth: z.int().min(0),
});
export type Shape = z.infer<typeof Shape>;

/** A sign that the rows which were read are not the whole table. */
export const Doubt = z.enum(['gap', 'stalled', 'request failed', 'columns', 'collapsed', 'long cell']);
export type Doubt = z.infer<typeof Doubt>;

const Batch = z.object({
  headers: Cells,
  rows: z.array(Row),
  /**
   * `more`: ask again. `scroll`: ask again, with leave to scroll. `probe`: the same, but only to see whether more
   * comes. `end`: no more comes without the pager.
   */
  next: z.enum(['more', 'scroll', 'probe', 'end']),
  doubts: z.array(Doubt),
});
export type Batch = z.infer<typeof Batch>;

/** What the page says of the table's size, and of the part that it shows. */
const Counts = z.object({
  page: z.number().optional(),
  pages: z.number().optional(),
  /** The numbers of this page's first and last rows. */
  from: z.number().optional(),
  to: z.number().optional(),
  total: z.number().optional(),
  /** A count near the table, such as "57 items", which may be of something else. */
  looseTotal: z.number().optional(),
});
export type Counts = z.infer<typeof Counts>;

const Pager = Counts.extend({
  /** The controls that can be pressed now. `back` leads to the first page, or towards it. */
  next: Named.optional(),
  back: Named.optional(),
  /** The pager shows that this is its last page. */
  isAtEnd: z.boolean(),
  /** A control that may bring more rows, but may as well do something else. */
  unsure: Named.optional(),
  /** With no pager: the control that stands next after the table. */
  beside: Named.optional(),
  /** The number of rows that the markup declares, titles included. */
  declared: z.number().optional(),
  footer: z.array(z.string()),
});
export type Pager = z.infer<typeof Pager>;

/** What a press on the pager did: added rows, turned the page, led to an empty table or to none, or nothing. */
const Turn = z.enum(['grew', 'turned', 'empty', 'lost', 'failed', 'stalled', 'same']);
export type Turn = z.infer<typeof Turn>;

export const tableMethods = {
  'table.open': {
    params: z.object({ permit: Permit, target: Target.optional(), shape: Shape.optional(), next: Target.optional() }),
    result: z.object({ shape: Shape, others: z.number(), next: Named.optional() }),
  },
  /** The rows after those that were taken already. A probe ends with the first that it brings. */
  'table.take': {
    params: z.object({ permit: Permit, mode: z.enum(['more', 'scroll', 'probe']), limit: z.number() }),
    result: Batch,
  },
  /** `patient` waits for a next control that is off while the page loads. */
  'table.pager': { params: z.object({ permit: Permit, patient: z.boolean() }), result: Pager },
  /** Waits for what comes of pressing a control that `table.pager` gave. `wasSeen`: the press had an effect. */
  'table.follow': { params: z.object({ permit: Permit, wasSeen: z.boolean() }), result: Turn },
} satisfies Methods;

/** Needs no lease, since it also follows a takeover. */
export const unleasedTableMethods = { 'table.close': { params: z.object({ lease: z.string() }) } } satisfies Methods;
