// What to do with a failure that nobody waits for: name the kinds that are expected, and log the rest.
// Everything logs through `console.error`, which the broker and the extension's worker mask and keep.
import { PAGE_GONE, PAGE_OFF_LIMITS } from './faults.ts';
import { LinkLost, NoBroker } from './peer.ts';
import { Refusal } from './refusal.ts';

const MAX_DETAIL_CHARS = 300;

const hasSystemCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

const EXPECTED = {
  /** The tab, frame or document has closed or navigated, or the debugger has left it. */
  pageGone(error: unknown): boolean {
    const { code, message } = Refusal.from(error);
    return code === 'STALE_REF' || PAGE_GONE.includes(message);
  },
  /** Chrome keeps extensions out of that page. */
  offLimits: (error: unknown) => PAGE_OFF_LIMITS.includes(Refusal.from(error).message),
  /** Reins itself said no: the lease has ended, a dialog is open, the target is not there. */
  refused: (error: unknown) => error instanceof Refusal && error.code !== 'UNAVAILABLE',
  /** The other end of a link has gone, or was never there. */
  disconnected: (error: unknown) =>
    error instanceof LinkLost ||
    error instanceof NoBroker ||
    hasSystemCode(error, 'ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ENOENT'),
  /** The file or process does not exist. */
  missing: (error: unknown) => hasSystemCode(error, 'ENOENT', 'ESRCH'),
  /** The wait was cancelled or ran out. */
  aborted: (error: unknown) => error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name),
};
export type ExpectedFailure = keyof typeof EXPECTED;

export function isExpected(error: unknown, expected: ExpectedFailure | ExpectedFailure[]): boolean {
  return [expected].flat().some((kind) => EXPECTED[kind](error));
}

/** An error for a log. A refusal or a parser's message may quote a page or typed text, so those are only named. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return 'an unknown error';
  if (error instanceof Refusal && error.code !== 'UNAVAILABLE') return error.code;
  if (error instanceof SyntaxError) return error.name;
  return `${error.name}: ${error.message}`.replace(/\s+/g, ' ').slice(0, MAX_DETAIL_CHARS);
}

/** A handler that logs "Could not `task`". Use it as `save().catch(logFailure('save the tabs'))`. */
export function logFailure(task: string): (error: unknown) => undefined {
  return (error) => {
    console.error(`Could not ${task}: ${describeFailure(error)}`);
  };
}

/** The same, but silent for the named kinds: `detach().catch(logUnless('pageGone', 'detach the debugger'))`. */
export function logUnless(expected: ExpectedFailure | ExpectedFailure[], task: string): (error: unknown) => undefined {
  return (error) => {
    if (!isExpected(error, expected)) logFailure(task)(error);
  };
}

/** Waits for all of `work`, whatever fails, and logs the failures that are not of the named kinds. */
export function settleAll(
  work: unknown[],
  expected: ExpectedFailure | ExpectedFailure[],
  task: string,
): Promise<unknown> {
  return Promise.all(work.map((each) => Promise.resolve(each).catch(logUnless(expected, task))));
}

/** For a second branch of a promise, such as a queue's, when whoever awaits the first gets the error. */
export function reportedToCaller(): undefined {}
