import type { Approval } from '../../machines/effects.ts';
import type { Terms } from '../../machines/grant.ts';
import type { Tenancy } from '../broker/tenancies.ts';
import { firstLook } from '../observation/calls.ts';
import { adopt, ownTabToClaim, reachOwn, wantsOwn } from '../own/calls.ts';
import { maskUrl } from '../protocol/mask.ts';
import { parseDestination, refuseIfForbidden, whyForbidden } from '../protocol/origin.ts';
import { OWN } from '../protocol/own-link.ts';
import type { Question } from '../protocol/question.ts';
import { quote } from '../protocol/quote.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { ArgumentsOf } from '../protocol/tools.ts';
import { askRoutine, standingApproval } from './approval.ts';
import type { Call } from './call.ts';
import { refusalFor } from './causes.ts';
import { claim } from './claim.ts';
import { follow } from './follow.ts';
import { Hold, originOf } from './hold.ts';
import { goTo, lookAfterArrival } from './navigate.ts';
import { outcomeLine } from './run-action.ts';
import { idOf, mayList, type OpenTab, openTabs } from './tab-list.ts';

type Arguments = ArgumentsOf<'browser_tabs'>;

async function findTab(call: Call, { tab, url, browser }: Arguments): Promise<OpenTab> {
  const tabs = await openTabs(call, browser);
  if (url && !tab) {
    const { origin, href } = parseDestination(url);
    refuseIfForbidden(href, call.rules.guardedPorts);
    const onSite = tabs.filter((open) => open.url.startsWith(`${origin}/`));
    const found = onSite.find((open) => open.url === href) ?? onSite.find((open) => open.url.startsWith(href));
    if (found) return found;
    throw new Refusal('NOT_FOUND', `No tab is at ${maskUrl(href)}. Open one with browser_tabs.`);
  }
  const usable = !tab && call.core.numbering.placeOf(call.scope.lastTab ?? '');
  const place = tab || usable ? call.core.numbering.placeOf(call.tabId(tab)) : undefined;
  const found = place
    ? tabs.find((open) => open.browser.session === place.session && open.chromeTab === place.chromeTab)
    : (tabs.find((open) => open.active && !whyForbidden(open.url, call.rules.guardedPorts)) ??
      tabs.find((open) => open.active));
  if (!found) throw new Refusal('NOT_FOUND', 'That tab is no longer open. List the tabs with browser_tabs.');
  return found;
}

const inWords = ({ title, url }: { title: string; url: string }): string => `${quote(title, 80)} on ${originOf(url)}`;

/** Asks about one of the person's tabs. A yes is their consent to it, on the site where it is now. */
function askAboutTab(
  call: Call,
  tenancy: Tenancy,
  question: Question,
  refusal: Refusal,
  signal?: AbortSignal,
): Promise<Approval> {
  const once: Terms = { covers: ['tab'], lasts: call.onceLasts };
  return call.ask({ question, origin: originOf(tenancy.url), where: tenancy, once, refusal, signal });
}

function askToResume(call: Call, tenancy: Tenancy, signal?: AbortSignal): Promise<Approval> {
  const text = `The agent asks to go on in the tab that you took over: ${inWords(tenancy)}. Give it back?`;
  return askAboutTab(
    call,
    tenancy,
    { kind: 'resume', text, offers: ['once'] },
    refusalFor('interrupted', tenancy.tab),
    signal,
  );
}

/** In restricted mode a tab of the person's needs their consent as well as an allowed origin; one question covers both. */
async function consentTo(call: Call, open: OpenTab, tenancy: Tenancy, resuming: boolean): Promise<Approval> {
  const { grants } = call.core;
  const { tab, lease } = tenancy;
  const scope = call.scope.address;
  const origin = originOf(open.url);
  const resumed = resuming ? await askToResume(call, tenancy) : undefined;
  const shared = open.shared ? grants.share({ scope, origin, tab, lease, lasts: call.onceLasts }) : undefined;
  const asked = await call.requireOrigin(open.url, `work in your tab ${quote(open.title, 80)}`, tenancy);
  const given = resumed ?? asked;
  if (given) return given;
  if (shared) return { by: 'person', grant: shared };
  if (call.rules.personal || call.scope.openedTabs.has(tab)) return { by: 'policy' };
  const earlier = grants.forTab(scope, origin, tab);
  if (earlier) return { by: 'grant', grant: earlier };
  const text = `Let the agent work in your tab ${inWords(open)}?`;
  return askAboutTab(
    call,
    tenancy,
    { kind: 'tab', text, offers: ['once', 'conversation'] },
    refusalFor('not_allowed', tab),
  );
}

