// The questions that come before a step.
import type { Approval } from '../../../machines/effects.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import type { Question } from '../../protocol/question.ts';
import type { LeasedTab } from './leased-tab.ts';

export const denied = (): Refusal =>
  new Refusal('APPROVAL_DENIED', 'The person did not approve it. Ask them how to go on.');

/** Approves ordinary steps by the settings or a grant, and otherwise asks one question for all that are listed. */
export async function approveRoutine(
  { call: { access }, lease, place }: LeasedTab,
  origin: string,
  steps: string[],
  signal?: AbortSignal,
): Promise<Approval> {
  const standing = access.standingApproval(origin, lease.address);
  if (standing) return standing;
  const list = steps.length === 1 ? ` ${steps[0]}` : steps.map((step, index) => `\n${index + 1}. ${step}`).join('');
  const perLease = access.rules.approvalMode === 'per-lease';
  const rest = perLease ? '\nThis also allows its later steps on this site, while it holds the tab.' : '';
  const text = `On ${origin}, allow the agent to:${list}${rest}`;
  return access.ask({
    question: { kind: 'routine', text, offers: ['once', 'conversation'] },
    origin,
    place,
    once: perLease ? { covers: ['steps'], lasts: 'lease' } : undefined,
    refusal: denied(),
    signal,
  });
}

export async function askRisky(
  { call, place }: LeasedTab,
  action: string,
  { origin, target, risk, subject }: Ready,
  signal: AbortSignal,
): Promise<Approval> {
  const element = target ? ` ${target.role} ${quote(target.name, 80)}` : '';
  const about = subject ? ` for ${quote(subject, 300)}` : '';
  const verb = action === 'dialog' ? 'accept the page’s dialog' : action;
  const text = `On ${origin}, the agent is about to ${verb}${element}${about}. This looks like ${risk}. Allow it?`;
  const question: Question = { kind: 'risk', text, offers: ['once'] };
  return call.access.ask({ question, origin, place, refusal: denied(), signal });
}
