// Whether a table was read whole, and what shows that.
import type { Doubt, Pager } from '../../protocol/table-link.ts';

export interface Ending {
  isComplete: boolean;
  /** The evidence, or else the reason and how to go on. */
  why: string;
  /** It is partial only because no more rows were wanted. */
  isAtMaxRows?: boolean;
}

export const partial = (why: string): Ending => ({ isComplete: false, why });
const complete = (why: string): Ending => ({ isComplete: true, why });

export const AGAIN = 'Call again to read it from its first row.';
export const NARROW = "Narrow it with the page's own filters, and save each part.";

export const DOUBTS: Record<Doubt, string> = {
  gap: `Rows were missed as the list scrolled. ${AGAIN}`,
  stalled: `The page shows that it is loading, and no more rows came in 15 s. ${AGAIN}`,
  'request failed': `A request for more rows failed. Reload the page, then call again.`,
  columns:
    'The grid draws only some of its columns, and not all could be read. Hide some in the page, then call again.',
  collapsed: 'Some rows are folded, and those under them were not read. Expand them, then call again.',
  'long cell': 'A cell was cut at 32,000 characters. Use browser_read for the rest of it.',
};

export interface Tally {
  count: number;
  /** The same without titles. */
  records: number;
  pages: number;
  /** The total that the first page gave. */
  firstTotal: number | undefined;
}

/** Whether the page's own numbers say that nothing follows, even if its next control is still on. */
export function isLastPage({ page, pages, to, total }: Pager, { records }: Tally): boolean {
  if (total !== undefined) return (to ?? records) >= total;
  return page !== undefined && page === pages;
}

/**
 * Weighs the rows that were read against the page's own numbers, once no more can be had. `end` says how the table
 * ended; it is complete only if that is a true end, and the numbers can overrule it either way.
 */
export function judge(end: Ending, pager: Pager, { count, records, pages, firstTotal }: Tally): Ending {
  const { total, looseTotal, declared } = pager;
  const fits = (stated: number | undefined): boolean => stated === records || stated === count;
  if (pages > 1 && firstTotal !== undefined && total !== undefined && firstTotal !== total)
    return partial(`The page's total went from ${firstTotal} to ${total}, so rows may be missing or doubled. ${AGAIN}`);
  if (total !== undefined && records > total)
    return partial(
      `The page says that there are only ${total}, so some may be doubled or be no records. Check the file.`,
    );
  if (fits(total)) return complete(`The page's own total is ${total}.`);

  const stated = [total, declared, looseTotal].find((each) => each !== undefined && each > count);
  const rest = end.isComplete ? 'No more could be reached. If a control brings them, give it as next.' : end.why;
  if (stated !== undefined) return partial(`The page says that there are ${stated}. ${rest}`);
  if (pager.page !== undefined && pager.pages !== undefined && pager.page < pager.pages)
    return partial(`The page says that this is page ${pager.page} of ${pager.pages}. ${rest}`);
  // These may count only the rows of one page, so they do not outweigh a pager that may go on.
  const own = [declared, looseTotal].find(fits);
  if (own !== undefined && (end.isComplete || pages > 1)) return complete(`The page's own total is ${own}.`);
  return end;
}

export const TRUE_ENDS = {
  pager: complete('The pager is at its end.'),
  fullCircle: complete('After its last page, the pager led to the first again.'),
  emptyPage: complete('The page after the last is empty.'),
  noMore: complete('It has no pager, or none is left, and no more rows came at its end.'),
};
