// What an element stands for, in words that outlast its page. Routines keep their targets this way.
import * as z from 'zod';

const text = z.string().max(2000);

/** Every part that is given must hold. Capitals, spacing and a label's trailing marks do not count. */
export const Meaning = z.strictObject({
  role: z.string().min(1).max(50),
  name: text,
  /** Whole cells of the row, card or list item that it is in. */
  row: z.array(text).max(12).optional(),
  /** The heading of the column that holds the first of those cells. */
  column: text.optional(),
  /** Words that occur somewhere in that row. */
  mentions: z.array(text).max(12).optional(),
  /** The title of the dialog that it is in. Without one, it is in no dialog. `#` stands for any number. */
  dialog: text.optional(),
  /** The legend or name of its group of fields. */
  group: text.optional(),
  /** The heading above it, where that tells it from others. */
  heading: text.optional(),
  /** The heading above it otherwise. It counts for as long as the page has that heading. */
  section: text.optional(),
  /** The other site that its link or form leads to. */
  leadsTo: text.optional(),
  /** CSS, for an element that words do not tell from the others. */
  selector: text.optional(),
  /** It is in a frame. */
  framed: z.boolean().optional(),
  /** A count, which is no part of its name, followed that name. */
  counted: z.boolean().optional(),
});
export type Meaning = z.infer<typeof Meaning>;

/** All that the page says of a step's target. Which cells matter is known only once the inputs are named. */
export const Description = Meaning.omit({ row: true, column: true, mentions: true, heading: true }).extend({
  /** The words around it. A `telling` cell is in no row of another element like it. */
  cells: z.array(z.object({ text, column: text.optional(), telling: z.boolean(), isField: z.boolean() })),
  /** It is one of a list's, so its row is a part of its meaning. */
  inRow: z.boolean(),
  /** Only its section tells it from others. */
  bySection: z.boolean(),
  /** Nothing tells it from another element of the page. */
  hasTwin: z.boolean(),
  /** It is a field for a password, a code, a card number or a key. */
  isSecret: z.boolean(),
  /** It is a button of a cookie notice, which a site shows only until it is answered. */
  answersCookies: z.boolean(),
});
export type Description = z.infer<typeof Description>;
