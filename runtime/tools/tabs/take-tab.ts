// The two ways to come by a tab: claiming one that is open, and opening one.
import type { Approval } from '../../../machines/effects.ts';
import type { Browser, OpenTab } from '../../browsers/shared/browser.ts';
import type { Claim } from '../../browsers/shared/claims.ts';
import { originOf } from '../../common/addresses.ts';
import { maskUrl } from '../../common/mask.ts';
import { parseDestination } from '../../common/origin.ts';
import { Refusal } from '../../common/refusal.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { firstLook, lookAfterArrival, readableTab } from '../observe/look.ts';
import { approveOrdinary } from '../shared/approval.ts';
import type { Call } from '../shared/call.ts';
import { announceAddress, approveCrossing, noteClaim } from '../shared/crossing.ts';
import { noteDone } from '../shared/job.ts';
import { LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { goTo } from '../shared/task.ts';
import { askForTakenTab, consentTo } from './consent.ts';

type Arguments = ArgumentsOf<'browser_tabs'>;

async function lease(call: Call, open: OpenTab, addressIsKnown: boolean): Promise<void> {
  call.access.refuseIfForbidden(open.url, open.connection.browser);
  try {
    await call.tabs.claims.claim({
      ...open,
      tab: open.id,
      scope: call.scope,
      signal: call.signal,
      consent: (starting, resuming) => consentTo(call, open, starting, resuming),
      chromeTab: async () => open.chromeTab,
    });
  } catch (error) {
    if (!(error instanceof Refusal) || addressIsKnown || call.access.mayList(open)) throw error;
    throw new Refusal(error.code, error.message.replaceAll(originOf(open.url), "that tab's site"));
  }
}

export async function claimTab(call: Call, args: Arguments): Promise<Reply['lines']> {
  const { leases } = call.tabs;
  const named = args.tab ? call.tabId(args.tab) : undefined;
  const { browser, query } = call.browsers.forClaim(call.scope, { tab: named, url: args.url, browser: args.browser });
  const { tab: open, notes } = await browser.findTab(call.access, query);
  const existing = leases.onTab(open.id);
  if (!existing) noteClaim(call, open.id, open.url);
  if (existing?.scope === call.scope) await existing.waitWhile(() => existing.is('claiming'), call.signal);
  if (existing) await askForTakenTab(call, existing);
  if (leases.onTab(open.id)?.scope !== call.scope) await lease(call, open, Boolean(args.url));
  const tab = await readableTab(call, open.id);
  call.notes.push(...notes);
  return firstLook(tab).catch((error) => {
    const { code, message } = Refusal.from(error);
    if (!tab.isHeld) throw error;
    return [tab.tabLine(), `note: the tab is yours, but its page cannot be seen now (${code}). ${message}`];
  });
}

/** Opens and leases a blank tab that is meant for `url`. Gives its id. */
export async function leaseNewTab(
  call: Call,
  { browser, wanted }: { browser: Browser; wanted: Parameters<Browser['connect']>[1] },
  url: string,
  consent: Claim['consent'],
): Promise<string> {
  const { access, browsers, scope, signal } = call;
  const { numbering, claims } = call.tabs;
  access.refuseIfForbidden(url, browser);
  const connection = await browser.connect(access, wanted);
  const id = numbering.newTab();
  await claims.claim({
    scope,
    tab: id,
    connection,
    url,
    title: '',
    signal,
    consent,
    async chromeTab(starting) {
      const chromeTab = await connection.peer.call('tabs.create', null);
      numbering.bind(id, { session: connection.session, chromeTab });
      // The turn may have ended while Chrome was opening it.
      if (starting.hasEnded) browsers.closeTabs([id]);
      else await browser.adoptTab(access, id, url);
      scope.openedTabs.add(id);
      return chromeTab;
    },
  });
  return id;
}

export async function openTab(call: Call, args: Arguments): Promise<Reply['lines']> {
  if (!args.url) throw new Refusal('INVALID_ARGUMENT', 'open needs a url.');
  const { access, browsers, scope } = call;
  const { href } = parseDestination(args.url);
  const address = maskUrl(href).slice(0, 300);
  const doing = { en: `open ${address} in a new tab`, zh: `在新标签页中打开 ${address} ` };
  let approval: Approval;
  const id = await leaseNewTab(
    call,
    { browser: browsers.forNewTab(scope, args), wanted: args },
    href,
    async (starting) => {
      const tab = new LeasedTab(call, starting);
      const crossing = announceAddress(call, href);
      approval =
        (await access.requireOrigin(href, doing, tab.place)) ?? (await approveOrdinary(tab, originOf(href), [doing]));
      await approveCrossing(tab, crossing);
      return approval;
    },
  );
  const tab = await leasedTab(call, id);
  const report = await goTo(tab, href, async () => approval);
  if (report.outcome === 'verified') noteDone(tab, { action: 'navigate', url: href });
  const { seen, lines } = await lookAfterArrival(tab);
  const header = access.allows(tab.url) ? tab.tabLine() : `${id} "" (not an allowed site)`;
  const failure = report.outcome === 'verified' ? [] : [{ ...report, step: `open ${id}` }];
  return [...failure, ...(seen ? [] : [header]), ...lines];
}
