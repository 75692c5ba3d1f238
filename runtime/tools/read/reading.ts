import type { TabResult } from '../../browsers/shared/leases.ts';
import { refuseIf } from '../../common/refusal.ts';
import type { Target } from '../../protocol/target.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { readPdf } from './pdf/read-pdf.ts';

/** The part of a tab that a call means. */
export interface Part {
  target?: Target;
  /** Of a PDF. */
  page?: number;
}

export type Reading = TabResult<'see.markdown'> & { notes: string[] };

/** A web page or a PDF as Markdown. With `article`, only a web page's main content. */
export async function readingOf(tab: LeasedTab, { target, page }: Part, article: boolean): Promise<Reading> {
  const source = await tab.send('pdf.find', { target });
  if (source) return { ...(await readPdf(tab, source, page)), complete: true, trimmed: false, unread: [], undrawn: [] };
  refuseIf(page && page > 1, 'page is for a PDF, and this is none. Go on with the cursor of the last answer.');
  return { ...(await tab.send('see.markdown', { target, article })), notes: [] };
}
