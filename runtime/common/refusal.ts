import * as z from 'zod';
import { explainFault } from './faults.ts';

// Marked as pure so that the page script, which needs only the class below, is built without zod.
export const RefusalCode = /* @__PURE__ */ z.enum([
  'STALE_REF',
  'COVERED',
  'DISABLED',
  'AMBIGUOUS',
  'NOT_FOUND',
  'NOT_VISIBLE',
  'NOT_EDITABLE',
  'UNSTABLE',
  'FOCUS_LOST',
  'DIALOG_OPEN',
  'NOT_CLAIMED',
  'TAB_OWNED',
  'INTERRUPTED',
  'REVOKED',
  'BLOCKED',
  'BUSY',
  'CANCELLED',
  'ORIGIN_DENIED',
  'APPROVAL_DENIED',
  'PATH_DENIED',
  'INVALID_ARGUMENT',
  'SIDE_EFFECT',
  'DRM',
  'TOO_LARGE',
  'TIMEOUT',
  'NO_BROWSER',
  'VERSION_MISMATCH',
  'UNAVAILABLE',
]);
export type RefusalCode = z.infer<typeof RefusalCode>;

/** An expected "no". Its message names the cause and the next step, and it crosses every link with its code. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }

  /** A fault becomes `UNAVAILABLE`, in plain words, so that the model always gets a code and a next step. */
  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal('UNAVAILABLE', explainFault(error) ?? (error as Error).message);
  }

  /** The code and the message, on one line. */
  get line(): string {
    return `${this.code} ${this.message.replace(/\s*[\n\r\u0085\u2028\u2029]\s*/g, ' ')}`;
  }
}

/** Refuses a call's arguments. */
export function refuseIf(wrong: unknown, message: string): void {
  if (wrong) throw new Refusal('INVALID_ARGUMENT', message);
}
