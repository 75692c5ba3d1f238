// The questions about the person's own tabs.
import type { Approval } from '../../../machines/effects.ts';
import { refusalFor } from '../../actors/refusals.ts';
import type { OpenTab } from '../../browsers/shared/browser.ts';
import type { Lease } from '../../browsers/shared/leases.ts';
import { originOf } from '../../common/addresses.ts';
import { quote } from '../../common/quote.ts';
import type { Refusal } from '../../common/refusal.ts';
import type { Question } from '../../protocol/question.ts';
import type { Call } from '../shared/call.ts';

const describeTab = ({ title, url }: Lease): string => `${quote(title, 80)} on ${originOf(url)}`;

/** A yes is the person's consent to the tab, on the site where it is now. */
function askAboutTab(
  call: Call,
  lease: Lease,
  question: Question,
  refusal: Refusal,
  signal?: AbortSignal,
): Promise<Approval> {
  return call.access.ask({
    question,
    origin: originOf(lease.url),
    place: call.placeOf(lease.connection, lease),
    once: lease.scope === call.scope ? { covers: ['tab'], lasts: call.access.onceLasts } : undefined,
    refusal,
    signal,
  });
}

function askToResume(call: Call, lease: Lease, signal?: AbortSignal): Promise<Approval> {
  const text = `The agent asks to go on in the tab that you took over: ${describeTab(lease)}. Give it back?`;
  const refusal = refusalFor('interrupted', lease.tab);
  return askAboutTab(call, lease, { kind: 'resume', text, offers: ['once'] }, refusal, signal);
}

function askToReassign(call: Call, lease: Lease, signal: AbortSignal): Promise<Approval> {
  const text = `Another conversation is waiting for your tab ${describeTab(lease)}. Let ${quote(call.scope.label)} have it instead?`;
  return askAboutTab(call, lease, { kind: 'resume', text, offers: ['once'] }, refusalFor('owned', lease.tab), signal);
}

/** In restricted mode a tab of the person's needs their consent as well as an allowed origin; one question covers both. */
export async function consentTo(call: Call, open: OpenTab, lease: Lease, resuming: boolean): Promise<Approval> {
  const { access } = call;
  const { tab } = lease;
  const scope = call.scope.address;
  const origin = originOf(open.url);
  const resumed = resuming ? await askToResume(call, lease) : undefined;
  const shared =
    open.shared && access.grants.share({ scope, origin, tab, lease: lease.address, lasts: access.onceLasts });
  const purpose = `work in your tab ${quote(open.title, 80)}`;
  const asked = await access.requireOrigin(open.url, purpose, call.placeOf(lease.connection, lease));
  const given = resumed ?? asked;
  if (given) return given;
  if (shared) return { by: 'person', grant: shared };
  if (access.rules.personal || call.scope.openedTabs.has(tab)) return { by: 'policy' };
  const earlier = access.grants.forTab(scope, origin, tab);
  if (earlier) return { by: 'grant', grant: earlier };
  const text = `Let the agent work in your tab ${describeTab(lease)}?`;
  const refusal = refusalFor('not_allowed', tab);
  return askAboutTab(call, lease, { kind: 'tab', text, offers: ['once', 'conversation'] }, refusal);
}

/** Claiming a tab that the person has taken is a request to them, and nothing more. */
export async function askForTakenTab(call: Call, lease: Lease): Promise<void> {
  const { system } = call;
  const scope = system.get(call.scope.address);
  const inView = lease.connection.browser.worksUnseen || scope?.matches({ live: { view: 'visible' } });
  if (!lease.isWithPerson || !inView || !scope?.matches({ live: { control: 'allowed' } })) return;
  // The person may give the tab back some other way, which withdraws the question and lets the claim go on.
  const settled = new AbortController();
  void lease.waitWhile(() => lease.isWithPerson, settled.signal).then(() => settled.abort());
  try {
    if (lease.scope === call.scope) {
      await askToResume(call, lease, settled.signal);
      system.send(call.scope.address, { type: 'person.resumed', lease: lease.address }, 'adapter');
    } else {
      await askToReassign(call, lease, settled.signal);
      system.send(lease.address, { type: 'person.reassigned' }, 'adapter');
    }
  } catch (error) {
    if (lease.isWithPerson) throw error;
  } finally {
    settled.abort();
  }
}
