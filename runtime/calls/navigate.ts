import type { Approval } from '../../machines/effects.ts';
import { firstLook } from '../observation/calls.ts';
import { maskUrl } from '../protocol/mask.ts';
import { parseDestination, parseMove } from '../protocol/origin.ts';
import type { ArgumentsOf, ToolResult } from '../protocol/tools.ts';
import { changesAfter, inTurn } from './act.ts';
import { askRoutine, standingApproval } from './approval.ts';
import type { Call } from './call.ts';
import { type Hold, originOf } from './hold.ts';
import { type Outcome, outcomeLine, runAction } from './run-action.ts';

export function goTo(hold: Hold, to: string, approve: (moot: AbortSignal) => Promise<Approval>): Promise<Outcome> {
  return runAction(hold, {
    kind: 'navigate',
    destination: parseMove(to) ? null : to,
    step: () => ({ action: 'navigate', values: [to] }),
    approve: (_, moot) => approve(moot),
  });
}

/** The page that a navigation ended on. A redirect may have led to a site that the person must allow first. */
export function lookAfterArrival(hold: Hold): Promise<string[]> {
  return changesAfter(hold, async () => {
    await hold.requireOrigin();
    return [await firstLook(hold)];
  });
}

export async function navigate(call: Call, { to, tab }: ArgumentsOf<'browser_navigate'>): Promise<ToolResult> {
  const move = parseMove(to);
  const destination = move ?? parseDestination(to).href;
  const hold = await call.leased(tab);
  return inTurn(hold, async () => {
    const outcome = await goTo(hold, destination, async (moot) => {
      const doing = move ? `navigate: ${move}` : `navigate to ${maskUrl(destination).slice(0, 300)}`;
      const asked = move ? undefined : await call.requireOrigin(destination, doing, hold.tenancy);
      if (asked) return asked;
      const origin = originOf(move ? hold.url : destination);
      return standingApproval(hold, origin) ?? askRoutine(hold, origin, [doing], moot);
    });
    const arrived = outcome.status === 'refused' ? [] : await lookAfterArrival(hold);
    return { text: [outcomeLine(outcome, move ? `navigate ${move}` : 'navigate'), ...arrived].join('\n') };
  });
}
