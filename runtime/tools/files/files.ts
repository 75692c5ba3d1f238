import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { readSettings } from '../../policy/settings.ts';
import type { Download } from '../../protocol/browser-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { readableTab } from '../observe/look.ts';
import type { Call } from '../shared/call.ts';
import { leasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { listMedia, saveItem } from './media.ts';
import { printPage } from './print.ts';

const MAX_LISTED = 30;
const STATES = { in_progress: 'still downloading', complete: 'saved', interrupted: 'did not finish' };

const SWITCHED_OFF = "The page's media is not listed or saved: watchMedia is switched off in the settings.";

type Started = Call['scope']['downloads'][number];

/** Where the agent finds a download. One for another machine travels when first listed, and whenever it is saved. */
async function whereIs({ workspace }: Call, started: Started, found: Download, saving: boolean): Promise<string> {
  if (!workspace.isRemote) return found.path ? ` ${quote(found.path, 1000)}` : '';
  if (found.state !== 'complete') return '';
  try {
    if (saving || !started.deliveredTo) started.deliveredTo = await workspace.deliver(found.path, 'downloads');
    return ` ${quote(started.deliveredTo, 1000)}`;
  } catch (error) {
    if (saving) throw error;
    return ` on the browser's machine only: ${Refusal.from(error).line}`;
  }
}

/** The downloads that this conversation's own steps started. The person's are never listed. */
async function downloads(call: Call, item?: string, saving = false): Promise<string[]> {
  const numbered = call.scope.downloads.map((started, index) => ({ started, id: `d${index + 1}` }));
  const wanted = item ? numbered.filter(({ id }) => id === item) : numbered.slice(-MAX_LISTED);
  if (item && wanted.length === 0)
    throw new Refusal('NOT_FOUND', `There is no item ${quote(item)}. List the files first.`);
  const lines = wanted.map(async ({ id, started }) => {
    const { session, url, startedAt } = started;
    const found = await call.browsers.bySession(session)?.peer.call('downloads.find', { url, startedAt });
    if (!found) return `${id} is not in the browser's downloads`;
    const where = await whereIs(call, started, found, saving);
    return `${id} ${quote(found.name, 200)} ${found.bytes} bytes, ${STATES[found.state]}${where}`;
  });
  return lines.length > 0 ? Promise.all(lines) : ['This conversation has downloaded nothing.'];
}

/** Downloads can be listed with no tab, so a tab that cannot be read is only a note, unless it was asked for. */
async function media(call: Call, { tab, all = false }: ArgumentsOf<'browser_files'>): Promise<string[]> {
  if (!readSettings(call.access.home).watchMedia) return [`note: ${SWITCHED_OFF}`];
  try {
    return await listMedia(await readableTab(call, tab), all);
  } catch (error) {
    if (tab) throw error;
    const { code, message } = Refusal.from(error);
    return [`note: no page's media is listed (${code}). ${message}`];
  }
}

export async function run(call: Call, args: ArgumentsOf<'browser_files'>): Promise<Reply> {
  if (args.action === 'print') return { lines: [await printPage(await leasedTab(call, args.tab))] };
  const item = args.item?.trim().toLowerCase();
  if (args.action === 'save' && !item)
    throw new Refusal('INVALID_ARGUMENT', 'save needs an item from the list, such as d1 or m1.');
  if (item && !item.startsWith('m')) return { lines: await downloads(call, item, args.action === 'save') };
  if (item && args.action === 'save') {
    if (!readSettings(call.access.home).watchMedia) throw new Refusal('UNAVAILABLE', SWITCHED_OFF);
    return { lines: [await saveItem(await leasedTab(call, args.tab), item)] };
  }
  return { lines: [...(await downloads(call)), ...(await media(call, args))] };
}
