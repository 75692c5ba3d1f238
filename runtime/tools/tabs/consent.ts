// The questions about the person's own tabs.
import type { Approval } from '../../../machines/effects.ts';
import { refusalFor } from '../../actors/refusals.ts';
import type { OpenTab } from '../../browsers/shared/browser.ts';
import type { Lease } from '../../browsers/shared/leases.ts';
import { originOf } from '../../common/addresses.ts';
import type { Wording } from '../../common/languages.ts';
import { quote } from '../../common/quote.ts';
import type { Refusal } from '../../common/refusal.ts';
import type { Question } from '../../protocol/question.ts';
import type { Call } from '../shared/call.ts';

const describeTab = ({ title, url }: Lease): Wording => ({
  en: `${quote(title, 80)} on ${originOf(url)}`,
  zh: `${quote(title, 80)}（${originOf(url)}）`,
});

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
  const tab = describeTab(lease);
  const text = {
    en: `The agent asks to go on in the tab that you took over: ${tab.en}. Give it back?`,
    zh: `智能体请求在你接管的标签页 ${tab.zh}中继续。交还给它吗？`,
  };
  const refusal = refusalFor('interrupted', lease.tab);
  return askAboutTab(call, lease, { kind: 'resume', text, offers: ['once'] }, refusal, signal);
}

function askToReassign(call: Call, lease: Lease, signal: AbortSignal): Promise<Approval> {
  const tab = describeTab(lease);
  const asker = quote(call.scope.label);
  const text = {
    en: `Another conversation is waiting for your tab ${tab.en}. Let ${asker} have it instead?`,
    zh: `另一个对话正在等待你的标签页 ${tab.zh}。改交给 ${asker} 吗？`,
  };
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
  const purpose = {
    en: `work in your tab ${quote(open.title, 80)}`,
    zh: `在你的标签页 ${quote(open.title, 80)} 中操作`,
  };
  const asked = await access.requireOrigin(open.url, purpose, call.placeOf(lease.connection, lease));
  const given = resumed ?? asked;
  if (given) return given;
  if (shared) return { by: 'person', grant: shared };
  if (access.rules.personal || access.isAlwaysAllowed(origin) || call.scope.openedTabs.has(tab))
    return { by: 'policy' };
  const earlier = access.grants.forTab(scope, origin, tab);
  if (earlier) return { by: 'grant', grant: earlier };
  const { en, zh } = describeTab(lease);
  const text = { en: `Let the agent work in your tab ${en}?`, zh: `允许智能体在你的标签页 ${zh}中操作吗？` };
  const refusal = refusalFor('not_allowed', tab);
  return askAboutTab(call, lease, { kind: 'tab', text, offers: ['once', 'conversation', 'always'] }, refusal);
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
