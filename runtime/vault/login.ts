import type { Browser } from '../broker/browsers.ts';
import { inTurn } from '../calls/act.ts';
import { denied } from '../calls/approval.ts';
import type { Call } from '../calls/call.ts';
import { type Hold, pageOf } from '../calls/hold.ts';
import { goTo, lookAfterArrival } from '../calls/navigate.ts';
import { outcomeLine } from '../calls/run-action.ts';
import { openTabs } from '../calls/tab-list.ts';
import { openTab } from '../calls/take-tab.ts';
import { reachOwn } from '../own/calls.ts';
import { waivesRoutine } from '../policy/policy.ts';
import { parseAddress } from '../protocol/origin.ts';
import { OWN } from '../protocol/own-link.ts';
import { quote } from '../protocol/quote.ts';
import { Refusal } from '../protocol/refusal.ts';
import { type Credentials, isOnSite } from '../protocol/sign-in.ts';
import type { ArgumentsOf, ToolResult } from '../protocol/tools.ts';
import { readSite, replaceSite } from './site-data.ts';
import type { SignIn } from './vault.ts';

type Arguments = ArgumentsOf<'browser_login'>;

const keyOf = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;
const contentsOf = ({ cookies, storage }: Credentials): string =>
  `${counted(cookies.length, 'cookie')}, ${counted(storage.length, 'storage item')}`;

function nameOf({ name, action }: Arguments): string {
  if (name?.trim()) return name.trim();
  throw new Refusal('INVALID_ARGUMENT', `${action} needs a name, such as "shop-work".`);
}

async function siteOf(url: string): Promise<string> {
  const { protocol, hostname } = new URL(url);
  if (!/^https?:$/.test(protocol)) throw new Refusal('INVALID_ARGUMENT', 'Only an http(s) site has a sign-in.');
  // The list of public suffixes would slow every start of the broker.
  return (await import('./site.ts')).siteOfHost(hostname);
}

async function find(call: Call, args: Arguments): Promise<SignIn> {
  const name = nameOf(args);
  const signIns = await call.core.vault.read(call.passphrase);
  const found = signIns.find((signIn) => keyOf(signIn.name) === keyOf(name));
  if (found) return found;
  const known = signIns.map((signIn) => quote(signIn.name)).join(', ') || 'none';
  throw new Refusal('NOT_FOUND', `No sign-in is called ${quote(name)}. Saved: ${known}.`);
}

/** Saving again renews a sign-in. It never takes the name from another site's. */
function refuseIfTaken(signIns: SignIn[], name: string, site: string): void {
  const holder = signIns.find((other) => keyOf(other.name) === keyOf(name) && other.site !== site);
  if (holder)
    throw new Refusal('INVALID_ARGUMENT', `${quote(name)} is a sign-in for ${holder.site}. Choose another name.`);
}

async function store(call: Call, name: string, url: string, credentials: Credentials): Promise<string> {
  const site = await siteOf(url);
  if (credentials.cookies.length + credentials.storage.length === 0)
    throw new Refusal('NOT_FOUND', `That browser has no cookies or local storage for ${site}. Sign in there first.`);
  // A masked path leads nowhere.
  const page = pageOf(url).includes('***') ? new URL(url).origin : pageOf(url);
  await call.core.vault.update(call.passphrase, (signIns) => {
    refuseIfTaken(signIns, name, site);
    const others = signIns.filter((other) => keyOf(other.name) !== keyOf(name));
    return [...others, { name, site, page, savedAt: Date.now(), ...credentials }];
  });
  return `${quote(name)} for ${site} (${contentsOf(credentials)})`;
}

/** A routine question about something that is no step in a tab. */
async function approve(call: Call, origin: string, doing: string, browser?: Browser): Promise<void> {
  if (waivesRoutine(call.rules, origin)) return;
  const text = `Allow the agent to ${doing}?`;
  await call.ask({
    question: { kind: 'routine', text, offers: ['once'] },
    origin,
    where: { browser },
    refusal: denied(),
  });
}

async function list(call: Call): Promise<string> {
  const lines = (await call.core.vault.read(call.passphrase)).map(
    (signIn) =>
      `${quote(signIn.name)} ${signIn.site} saved ${new Date(signIn.savedAt).toISOString().slice(0, 10)} (${contentsOf(signIn)})`,
  );
  return lines.join('\n') || '(no saved sign-ins)';
}

