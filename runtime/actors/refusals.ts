import type { Cause } from '../../machines/effects.ts';
import { Refusal, type RefusalCode } from '../common/refusal.ts';

const CLAIM_AGAIN = 'Claim it again with browser_tabs.';
const PERSON_RESUMES = 'Only they can give it back: claim it to ask them, or wait for their next message.';

const EXPLANATIONS: Record<Cause, [RefusalCode, (tab: string) => string]> = {
  released: ['NOT_CLAIMED', (tab) => `${tab} was released. ${CLAIM_AGAIN}`],
  turn_ended: ['NOT_CLAIMED', (tab) => `${tab} was released when the turn ended. ${CLAIM_AGAIN}`],
  interrupted: ['INTERRUPTED', (tab) => `The person took over ${tab}. ${PERSON_RESUMES}`],
  handed_off: ['INTERRUPTED', (tab) => `${tab} is handed to the person. ${PERSON_RESUMES}`],
  blocked: [
    'BLOCKED',
    (tab) =>
      `Another extension's frame, such as a password manager's menu, is in ${tab}, and Chrome allows no control until ` +
      'it goes. Control resumes by itself then: use browser_wait, or browser_handoff to ask the person to close it.',
  ],
  busy: ['BUSY', (tab) => `${tab} is busy with another call. Wait for that result, then try again.`],
  stopped: [
    'REVOKED',
    () =>
      'The person pressed Stop. Use the browser again only once they allow it, in the Reins popup or live view, or by their next message.',
  ],
  hidden: [
    'REVOKED',
    () => 'The person switched to another conversation. The browser can be used again when they come back to this one.',
  ],
  expired: ['REVOKED', (tab) => `The lease on ${tab} expired unused. ${CLAIM_AGAIN}`],
  cancelled: ['CANCELLED', () => 'The call was cancelled.'],
  owned: [
    'TAB_OWNED',
    (tab) => `${tab} belongs to another conversation. Open a tab of your own, or wait until it is released.`,
  ],
  not_allowed: ['APPROVAL_DENIED', (tab) => `The person did not allow ${tab}. Ask them how to go on.`],
  reassigned: ['REVOKED', (tab) => `The person let another conversation have ${tab}. Open a tab of your own.`],
  scope_ended: ['REVOKED', () => 'This conversation has ended.'],
  client_lost: [
    'REVOKED',
    (tab) => `The connection to Reins was lost, which ended the lease on ${tab}. ${CLAIM_AGAIN}`,
  ],
  browser_lost: ['REVOKED', (tab) => `The browser disconnected, which ended the lease on ${tab}. ${CLAIM_AGAIN}`],
  tab_lost: ['REVOKED', (tab) => `${tab} was closed, crashed or left the web. List the tabs with browser_tabs.`],
  attach_failed: ['UNAVAILABLE', (tab) => `Chrome would not let Reins control ${tab}. Try another tab.`],
  broker_restarted: ['REVOKED', (tab) => `Reins restarted, which ended the lease on ${tab}. ${CLAIM_AGAIN}`],
};

export function refusalFor(cause: Cause, tab: string): Refusal {
  const [code, explain] = EXPLANATIONS[cause];
  return new Refusal(code, explain(tab));
}
