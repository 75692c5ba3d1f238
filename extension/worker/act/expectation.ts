import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Phrase, Step } from '../../../runtime/protocol/acting-link.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { Blockers } from './blockers.ts';
import { type ConditionStatus, waitFor } from './condition.ts';
import { isPageStopped } from './follow-up.ts';
import { effect, mismatch } from './plan.ts';

const EXPECT_MS = 5000;

interface Expecting {
  expect: NonNullable<Step['expect']>;
  /** What the step came to without it. */
  found: Finding;
  heldBefore: boolean;
  /** The frame that got the input, if any was sent. */
  frame: Frame | undefined;
}

/** A stray exception proves less than an `expect`, and an error message may be the very thing expected. */
function contradicts({ finding, evidence, detail }: Finding, text: string | undefined): boolean {
  if (finding !== 'mismatch' || evidence === 'fault') return false;
  const names = (part: Phrase[number]): boolean =>
    typeof part === 'string' && text !== undefined && part.toLowerCase().includes(text.toLowerCase());
  return !(evidence === 'validation' && detail.some(names));
}

async function failureSince(tab: LeasedTab, frame: Frame | undefined): Promise<Finding | undefined> {
  if (!frame || frame.gone) return undefined;
  using blockers = new Blockers(tab);
  try {
    const late = await frame.call('concludeAfterExpect');
    return late ? await blockers.resolve(late) : undefined;
  } catch (error) {
    if (isPageStopped(error)) return undefined;
    throw error;
  }
}

/** An `expect` that is met verifies a step, unless it held before the input or the step is known to have failed. */
export async function withExpectation(
  tab: LeasedTab,
  { expect, found, heldBefore, frame }: Expecting,
  signal: AbortSignal,
): Promise<Finding> {
  // The step rests on a fill that did not last, so nothing that follows from it is what was meant.
  if (found.undid) return found;
  const { timeoutMs = EXPECT_MS, ...condition } = expect;
  const { unmet, caveat, isUnknown } = await waitFor(tab, condition, timeoutMs, signal).catch(
    (error): ConditionStatus => {
      if (error instanceof Refusal && (error.code === 'DIALOG_OPEN' || error.code === 'ORIGIN_DENIED'))
        return { unmet: ['the page cannot be read'] };
      throw error;
    },
  );
  if (unmet && isUnknown) return { ...found, detail: [...found.detail, '; expect was not checked: ', ...unmet] };
  if (unmet) return mismatch('expect', 'expect was not met: ', ...unmet, '; ', ...found.detail);
  if (heldBefore) return { ...found, detail: [...found.detail, '; expect already held before the step'] };

  const failure = contradicts(found, expect.text) ? found : await failureSince(tab, frame);
  if (failure && failure.finding !== 'nothing' && failure.finding !== 'effect')
    return { ...failure, detail: ['expect was met, but ', ...failure.detail] };
  const isTelling = found.finding === 'effect' || found.finding === 'mismatch';
  return effect(
    'expect',
    caveat ? `expect was met (${caveat})` : 'expect was met',
    ...(isTelling ? ['; ', ...found.detail] : []),
  );
}
