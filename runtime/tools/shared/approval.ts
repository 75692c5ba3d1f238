// The questions that come before a step.
import type { Approval } from '../../../machines/effects.ts';
import { inEachLanguage, type Wording } from '../../common/languages.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import type { Question } from '../../protocol/question.ts';
import type { LeasedTab } from './leased-tab.ts';

export const denied = (): Refusal =>
  new Refusal('APPROVAL_DENIED', 'The person did not approve it. Ask them how to go on.');

/** The risk guard names a risk in English. */
const RISKS_IN_CHINESE: Record<string, string> = {
  paying: '付款',
  deleting: '删除',
  publishing: '发布',
  'granting access': '授予访问权限',
  'entering a password': '输入密码',
  'a step that is hard to take back': '难以撤回的操作',
  'a final step, in a language that Reins cannot read': '最后一步，而 Reins 读不懂页面的语言',
};

export const riskInChinese = (risk: string): string =>
  (Object.hasOwn(RISKS_IN_CHINESE, risk) && RISKS_IN_CHINESE[risk]) || risk;

const numbered = (step: string, index: number): string =>
  `\n${index + 1}. ${step.charAt(0).toUpperCase()}${step.slice(1)}`;

function ordinaryText(origin: string, steps: Wording[], perLease: boolean): Wording {
  const all = inEachLanguage((language) =>
    steps
      .map((step) => step[language])
      .map(numbered)
      .join(''),
  );
  const only = steps.length === 1 ? steps[0] : undefined;
  const text = only
    ? { en: `On ${origin}, allow the agent to ${only.en}?`, zh: `在 ${origin} 上，允许智能体${only.zh}？` }
    : { en: `On ${origin}, allow the agent to:${all.en}`, zh: `在 ${origin} 上，允许智能体：${all.zh}` };
  if (!perLease) return text;
  return {
    en: `${text.en}\nThis also allows its later steps on this site, while it holds the tab.`,
    zh: `${text.zh}\n在它占用此标签页期间，这也会允许它在此网站上的后续操作。`,
  };
}

/** Approves ordinary steps by the settings or a grant, and otherwise asks one question for all that are listed. */
export async function approveOrdinary(
  { call: { access }, lease, place }: LeasedTab,
  origin: string,
  steps: Wording[],
  signal?: AbortSignal,
): Promise<Approval> {
  const standing = access.standingApproval(origin, lease.address);
  if (standing) return standing;
  const perLease = access.rules.approvalMode === 'per-lease';
  const text = ordinaryText(origin, steps, perLease);
  return access.ask({
    question: { kind: 'routine', text, offers: ['once', 'conversation', 'always'] },
    origin,
    place,
    once: perLease ? { covers: ['steps'], lasts: 'lease' } : undefined,
    refusal: denied(),
    signal,
  });
}

export async function askRisky(
  { call, place }: LeasedTab,
  step: Wording,
  { origin, risk, subject }: Ready,
  signal: AbortSignal,
): Promise<Approval> {
  const about = subject
    ? { en: ` for ${quote(subject, 300)}`, zh: `，涉及 ${quote(subject, 300)}` }
    : { en: '', zh: '' };
  const text = {
    en: `On ${origin}, the agent is about to ${step.en}${about.en}. This looks like ${risk}. Allow it?`,
    zh: `在 ${origin} 上，智能体即将${step.zh}${about.zh}。这看起来像是${riskInChinese(risk ?? '')}。允许吗？`,
  };
  const question: Question = { kind: 'risk', text, offers: ['once'] };
  return call.access.ask({ question, origin, place, refusal: denied(), signal });
}
