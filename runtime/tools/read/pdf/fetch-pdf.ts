import { createReadStream } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isFile } from '../../../common/origin.ts';
import { Refusal } from '../../../common/refusal.ts';
import { sizeInWords } from '../../../common/size.ts';
import { MAX_PDF_BYTES, type PdfSource } from '../../../protocol/pdf-link.ts';
import type { LeasedTab } from '../../shared/leased-tab.ts';
import { PageFetcher } from '../../shared/page-fetch.ts';

/** Readers accept this much before a file's `%PDF-`. */
const HEADER_BYTES = 1024;

const tooLarge = (): Refusal =>
  new Refusal(
    'TOO_LARGE',
    `The PDF is larger than ${sizeInWords(MAX_PDF_BYTES)}, the limit. Ask the person for a smaller one.`,
  );

export async function collectPdf(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_PDF_BYTES) throw tooLarge();
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

async function requireSite(tab: LeasedTab, url: string): Promise<void> {
  if (/^(?:blob|data):/.test(url)) return;
  await tab.call.access.requireOrigin(url, { en: 'read a PDF from there', zh: '读取该网站的 PDF' }, tab.place);
}

/** The file, fetched with the person's sign-in. Nothing, if the address gives something else than a PDF. */
export async function fetchPdf(tab: LeasedTab, { document, url }: PdfSource): Promise<Buffer | undefined> {
  await requireSite(tab, url);
  if (isFile(url)) return collectPdf(createReadStream((await tab.call.workspace.read(fileURLToPath(url))).local));
  using fetcher = new PageFetcher(tab, tab.call.signal);
  const { status, type, bytes = 0, body, url: arrivedAt } = await fetcher.fetch({ document, url, shown: true });
  await requireSite(tab, arrivedAt);
  if (status !== 200) {
    const next = 'It may need a sign-in, or be served only once. Open it in a tab and use browser_screenshot.';
    throw new Refusal('UNAVAILABLE', `The server answered ${status} when asked for the PDF. ${next}`);
  }
  if (/^(?:image|video|audio)\//.test(type)) return undefined;
  if (bytes > MAX_PDF_BYTES) throw tooLarge();
  const file = await collectPdf(body);
  return type.includes('pdf') || file.subarray(0, HEADER_BYTES).includes('%PDF-') ? file : undefined;
}
