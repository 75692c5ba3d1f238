import type { Connection, SignIns } from '../../browsers/shared/browser.ts';
import { pageOf } from '../../common/addresses.ts';
import type { Wording } from '../../common/languages.ts';
import { parseAddress } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { type Credentials, isOnSite } from '../../common/sign-in.ts';
import { waivesOrdinary } from '../../policy/policy.ts';
import type { SignIn, Vault } from '../../policy/vault.ts';
import { OWN } from '../../protocol/own-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { counted } from '../observe/lines.ts';
import { lookAfterArrival, readableTab } from '../observe/look.ts';
import { denied } from '../shared/approval.ts';
import type { Call } from '../shared/call.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { goTo } from '../shared/task.ts';
import { openTab } from '../tabs/take-tab.ts';

type Arguments = ArgumentsOf<'browser_login'>;
type Lines = Reply['lines'];

interface VaultAccess {
  vault: Vault;
  passphrase: string | undefined;
}

const keyOf = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
const isEmpty = ({ cookies, storage, indexedDb }: Credentials): boolean =>
  cookies.length + storage.length + (indexedDb?.databases.length ?? 0) === 0;

function contentsOf({ cookies, storage, indexedDb }: Credentials): string {
  const { databases = [], leftOut = [] } = indexedDb ?? {};
  const parts = [counted(cookies.length, 'cookie'), counted(storage.length, 'storage item')];
  if (databases.length > 0) parts.push(counted(databases.length, 'database'));
  if (leftOut.length > 0) parts.push(`without ${counted(leftOut.length, 'database')} too large or not exportable`);
  return parts.join(', ');
}

function nameOf({ name, action }: Arguments): string {
  if (name?.trim()) return name.trim();
  throw new Refusal('INVALID_ARGUMENT', `${action} needs a name, such as "shop-work".`);
}

async function siteOf(url: string): Promise<string> {
  const { protocol, hostname } = new URL(url);
  if (!/^https?:$/.test(protocol)) throw new Refusal('INVALID_ARGUMENT', 'Only an http(s) site has a sign-in.');
  // The list of public suffixes would slow every start of the broker.
  return (await import('./registrable-domain.ts')).siteOfHost(hostname);
}

async function find({ vault, passphrase }: VaultAccess, args: Arguments): Promise<SignIn> {
  const name = nameOf(args);
  const signIns = await vault.read(passphrase);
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

async function store(
  { vault, passphrase }: VaultAccess,
  name: string,
  url: string,
  credentials: Credentials,
): Promise<string> {
  const site = await siteOf(url);
  if (isEmpty(credentials))
    throw new Refusal(
      'NOT_FOUND',
      `That browser has no cookies or storage that can be saved for ${site}. Sign in there first.`,
    );
  // A masked path leads nowhere.
  const page = pageOf(url).includes('***') ? new URL(url).origin : pageOf(url);
  await vault.update(passphrase, (signIns) => {
    refuseIfTaken(signIns, name, site);
    const others = signIns.filter((other) => keyOf(other.name) !== keyOf(name));
    return [...others, { name, site, page, savedAt: Date.now(), ...credentials }];
  });
  return `${quote(name)} for ${site} (${contentsOf(credentials)})`;
}

/** An ordinary question about something that is no step in a tab. */
async function approve(call: Call, origin: string, doing: Wording, connection?: Connection): Promise<void> {
  if (waivesOrdinary(call.access.rules, origin)) return;
  await call.access.ask({
    question: {
      kind: 'routine',
      text: { en: `Allow the agent to ${doing.en}?`, zh: `允许智能体${doing.zh}吗？` },
      offers: ['once'],
    },
    origin,
    place: call.placeOf(connection),
    refusal: denied(),
  });
}

function requireSignIns(signIns: SignIns | undefined, otherwise: string): SignIns {
  if (signIns) return signIns;
  throw new Refusal('INVALID_ARGUMENT', otherwise);
}

async function list(_call: Call, _args: Arguments, { vault, passphrase }: VaultAccess): Promise<Lines> {
  const lines = (await vault.read(passphrase)).map((signIn) => {
    const day = new Date(signIn.savedAt).toISOString().slice(0, 10);
    return `${quote(signIn.name)} ${signIn.site} saved ${day} (${contentsOf(signIn)})`;
  });
  return lines.length > 0 ? lines : ['(no saved sign-ins)'];
}

async function save(call: Call, args: Arguments, vault: VaultAccess): Promise<Lines> {
  const name = nameOf(args);
  const { id, url, lease } = await readableTab(call, args.tab);
  const otherwise = `${id} is in the person's browser. Use import, which asks them there.`;
  const signIns = requireSignIns(lease.connection.browser.signIns, otherwise);
  const credentials = await signIns.read(await siteOf(url), new URL(url).origin);
  return [`Saved ${await store(vault, name, url, credentials)}.`];
}

/** The tab to reload: the one named or last used, if it is in the agent's browser and on the site. */
async function tabOnSite(call: Call, named: string | undefined, site: string): Promise<LeasedTab | undefined> {
  const tab = named || call.scope.lastTab ? call.tabId(named) : '';
  const url = call.browsers.rememberedAddress(tab);
  return url && isOnSite(new URL(url).hostname, site) ? readableTab(call, tab) : undefined;
}

async function use(call: Call, args: Arguments, vault: VaultAccess): Promise<Lines> {
  const { access, browsers } = call;
  const signIn = await find(vault, args);
  const { name, site, page } = signIn;
  const { origin } = new URL(page);
  const cookies = signIn.cookies.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now());
  const usable = { cookies, storage: signIn.storage, indexedDb: signIn.indexedDb };
  if (isEmpty(usable)) throw new Refusal('NOT_FOUND', `${quote(name)} has expired. Sign in again, then save it.`);
  const named = args.tab && call.tabId(args.tab);
  const browser = named ? browsers.ofTab(named) : browsers.named(OWN);
  const otherwise = `A sign-in is used in your own browser only, and ${named} is the person's. Leave tab out.`;
  const signIns = requireSignIns(browser.signIns, otherwise);
  const tab = await tabOnSite(call, args.tab, site);
  const connection = await browser.connect(access);
  const doing = {
    en: `sign in to ${site} as ${quote(name)} in its own browser`,
    zh: `在它自己的浏览器中以 ${quote(name)} 登录 ${site} `,
  };
  const asked = await access.requireOrigin(page, doing, call.placeOf(connection));
  if (!asked) await approve(call, origin, doing, connection);
  call.refuseIfStopped();
  tab?.lease.requireHeld();
  await signIns.replace(site, origin, usable);
  const arrival = tab ? await reload(tab) : await openTab(call, { action: 'open', url: page, browser: OWN });
  const expired = signIn.cookies.length - cookies.length;
  const loss = expired > 0 ? `; ${counted(expired, 'cookie')} had expired` : '';
  return [
    `Using ${quote(name)} on ${site} (${contentsOf(usable)}${loss}). Check that the page shows it signed in.`,
    ...arrival,
  ];
}

