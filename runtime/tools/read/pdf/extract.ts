// Runs the thread that reads a PDF, and ends it at a limit. A PDF is untrusted input to a large parser.
import { on } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Refusal } from '../../../common/refusal.ts';
import type { PdfJob, PdfMessage } from './messages.ts';

export interface PdfText {
  pageCount: number;
  /** By number, as far as they were read. A damaged one is null. */
  pages: Map<number, string | null>;
}

export interface Extraction {
  page?: number;
  signal: AbortSignal;
  limits?: typeof LIMITS;
  /** The folder of the built package. */
  dist?: URL;
}

export const LIMITS = { ms: 20_000, characters: 2_000_000, memoryMb: 768 };
const MEMORY_CHECK_MS = 50;

const UNREADABLE = {
  locked: 'The PDF is locked with a password. Ask the person to open it, then use browser_screenshot.',
  damaged: 'The PDF is damaged and cannot be read. Ask for another copy.',
};

/** So that the memory that the process gains can be put down to one file. */
const oneAtATime = pLimit(1);

/** Aborts at either limit. A thread's own limit on memory leaves out buffers, such as inflated streams. */
function watchLimits({ ms, memoryMb }: typeof LIMITS): Disposable & { signal: AbortSignal } {
  const exceeded = new AbortController();
  const most = process.memoryUsage.rss() + memoryMb * 2 ** 20;
  const timers = [
    setTimeout(() => exceeded.abort(), ms),
    setInterval(() => process.memoryUsage.rss() > most && exceeded.abort(), MEMORY_CHECK_MS),
  ];
  return { signal: exceeded.signal, [Symbol.dispose]: () => timers.forEach(clearTimeout) };
}

async function runThread(
  file: Uint8Array,
  { page, signal, limits = LIMITS, dist = new URL('.', import.meta.url) }: Extraction,
): Promise<PdfText> {
  signal.throwIfAborted();
  const data = new Uint8Array(file);
  const job: PdfJob = { data, page, cMaps: `${fileURLToPath(new URL('pdf-cmaps', dist))}/` };
  using watch = watchLimits(limits);
  const stop = AbortSignal.any([signal, watch.signal]);
  const thread = new Worker(new URL('pdf-thread.mjs', dist), {
    workerData: job,
    transferList: [data.buffer],
    resourceLimits: { maxOldGenerationSizeMb: limits.memoryMb },
    env: {},
    // PDF.js's warnings may quote the file, so they stay out of the log.
    stdout: true,
    stderr: true,
  });
  const text: PdfText = { pageCount: 0, pages: new Map() };
  let characters = 0;
  try {
    for await (const [message] of on(thread, 'message', { signal: stop }) as AsyncIterable<[PdfMessage]>) {
      if (message.kind === 'unreadable') throw new Refusal('UNAVAILABLE', UNREADABLE[message.why]);
      if (message.kind === 'opened') text.pageCount = message.pageCount;
      if (message.kind === 'page') {
        text.pages.set(message.number, message.text?.slice(0, limits.characters) ?? null);
        characters += message.text?.length ?? 0;
      }
      if (message.kind === 'done' || characters > limits.characters) break;
    }
  } catch (error) {
    const isAtLimit = stop.aborted || (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
    if (signal.aborted || !isAtLimit) throw error;
    if (text.pages.size === 0)
      throw new Refusal(
        'TOO_LARGE',
        'The PDF takes more time or memory to read than is allowed. Use browser_screenshot.',
      );
  } finally {
    await thread.terminate();
  }
  return text;
}

/** The text of every page, or of one. At a limit, the pages so far. */
export function extractText(file: Uint8Array, extraction: Extraction): Promise<PdfText> {
  return oneAtATime(() => runThread(file, extraction));
}
