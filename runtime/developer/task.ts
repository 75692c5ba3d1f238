import { inTurn } from '../calls/act.ts';
import { askRoutine, standingApproval } from '../calls/approval.ts';
import type { Hold } from '../calls/hold.ts';
import { type Outcome, runAction } from '../calls/run-action.ts';
import type { Finding, Ready, Withheld } from '../protocol/acting-link.ts';
import type { TaskKind } from '../protocol/developer-link.ts';
import { Refusal } from '../protocol/refusal.ts';

export interface Task {
  kind: TaskKind;
  /** What the person is asked to allow. A task that only reads has none, and is not asked about. */
  request?: string;
  /** Finds where it would act, when that may not be the top frame. */
  locate?(signal: AbortSignal): Promise<Ready>;
  perform(ready: Ready, signal: AbortSignal): Promise<Withheld | Finding>;
}

/** Takes work that is no input step through the action chart, so that it is approved, fenced and journaled alike. */
export function runTask(hold: Hold, { kind, request, locate, perform }: Task): Promise<Outcome> {
  const topOrigin = (): string => new URL(hold.url).origin;
  let approvedOn: string;
  let ready: Ready;
  return inTurn(hold, () =>
    runAction(hold, {
      kind,
      async approve(_, moot) {
        await hold.requireOrigin();
        approvedOn = topOrigin();
        ready = (await locate?.(moot)) ?? { target: null, origin: approvedOn, checks: ['origin'], risk: null };
        if (!request) return { by: 'policy' };
        return standingApproval(hold, ready.origin) ?? askRoutine(hold, ready.origin, [request], moot);
      },
      async prepare() {
        if (topOrigin() === approvedOn) return ready;
        throw new Refusal('STALE_REF', 'The tab went to another site after the person was asked. Observe it again.');
      },
      dispatch: (signal) => perform(ready, signal),
    }),
  );
}

export const done = (evidence: string, detail: string): Finding => ({ finding: 'effect', evidence, detail: [detail] });

export const withheld = ({ code, message }: Refusal): Withheld => ({ code, why: [message] });

/** Text that a page had a hand in, with a bar before each line so that none can pass for a line of ours. */
export const barred = (text: string): string[] =>
  text.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).map((line) => `| ${line}`);
