// Actions that are no step of `browser_act`: a navigation, a script, a capture.
import type { Approval } from '../../../machines/effects.ts';
import type { Wording } from '../../common/languages.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Finding, Ready, Withheld } from '../../protocol/acting-link.ts';
import type { TaskKind } from '../../protocol/developer-link.ts';
import type { Question } from '../../protocol/question.ts';
import { approveOrdinary, denied } from './approval.ts';
import type { ActionReport, LeasedTab } from './leased-tab.ts';

/** `to` is an address, or back, forward or reload. */
export function goTo(
  tab: LeasedTab,
  to: string,
  approve: (signal: AbortSignal) => Promise<Approval>,
): Promise<ActionReport> {
  return tab.act({
    kind: 'navigate',
    destination: to,
    step: () => ({ action: 'navigate', values: [to] }),
    approve: (_, signal) => approve(signal),
  });
}

export interface Task {
  kind: TaskKind;
  /** What the person is asked to allow. A task that only reads has none, and is not asked about. */
  request?: Wording;
  /** What the person is asked, in every mode, when `locate` finds a named secret within reach. */
  requestNearSecret?: Wording;
  /** Finds where it would act, when that may not be the top frame. */
  locate?(signal: AbortSignal): Promise<Ready>;
  perform(ready: Ready, signal: AbortSignal): Promise<Withheld | Finding>;
}

/** Takes work that sends no input through the action chart, so that it is approved, fenced and journaled alike. */
export function runTask(
  tab: LeasedTab,
  { kind, request, requestNearSecret, locate, perform }: Task,
): Promise<ActionReport> {
  const topOrigin = (): string => new URL(tab.url).origin;
  let approvedOn: string;
  let ready: Ready;
  return tab.lease.enqueue(() =>
    tab.act({
      kind,
      async approve(_, signal) {
        await tab.requireOrigin();
        approvedOn = topOrigin();
        ready = (await locate?.(signal)) ?? { target: null, origin: approvedOn, checks: ['origin'], risk: null };
        if (ready.holdsSecret && requestNearSecret) return askNearSecret(tab, ready.origin, requestNearSecret, signal);
        return request ? approveOrdinary(tab, ready.origin, [request], signal) : { by: 'policy' };
      },
      async prepare() {
        if (topOrigin() === approvedOn) return ready;
        throw new Refusal('STALE_REF', 'The tab went to another site after the person was asked. Observe it again.');
      },
      dispatch: (signal) => perform(ready, signal),
    }),
  );
}

function askNearSecret(tab: LeasedTab, origin: string, request: Wording, signal: AbortSignal): Promise<Approval> {
  const danger =
    'This page holds one of your secrets, and a script can read it and disguise it so that it is not masked.';
  const text = {
    en: `On ${origin}, the agent is about to ${request.en}. ${danger} Allow it?`,
    zh: `在 ${origin} 上，智能体即将${request.zh}。此页面上有你的一项机密，脚本可以读取并伪装它，使它不被遮盖。允许吗？`,
  };
  const question: Question = { kind: 'risk', text, offers: ['once'] };
  return tab.call.access.ask({ question, origin, place: tab.place, refusal: denied(), signal });
}

export const done = (evidence: string, detail: string): Finding => ({ finding: 'effect', evidence, detail: [detail] });

export const withheld = ({ code, message }: Refusal): Withheld => ({ code, why: [message] });

/** Text that a page had a hand in, with a bar before each line so that none can pass for a line of ours. */
export const barred = (text: string): string[] =>
  text.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).map((line) => `| ${line}`);
