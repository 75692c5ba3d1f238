import { PATIENCE_MS } from '../../machines/question.ts';
import type { Lease } from '../browsers/shared/leases.ts';
import type { ArgumentsOf } from '../protocol/tools/tools.ts';
import { readableTab } from './observe/look.ts';
import type { Call } from './shared/call.ts';
import { jobOf, noteDone } from './shared/job.ts';
import { LeasedTab } from './shared/leased-tab.ts';
import type { Reply } from './shared/reply.ts';
import { withTimeLimit } from './shared/time-limit.ts';

const SIGN_IN =
  /\b(?:sign|log)(?:ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?\b|authenticat|password|two-factor|2fa|登[录錄入]|anmeld/i;

/** Gives whether the person has pressed Continue. */
export async function handOver(call: Call, lease: Lease, reason: string, wait: boolean | undefined): Promise<boolean> {
  const handedOff = (): boolean => lease.is('handedOff');
  // The person was quicker than the call that came to wait for them.
  const answered = lease.resumed && lease.request === reason && lease.is('held');
  if (!answered) {
    lease.request = reason;
    // The chart does not move for a second handoff, but the person should see its reason.
    if (handedOff()) lease.yield(true);
    call.system.send(lease.address, { type: 'handoff.requested' }, 'adapter');
    if (!handedOff()) throw lease.refusal;
  }
  // The call ends before a client would cut it off. The handoff goes on, and another call can wait for it.
  if (wait) await withTimeLimit(call.signal, PATIENCE_MS, (signal) => lease.waitWhile(handedOff, signal));
  if (handedOff()) return false;
  await readableTab(call, lease.tab);
  return true;
}

export async function run(call: Call, { reason, wait, tab }: ArgumentsOf<'browser_handoff'>): Promise<Reply> {
  const lease = await call.leaseOn(tab);
  // A call that only comes back to wait is the same step.
  if (lease.is('held') && jobOf(call.scope).current.at(-1)?.step.action !== 'handoff')
    noteDone(new LeasedTab(call, lease), { action: 'handoff', reason, signIn: SIGN_IN.test(reason) || undefined });
  if (await handOver(call, lease, reason, wait))
    return { lines: [`The person pressed Continue, and ${lease.tab} is yours again.`] };
  const where = lease.connection.browser.isInSight(lease.tab)
    ? ' and sees your request'
    : ', but is not watching: ask them to open the live view (`reins browser open` prints its address)';
  const next =
    'Nothing in it can be seen until they press Continue. Call again with the same reason and wait, or end your turn.';
  return { lines: [`The person has ${lease.tab}${where}. ${next}`] };
}
