import { profileOf } from '../../runtime/browsers/managed/saved.ts';
import { reinsHome } from '../../runtime/client/home.ts';
import { memoryInWords, restInWords, stateInWords } from '../../runtime/client/own-state.ts';
import { maskUrl } from '../../runtime/common/mask.ts';
import { NoBroker } from '../../runtime/common/peer.ts';
import { quote } from '../../runtime/common/quote.ts';
import type { OwnState } from '../../runtime/protocol/own-link.ts';
import { withBroker } from '../with-broker.ts';

type Action = 'open' | 'rest' | 'close' | 'state';
type Report = OwnState & { liveView: string | null };

export async function run(
  action: Action,
  url: string | undefined,
  options: { window?: true; json?: true },
): Promise<void> {
  if (action !== 'open' && (url !== undefined || options.window))
    throw new Error('An address and --window go with `reins browser open`.');
  const report = await withBroker({ autoStart: action === 'open' }, async (client) => ({
    ...(await client.request('own.command', { action, url, window: options.window })),
    liveView: await client.request('view.address', null),
  })).catch(withoutBroker);
  const tabs = report.tabs.map((tab) => ({ ...tab, title: maskUrl(tab.title), url: maskUrl(tab.url) }));
  console.log(options.json ? JSON.stringify({ ...report, tabs }) : inLines({ ...report, tabs }));
  if (action === 'rest' && report.state !== 'frozen' && report.state !== 'closed')
    throw new Error(
      'It cannot rest while it is used, watched or has a window. `reins browser close` closes it even so.',
    );
}

/** The browser never outlives its broker. */
function withoutBroker(error: unknown): Report {
  if (!(error instanceof NoBroker)) throw error;
  const nothing = { pid: null, memoryBytes: null, freezesInMs: null, closesInMs: null, liveView: null };
  return { state: 'closed', window: false, profile: profileOf(reinsHome()), tabs: [], keptFor: [], ...nothing };
}

function inLines(report: Report): string {
  const { profile, pid, memoryBytes, tabs, liveView } = report;
  return [
    `The agent's browser: ${stateInWords(report)}${pid ? `, process ${pid}` : ''}`,
    `Profile: ${profile}`,
    ...(memoryBytes ? [`Memory: ${memoryInWords(memoryBytes)}`] : []),
    `Rest: ${restInWords(report)}`,
    ...tabs.map(
      ({ tab, title, url, open, scope }) =>
        `Tab ${tab}: ${quote(title)} ${url} (${scope ?? 'yours'}${open ? '' : ', closed until wanted'})`,
    ),
    ...(tabs.length === 0 ? ['Tabs: none'] : []),
    ...(liveView ? [`Live view: ${liveView}`] : []),
  ].join('\n');
}