/** Claiming a tab that the person has is a request to them, and nothing more. */
async function askForTab(call: Call, tenancy: Tenancy): Promise<void> {
  const { system } = call.core;
  const { lease, scope } = tenancy;
  if (scope === call.scope && system.get(lease)?.matches('claiming')) {
    await follow(system, lease, { until: (snapshot) => !snapshot.matches('claiming'), signal: call.signal });
  }
  const withPerson = (): boolean => ['interrupted', 'handedOff'].includes(system.get(lease)?.value as string);
  if (
    !withPerson() ||
    !system
      .get(call.scope.address)
      ?.matches({ live: { control: 'allowed', ...(!tenancy.browser.own && { view: 'visible' }) } })
  )
    return;
  const answered = new AbortController();
  void follow(system, lease, { until: () => !withPerson(), signal: answered.signal }).then(() => answered.abort());
  try {
    if (scope === call.scope) {
      await askToResume(call, tenancy, answered.signal);
      system.send(scope.address, { type: 'person.resumed', lease }, 'adapter');
    } else {
      await askToReassign(call, tenancy, answered.signal);
      system.send(lease, { type: 'person.reassigned' }, 'adapter');
    }
  } catch (error) {
    // The question is withdrawn when the person gives the tab back some other way, and the claim then goes on.
    if (withPerson()) throw error;
  } finally {
    answered.abort();
  }
}

function askToReassign(call: Call, tenancy: Tenancy, signal: AbortSignal): Promise<Approval> {
  const text = `Another conversation is waiting for your tab ${inWords(tenancy)}. Let ${quote(call.scope.label)} have it instead?`;
  return call.ask({
    question: { kind: 'resume', text, offers: ['once'] },
    origin: originOf(tenancy.url),
    where: tenancy,
    refusal: refusalFor('owned', tenancy.tab),
    signal,
  });
}

export async function claimTab(call: Call, args: Arguments): Promise<string> {
  const { core, scope, signal } = call;
  const own = await ownTabToClaim(call, args);
  const open = await findTab(call, own ? { action: 'claim', tab: own.tab, browser: OWN } : args);
  const tab = idOf(call, open);
  const existing = core.tenancies.onTab(tab);
  if (existing) await askForTab(call, existing);
  if (core.tenancies.onTab(tab)?.scope !== scope) {
    call.refuseIfForbidden(open.url, open.browser.own);
    const { browser, url, title, chromeTab } = open;
    await claim(core, {
      ...{ scope, tab, browser, url, title, signal },
      consent: (tenancy, resuming) => consentTo(call, open, tenancy, resuming),
      chromeTab: async () => chromeTab,
    }).catch((error) => {
      const secret = error instanceof Refusal && error.code === 'ORIGIN_DENIED' && !args.url && !mayList(call, open);
      throw secret ? new Refusal(error.code, error.message.replaceAll(originOf(url), "that tab's site")) : error;
    });
  }
  const hold = await call.hold(tab);
  hold.notes.push(...(own?.notes ?? []));
  return firstLook(hold).catch((error) => {
    const { code, message } = Refusal.from(error);
    if (!hold.isHeld) throw error;
    return `${hold.tabLine()}\nnote: the tab is yours, but its page cannot be seen now (${code}). ${message}`;
  });
}

export async function openTab(call: Call, { url: written, browser: wanted, window }: Arguments): Promise<string> {
  if (!written) throw new Refusal('INVALID_ARGUMENT', 'open needs a url.');
  const { core, scope, signal } = call;
  const { href } = parseDestination(written);
  const origin = originOf(href);
  const own = wantsOwn(call, wanted, window);
  call.refuseIfForbidden(href, own);
  const candidates = own ? ([await reachOwn(call, { window })] as const) : await core.browsers.matching(wanted);
  const lastUsed = core.numbering.placeOf(scope.lastTab ?? '')?.session;
  const browser = candidates.find(({ session }) => session === lastUsed) ?? candidates[0];
  const tab = core.numbering.newTab();
  const doing = `open ${maskUrl(href).slice(0, 300)} in a new tab`;
  let approval: Approval;
  const tenancy = await claim(core, {
    ...{ scope, tab, browser, url: href, title: '', signal },
    async consent(starting) {
      const hold = new Hold(call, starting);
      approval =
        (await call.requireOrigin(href, doing, starting)) ??
        standingApproval(hold, origin) ??
        (await askRoutine(hold, origin, [doing]));
      return approval;
    },
    async chromeTab({ lease }) {
      const chromeTab = await browser.peer.call('tabs.create', null);
      core.numbering.bind(tab, { session: browser.session, chromeTab });
      // The turn may have ended while Chrome was opening it.
      if (!core.system.get(lease)) core.tabCloser.close([tab]);
      else if (own) await adopt(call, tab, href);
      else core.system.send(scope.address, { type: 'tab.opened', tab }, 'extension');
      scope.openedTabs.add(tab);
      return chromeTab;
    },
  });
  const hold = await call.leased(tenancy.tab);
  const outcome = await goTo(hold, href, async () => approval);
  const seen = await lookAfterArrival(hold);
  if (seen.length === 0 || seen[0]?.startsWith('note:'))
    seen.unshift(call.allows(hold.url) ? hold.tabLine() : `${tab} "" (not an allowed site)`);
  return [...(outcome.status === 'verified' ? [] : [outcomeLine(outcome, `open ${tab}`)]), ...seen].join('\n');
}
