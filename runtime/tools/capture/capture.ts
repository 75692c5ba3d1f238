import { refusalFor } from '../../actors/refusals.ts';
import type { Connection } from '../../browsers/shared/browser.ts';
import { Refusal } from '../../common/refusal.ts';
import { readSettings } from '../../policy/settings.ts';
import { type CaptureEnd, type CaptureState, KEPT_REQUESTS } from '../../protocol/developer-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import type { Call } from '../shared/call.ts';
import { leasedTab } from '../shared/leased-tab.ts';
import type { Reply, StepReport } from '../shared/reply.ts';
import { done, runTask, withheld } from '../shared/task.ts';
import { bodyLines, consoleFilter, consoleLine, pageOfLines, requestFilter, requestLine } from './capture-lines.ts';

type Arguments = ArgumentsOf<'browser_capture'>;

const ENDINGS: Record<CaptureEnd, string> = {
  agent: 'stopped',
  person: 'stopped by the person',
  stopped: 'ended by Stop',
  disconnected: 'ended when Reins was disconnected',
  detached: 'ended when Chrome detached the debugger',
};

async function start(call: Call, named: string | undefined): Promise<StepReport> {
  const tab = await leasedTab(call, named);
  const raw = readSettings(call.access.home).rawCapture;
  const secrets = raw ? 'with secrets NOT masked' : 'with secrets masked';
  const report = await runTask(tab, {
    kind: 'capture',
    request: {
      en: `record this tab's requests and console, ${secrets}, also while you use it`,
      zh: `记录此标签页的网络请求和控制台（${raw ? '不遮盖' : '遮盖'}机密信息），包括你自己使用它的时候`,
    },
    perform: (_, signal) =>
      tab.send('capture.start', { raw }, signal).then(
        () => done('capture', `recording ${tab.id} from now on, ${secrets}. Reload to record the page's loading.`),
        (error) => (error instanceof Refusal ? withheld(error) : Promise.reject(error)),
      ),
  });
  return { ...report, step: 'capture' };
}

/** What was recorded needs no lease, since the person may have the tab. The scope's chart says whether it may be used. */
function reach(call: Call, tab: string, use: string): { peer: Connection['peer']; chromeTab: number } {
  const { system, browsers } = call;
  const { address } = call.scope;
  const place = call.tabs.numbering.placeOf(tab);
  const connection = place && browsers.bySession(place.session);
  const own = connection?.browser.worksUnseen ?? false;
  const steps = system.send(address, { type: 'capture.requested', tab, use, own }, 'adapter');
  if (!steps.some(({ effects }) => effects.some(({ type }) => type === 'serveCapture'))) {
    throw refusalFor(system.get(address)?.matches({ live: { control: 'stopped' } }) ? 'stopped' : 'hidden', tab);
  }
  if (!connection) throw new Refusal('NOT_FOUND', `${tab} or its browser has closed, and any capture of it is gone.`);
  return { peer: connection.peer, chromeTab: place.chromeTab };
}

async function read(call: Call, args: Arguments): Promise<string[]> {
  const { action, item, offset } = args;
  const tab = call.tabId(args.tab);
  const { peer, chromeTab } = reach(call, tab, action);
  const which = { chromeTab, scope: call.scope.address };
  const heading = ({ ended, raw }: CaptureState, what: string): string =>
    `capture of ${tab} (${ended ? ENDINGS[ended] : 'running'}${raw ? ', not masked' : ''}): ${what}`;
  const counted = (shown: number, all: number, what: string): string =>
    `${shown < all ? `${shown} of ` : ''}${all} ${what}, newest first`;

  if (action === 'stop') {
    return [heading(await peer.call('capture.stop', which), 'what it recorded can be read until the tab closes')];
  }
  if (action === 'console') {
    const wanted = consoleFilter(args);
    const { lines, ...state } = await peer.call('capture.console', which);
    const shown = lines.filter(wanted).reverse();
    return [
      heading(state, counted(shown.length, lines.length, 'messages')),
      ...pageOfLines(shown.map(consoleLine), offset),
    ];
  }
  if (action === 'show' || item !== undefined) {
    const id = Number(/^r?(\d+)$/i.exec(String(item).trim())?.[1]);
    if (!id) throw new Refusal('INVALID_ARGUMENT', 'show needs an item from the list, such as r3.');
    const { request, ...bodies } = await peer.call('capture.bodies', { ...which, id });
    return [requestLine(request, 2000), ...bodyLines(bodies, offset)];
  }
  const wanted = requestFilter(args);
  const { requests, total, ...state } = await peer.call('capture.requests', which);
  const shown = requests.filter(wanted).reverse();
  const lost = total > KEPT_REQUESTS ? ` (${total - KEPT_REQUESTS} earlier ones are no longer kept)` : '';
  const lines = shown.map((request) => requestLine(request));
  return [heading(state, counted(shown.length, requests.length, 'requests') + lost), ...pageOfLines(lines, offset)];
}

export async function run(call: Call, args: Arguments): Promise<Reply> {
  return { lines: args.action === 'start' ? [await start(call, args.tab)] : await read(call, args) };
}
