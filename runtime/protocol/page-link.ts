// What the worker and its scripts in a page agree on. Those scripts carry no zod, so this file has none.

/** The `twist` of our pointer. No mouse has one, and it survives into cross-site frames. */
export const POINTER_MARK = 173;

export interface Point {
  x: number;
  y: number;
}

/** `pan` is where the part of the viewport that shows begins. It is 0,0 unless the page is pinched to zoom. */
export interface Aim {
  point: Point;
  pan: Point;
}

/** A page as it was when a step's form or write made it leave, to compare the next page with. */
export interface Submission {
  path: string;
  /** The names of the form's fields, by which it is known if it comes back. */
  fields: string;
  writes: boolean;
  /** What the fields held, secrets left out. */
  entries: string[];
  /** The error messages that it showed already. */
  complaints: string[];
}

/** What a page says unasked. */
export type PageNotice =
  | { notice: 'input'; kind: 'press' | 'key' | 'wheel'; key?: string; at: number }
  | { notice: 'reached' }
  | { notice: 'submitted'; submission: Submission }
  | { notice: 'slot'; token: string }
  | { notice: 'copied'; text: string };

export const MAX_SELECTION_CHARS = 10_000;

/** On the root element of a page where an agent could approve itself, under whatever address that page is reached. */
export const CONTROLS_MARK = 'data-reins-controls';
