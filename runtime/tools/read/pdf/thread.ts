// The worker thread that takes the text out of one PDF. It is bundled by itself, as dist/pdf-thread.mjs.
import './no-drawing.ts';
// With this loaded, PDF.js parses in this thread and starts no other.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocument, type PDFDocumentProxy, type PDFPageProxy, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { layOut } from './layout.ts';
import type { PdfJob, PdfMessage } from './messages.ts';

const tell = (message: PdfMessage): void => parentPort?.postMessage(message);

/** What was entered in a form is no part of the page's text. */
async function filledFields(page: PDFPageProxy): Promise<string[]> {
  const lines = (await page.getAnnotations()).flatMap(
    ({ fieldName, alternativeText, fieldValue, password, hidden }) => {
      const value = [fieldValue ?? []].flat().join(', ');
      return fieldName && value && value !== 'Off' && !password && !hidden
        ? `${alternativeText || fieldName}: ${value}`
        : [];
    },
  );
  return [...new Set(lines)];
}

async function textOf(document: PDFDocumentProxy, number: number): Promise<string> {
  const page = await document.getPage(number);
  const { items, styles } = await page.getTextContent();
  const runs = items
    .filter((item) => 'str' in item)
    .map((item) => ({ ...item, isFixedWidth: styles[item.fontName]?.fontFamily === 'monospace' }));
  const blocks = [layOut(runs, page.getViewport({ scale: 1 }).width), (await filledFields(page)).join('\n')];
  page.cleanup();
  return blocks.filter(Boolean).join('\n\n');
}

async function read({ data, cMaps, page }: PdfJob): Promise<void> {
  const options = { data, cMapUrl: cMaps, isEvalSupported: false, verbosity: VerbosityLevel.ERRORS };
  const document = await getDocument(options).promise;
  tell({ kind: 'opened', pageCount: document.numPages });
  for (let number = page ?? 1; number <= Math.min(page ?? document.numPages, document.numPages); number++) {
    const [result] = await Promise.allSettled([textOf(document, number)]);
    tell({ kind: 'page', number, text: result.status === 'fulfilled' ? result.value : null });
  }
}

await read(workerData).then(
  () => tell({ kind: 'done' }),
  (error: Error) => tell({ kind: 'unreadable', why: error.name === 'PasswordException' ? 'locked' : 'damaged' }),
);
