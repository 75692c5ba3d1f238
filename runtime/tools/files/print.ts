import { holdsKnown, knownIn, knownSecrets } from '../../common/known-secrets.ts';
import { maskText } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { sizeInWords } from '../../common/size.ts';
import type { Finding, Withheld } from '../../protocol/acting-link.ts';
import { counted } from '../observe/lines.ts';
import { extractText } from '../read/pdf/extract.ts';
import { collectPdf, fetchPdf } from '../read/pdf/fetch-pdf.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { StepReport } from '../shared/reply.ts';
import { done, runTask } from '../shared/task.ts';
import { safeStem, stemOf } from './file-names.ts';
import { notSaved } from './media.ts';

interface Printout {
  file: Buffer;
  stem: string;
  leftOut: string[];
}

async function* printedChunks(tab: LeasedTab, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (let ended = false; !ended; ) {
    const chunk = await tab.send('pdf.readPrinted', {}, signal);
    ended = chunk.done;
    yield Buffer.from(chunk.base64, 'base64');
  }
}

/** A page can print what it does not show, and the file also holds its title and its links' addresses. */
async function refuseIfHoldsSecret(file: Buffer, signal: AbortSignal): Promise<void> {
  if (knownSecrets().length === 0) return;
  const { pageCount, pages } = await extractText(file, { signal });
  if (pages.size < pageCount)
    throw new Refusal('TOO_LARGE', 'The printout is too long to check for secrets, so it was not saved.');
  const text = [...pages.values()].join('\n');
  // Among a file's raw bytes, every one-time code turns up.
  const inMarkup = knownIn(file.toString('latin1').replace(/stream\n[\s\S]*?\nendstream/g, '')).some(
    ({ isCode }) => !isCode,
  );
  if (inMarkup || holdsKnown(text) || holdsKnown(text.replaceAll('\n', '')))
    throw new Refusal(
      'APPROVAL_DENIED',
      'The printout would hold a named secret, so it was not saved. Use browser_read.',
    );
}

async function printoutOf(tab: LeasedTab, signal: AbortSignal): Promise<Printout> {
  const { url, title } = tab.lease;
  const shown = await tab.send('pdf.find', {}, signal);
  if (shown) {
    const file = await fetchPdf(tab, shown);
    if (file) return { file, stem: stemOf(url), leftOut: [] };
    throw new Refusal('UNAVAILABLE', 'The server does not send that PDF a second time. Ask the person to save it.');
  }
  const { hiddenFrames, hiddenSecrets } = await tab.send('pdf.print', {}, signal);
  const leftOut = [
    ...hiddenFrames.map((origin) => `a frame from ${origin}, which is not allowed`),
    ...(hiddenSecrets > 0 ? [`${counted(hiddenSecrets, 'element')} with a secret`] : []),
  ];
  const file = await collectPdf(printedChunks(tab, signal));
  return { file, stem: url.endsWith(title) ? new URL(url).hostname : maskText(title), leftOut };
}

async function print(tab: LeasedTab, signal: AbortSignal): Promise<Finding | Withheld> {
  try {
    const { file, stem, leftOut } = await printoutOf(tab, signal);
    await refuseIfHoldsSecret(file, signal);
    signal.throwIfAborted();
    const path = await tab.call.workspace.write(`${safeStem(stem) || 'page'}.pdf`, [file]);
    const gaps = leftOut.length > 0 ? `; left blank: ${leftOut.join('; ')}` : '';
    return done('file', `${quote(path, 1000)} ${sizeInWords(file.length)}${gaps}`);
  } catch (error) {
    return notSaved(error);
  }
}

/** Saves the page in the workspace as Chrome would print it. A tab that shows a PDF saves that very file. */
export async function printPage(tab: LeasedTab): Promise<StepReport> {
  const report = await runTask(tab, {
    kind: 'print',
    request: { en: "save the page as a PDF in the agent's folder", zh: '把页面存为 PDF，放入智能体的文件夹' },
    perform: (_, signal) => print(tab, signal),
  });
  return { ...report, step: 'print' };
}