async function save(call: Call, args: Arguments): Promise<string> {
  const name = nameOf(args);
  const { url, tenancy, tab } = await call.hold(args.tab);
  if (!tenancy.browser.own)
    throw new Refusal('INVALID_ARGUMENT', `${tab} is in the person's browser. Use import, which asks them there.`);
  const credentials = await readSite(call.core.own.running.devTools, await siteOf(url), new URL(url).origin);
  return `Saved ${await store(call, name, url, credentials)}.`;
}

/** The tab to reload: the one named or last used, if it is in the agent's browser and on the site. */
async function tabOnSite(call: Call, named: string | undefined, site: string): Promise<Hold | undefined> {
  const tab = named || call.scope.lastTab ? call.tabId(named) : '';
  const url = call.core.own.tabs.get(tab)?.url;
  if (named && !url)
    throw new Refusal(
      'INVALID_ARGUMENT',
      `A sign-in is used in your own browser only, and ${tab} is the person's. Leave tab out.`,
    );
  return url && isOnSite(new URL(url).hostname, site) ? call.hold(tab) : undefined;
}

async function use(call: Call, args: Arguments): Promise<string> {
  const signIn = await find(call, args);
  const { name, site, page } = signIn;
  const { origin } = new URL(page);
  const cookies = signIn.cookies.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now());
  const usable = { cookies, storage: signIn.storage };
  if (cookies.length + usable.storage.length === 0)
    throw new Refusal('NOT_FOUND', `${quote(name)} has expired. Sign in again, then save it.`);
  const hold = await tabOnSite(call, args.tab, site);
  const browser = await reachOwn(call);
  const doing = `sign in to ${site} as ${quote(name)} in its own browser`;
  if (!(await call.requireOrigin(page, doing, { browser }))) await approve(call, origin, doing, browser);
  call.refuseIfStopped();
  hold?.requireHeld();
  await replaceSite(call.core.own.running.devTools, site, origin, usable);
  const arrival = hold ? await reload(hold) : await openTab(call, { action: 'open', url: page, browser: OWN });
  const expired = signIn.cookies.length - cookies.length;
  const loss = expired > 0 ? `; ${counted(expired, 'cookie')} had expired` : '';
  return `Using ${quote(name)} on ${site} (${contentsOf(usable)}${loss}). Check that the page shows it signed in.\n${arrival}`;
}

async function reload(hold: Hold): Promise<string> {
  const outcome = await inTurn(hold, () => goTo(hold, 'reload', async () => ({ by: 'policy' })));
  const arrived = outcome.status === 'refused' ? [] : await lookAfterArrival(hold);
  return [outcomeLine(outcome, 'navigate reload'), ...arrived].join('\n');
}

async function importFromPerson(call: Call, args: Arguments): Promise<string> {
  const { core, scope, signal } = call;
  const name = nameOf(args);
  if (!args.url && !args.tab && !scope.lastTab) throw new Refusal('INVALID_ARGUMENT', "import needs the site's url.");
  const url = args.url ? parseAddress(args.url).href : (await call.hold(args.tab)).url;
  const [site, { origin }] = [await siteOf(url), new URL(url)];
  refuseIfTaken(await core.vault.read(call.passphrase), name, site);
  const [first] = await core.browsers.matching();
  const browser = (await openTabs(call)).find((open) => open.url.startsWith(`${origin}/`))?.browser ?? first;
  await call.requireOrigin(url, 'copy your sign-in there', { browser });
  const credentials = await browser.peer.call('signIn.copy', { origin, site, label: scope.label }, signal);
  if (!credentials)
    throw new Refusal('APPROVAL_DENIED', 'The person did not let their sign-in be copied. Ask them how to go on.');
  return `Imported ${await store(call, name, url, credentials)}. Sign in with action "use".`;
}

async function drop(call: Call, args: Arguments): Promise<string> {
  const { name, site, page } = await find(call, args);
  await approve(call, new URL(page).origin, `delete the saved sign-in ${quote(name)} for ${site}`);
  await call.core.vault.update(call.passphrase, (signIns) => signIns.filter((other) => other.name !== name));
  return `Dropped ${quote(name)}. A browser that is signed in with it stays so.`;
}

const ACTIONS: Record<Arguments['action'], (call: Call, args: Arguments) => Promise<string>> = {
  list,
  save,
  use,
  import: importFromPerson,
  drop,
};

/** No answer holds a cookie's or a storage item's name or value. */
export async function login(call: Call, args: Arguments): Promise<ToolResult> {
  call.refuseIfStopped();
  return { text: await ACTIONS[args.action](call, args) };
}
