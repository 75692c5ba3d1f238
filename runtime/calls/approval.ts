import type { Approval } from '../../machines/effects.ts';
import { waivesRoutine } from '../policy/policy.ts';
import type { Ready } from '../protocol/acting-link.ts';
import type { Question } from '../protocol/question.ts';
import { quote } from '../protocol/quote.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Hold } from './hold.ts';

export const denied = (): Refusal =>
  new Refusal('APPROVAL_DENIED', 'The person did not approve it. Ask them how to go on.');

/** Who approves an ordinary step on this origin without a question, if anyone does. */
export function standingApproval({ call, tenancy }: Hold, origin: string): Approval | undefined {
  if (waivesRoutine(call.rules, origin)) return { by: 'policy' };
  const grant = call.core.grants.forSteps(call.scope.address, origin, tenancy.lease);
  return grant ? { by: 'grant', grant } : undefined;
}

/** One question for all the steps listed. */
export async function askRoutine(
  { call, tenancy }: Hold,
  origin: string,
  steps: string[],
  moot?: AbortSignal,
): Promise<Approval> {
  const list = steps.length === 1 ? ` ${steps[0]}` : steps.map((step, index) => `\n${index + 1}. ${step}`).join('');
  const perLease = call.rules.approvalMode === 'per-lease';
  const rest = perLease ? '\nThis also allows its later steps on this site, while it holds the tab.' : '';
  const text = `On ${origin}, allow the agent to:${list}${rest}`;
  return call.ask({
    question: { kind: 'routine', text, offers: ['once', 'conversation'] },
    origin,
    where: tenancy,
    once: perLease ? { covers: ['steps'], lasts: 'lease' } : undefined,
    refusal: denied(),
    signal: moot,
  });
}

export async function askRisky(
  { call, tenancy }: Hold,
  action: string,
  { origin, target, risk, subject }: Ready,
  moot: AbortSignal,
): Promise<Approval> {
  const element = target ? ` ${target.role} ${quote(target.name, 80)}` : '';
  const about = subject ? ` for ${quote(subject, 300)}` : '';
  const verb = action === 'dialog' ? 'accept the page’s dialog' : action;
  const text = `On ${origin}, the agent is about to ${verb}${element}${about}. This looks like ${risk}. Allow it?`;
  const question: Question = { kind: 'risk', text, offers: ['once'] };
  return call.ask({ question, origin, where: tenancy, refusal: denied(), signal: moot });
}
