// Text that was read on one site and is about to go to another: remembering it, saying so, and asking.
import { originOf } from '../../common/addresses.ts';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import { isListed } from '../../common/wildcards.ts';
import type { Question } from '../../protocol/question.ts';
import type { Call } from './call.ts';
import type { LeasedTab } from './leased-tab.ts';

/** Where text is going, and the other sites on which it was read. */
export interface Crossing {
  to: string;
  from: string[];
}

/** Page text that looked like this would have been quoted. */
const TAB_LINE = /^t\d+ "(?:[^"\\]|\\.)*" (\w+:\/\/\S+)/;

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Puts a reply down to its tab's site. In a reply about several tabs, each tab's line starts that tab's part. */
export function noteRead({ scope, lease }: Call, reply: string, args: unknown): void {
  const { read, firstSites } = scope.crossings;
  let site = lease && originOf(lease.url);
  if (lease && !firstSites.has(lease.tab)) firstSites.set(lease.tab, null);
  const bySite = new Map<string, string[]>();
  for (const line of reply.split('\n')) {
    const address = TAB_LINE.exec(line)?.[1];
    if (address) site = originOf(address);
    if (!site) continue;
    if (!bySite.has(site)) bySite.set(site, []);
    bySite.get(site)?.push(line);
  }
  for (const [origin, lines] of bySite) read.note(origin, lines.join('\n'), stringsIn(args));
}

/** Notes where the person had a tab, before the agent can take it elsewhere. */
export function noteClaim({ scope }: Call, tab: string, url: string): void {
  const { firstSites } = scope.crossings;
  if (!firstSites.has(tab) && !scope.openedTabs.has(tab)) firstSites.set(tab, originOf(url));
}

/** From now on, each question of this call about the receiving site says what goes there. */
export function announce(call: Call, crossing: Crossing): Crossing {
  if (crossing.from.length > 0) call.access.carried.set(crossing.to, crossing.from);
  return crossing;
}

export function announceAddress(call: Call, address: string): Crossing {
  const from = /^https?:/.test(address) ? call.scope.crossings.read.sourcesOfAddress(address) : [];
  return announce(call, { to: originOf(address), from });
}

/** A tab that an agent opened, or took to the site, does not count: it could then make any site count. */
async function isOpenForPerson({ browsers, scope, system, tabs }: Call, origin: string): Promise<boolean> {
  const byAgents = system.all('scope').flatMap(([, { context }]) => context.opened);
  const isPersons = (tab: string): boolean => {
    const firstSite = scope.crossings.firstSites.get(tab);
    if (firstSite !== undefined) return firstSite === origin;
    return !byAgents.includes(tab) && !scope.openedTabs.has(tab) && !tabs.leases.onTab(tab);
  };
  const person = browsers.named(undefined);
  const answers = browsers.connections
    .filter(({ browser }) => browser === person)
    .map(async ({ peer, session }) => {
      const open = (await peer.call('tabs.list', null).catch(logUnless('disconnected', 'list the tabs'))) ?? [];
      return open.some(
        ({ url, chromeTab }) => originOf(url) === origin && isPersons(tabs.numbering.tabAt({ session, chromeTab })),
      );
    });
  return (await Promise.all(answers)).includes(true);
}

/** In personal mode nothing else would be asked, so this asks once for each pair of sites, unless the person knows the receiver. */
export async function approveCrossing(tab: LeasedTab, { to, from }: Crossing, signal?: AbortSignal): Promise<void> {
  const { access, scope } = tab.call;
  const { grants } = scope.crossings;
  const unapproved = from.filter((source) => !access.grants.isActive(grants.get(`${source} ${to}`) ?? ''));
  if (unapproved.length === 0 || !access.rules.personal || isListed(to, access.rules.allowedOrigins)) return;
  if (await isOpenForPerson(tab.call, to)) return;
  const text = {
    en: `Allow the agent to send text to ${to}? You have neither allowed that site nor opened it. A yes holds between these sites for this conversation.`,
    zh: `允许智能体向 ${to} 发送文字吗？你既没有允许过、也没有打开该网站。同意后，本次对话中这些网站之间不再询问。`,
  };
  const question: Question = { kind: 'risk', text, offers: ['once'] };
  const why = `It would take text from ${unapproved.join(' and ')} to ${to}, which the person has not allowed.`;
  const { grant = '' } = await access.ask({
    question,
    origin: to,
    place: tab.place,
    once: { covers: [], lasts: 'conversation' },
    refusal: new Refusal('APPROVAL_DENIED', `${why} Ask them how to go on.`),
    signal,
  });
  for (const source of unapproved) grants.set(`${source} ${to}`, grant);
}