async function reload(tab: LeasedTab): Promise<Lines> {
  const report = await tab.lease.enqueue(() => goTo(tab, 'reload', async () => ({ by: 'policy' })));
  const arrived = report.outcome === 'refused' ? [] : (await lookAfterArrival(tab)).lines;
  return [{ ...report, step: 'navigate reload' }, ...arrived];
}

async function importFromPerson(call: Call, args: Arguments, vault: VaultAccess): Promise<Lines> {
  const { access, browsers, scope, signal } = call;
  const name = nameOf(args);
  if (!args.url && !args.tab && !scope.lastTab) throw new Refusal('INVALID_ARGUMENT', "import needs the site's url.");
  const url = args.url ? parseAddress(args.url).href : (await readableTab(call, args.tab)).url;
  const site = await siteOf(url);
  const { origin } = new URL(url);
  refuseIfTaken(await vault.vault.read(vault.passphrase), name, site);
  const connection = await browsers.named(undefined).connect(access, { near: origin });
  await access.requireOrigin(
    url,
    { en: 'copy your sign-in there', zh: '复制你在该网站的登录状态' },
    call.placeOf(connection),
  );
  const credentials = await connection.peer.call('signIn.copy', { origin, site, label: scope.label }, signal);
  if (!credentials)
    throw new Refusal('APPROVAL_DENIED', 'The person did not let their sign-in be copied. Ask them how to go on.');
  call.system.send(scope.address, { type: 'signIn.imported', site }, 'extension');
  return [`Imported ${await store(vault, name, url, credentials)}. Sign in with action "use".`];
}

async function drop(call: Call, args: Arguments, { vault, passphrase }: VaultAccess): Promise<Lines> {
  const { name, site, page } = await find({ vault, passphrase }, args);
  await approve(call, new URL(page).origin, {
    en: `delete the saved sign-in ${quote(name)} for ${site}`,
    zh: `删除为 ${site} 保存的登录状态 ${quote(name)} `,
  });
  await vault.update(passphrase, (signIns) => signIns.filter((other) => other.name !== name));
  return [`Dropped ${quote(name)}. A browser that is signed in with it stays so.`];
}

const ACTIONS: Record<Arguments['action'], (call: Call, args: Arguments, vault: VaultAccess) => Promise<Lines>> = {
  list,
  save,
  use,
  import: importFromPerson,
  drop,
};

/** No answer holds a cookie's or a storage item's name or value. */
export async function run(call: Call, args: Arguments, vault: VaultAccess): Promise<Reply> {
  call.refuseIfStopped();
  return { lines: await ACTIONS[args.action](call, args, vault) };
}
