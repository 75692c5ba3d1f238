import { createHash } from 'node:crypto';
import { originOf } from '../../../common/addresses.ts';
import { Refusal } from '../../../common/refusal.ts';
import type { PdfSource } from '../../../protocol/pdf-link.ts';
import type { LeasedTab } from '../../shared/leased-tab.ts';
import { extractText, type PdfText } from './extract.ts';
import { fetchPdf } from './fetch-pdf.ts';
import { markdownOf } from './markdown.ts';

/** The PDF that was last read whole in a tab, so that each query need not parse it again. */
const createLastPdf = (): { key?: string; text?: PdfText } => ({});

async function textOf(tab: LeasedTab, source: PdfSource, page: number | undefined): Promise<PdfText | undefined> {
  const last = tab.memory(createLastPdf);
  const kept = (key: string): PdfText | undefined =>
    last.key === key && (!page || last.text?.pages.has(page)) ? last.text : undefined;
  // What the browser shows stays as it is. What a link leads to may change, and is known by its bytes.
  const shownKey = `${source.document} ${source.url}`;
  if (!source.isLink && tab.call.access.allows(source.url) && kept(shownKey)) return last.text;
  const file = await fetchPdf(tab, source);
  if (!file) return undefined;
  const key = source.isLink ? createHash('sha256').update(file).digest('hex') : shownKey;
  const text = kept(key) ?? (await extractText(file, { page, signal: tab.call.signal }));
  tab.lease.requireHeld();
  if (!page) Object.assign(last, { key, text });
  return text;
}

export async function readPdf(
  tab: LeasedTab,
  source: PdfSource,
  page: number | undefined,
): Promise<{ markdown: string; notes: string[] }> {
  const text = await textOf(tab, source, page);
  if (text) return markdownOf(text, page);
  throw new Refusal(
    'UNAVAILABLE',
    source.isLink
      ? `For that link ${originOf(source.url)} sent no PDF, but perhaps a sign-in or a preview. Click the link, and read what opens.`
      : 'Asked for the PDF again, the server sent something else, as it does for one that a form made. Use browser_screenshot.',
  );
}
