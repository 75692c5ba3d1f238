// The worker's log. It is kept in storage, so that it outlives a worker that dies. `reins doctor --bundle` reads it.
import { describeFailure } from '../../runtime/common/log.ts';
import { maskOutput } from '../../runtime/common/mask.ts';
import { VERSION } from '../../runtime/protocol/version.ts';

const STORAGE_KEY = 'log.v1';
const MAX_LINES = 200;
const MAX_LINE_CHARS = 500;

let writing: Promise<void> = Promise.resolve();
let lastMessage: string | undefined;

async function storedLines(): Promise<string[]> {
  const stored = await chrome.storage.local.get<{ [STORAGE_KEY]?: string[] }>(STORAGE_KEY);
  return stored[STORAGE_KEY] ?? [];
}

export function log(message: string): void {
  // A failure that repeats with every frame of a live view must not push out the lines before it.
  if (message === lastMessage) return;
  lastMessage = message;
  const line = `${new Date().toISOString()} ${maskOutput(message).slice(0, MAX_LINE_CHARS)}`;
  console.info(line);
  writing = writing
    .then(storedLines)
    .then((lines) => chrome.storage.local.set({ [STORAGE_KEY]: [...lines, line].slice(-MAX_LINES) }))
    .catch((error) => console.warn('Could not store the log:', error));
}

export function readLog(): Promise<string[]> {
  return writing.then(storedLines);
}

/** Sends `console.error` and every uncaught error to the log. */
export function startLog(): void {
  console.error = (...parts: unknown[]) =>
    log(parts.map((part) => (typeof part === 'string' ? part : describeFailure(part))).join(' '));
  addEventListener('error', ({ error }) => log(`Uncaught: ${describeFailure(error)}`));
  addEventListener('unhandledrejection', ({ reason }) => log(`Unhandled: ${describeFailure(reason)}`));
  // Chrome gives no notice when it ends a worker, so the next start is the only trace of that.
  log(`The worker of Reins ${VERSION} started.`);
}
