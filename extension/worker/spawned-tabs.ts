// A tab that a leased page opens may turn out to be a download. Chrome then closes it, and tells no debugger.
import type { LeasedTab } from './leased-tab.ts';
import { pause } from './signal.ts';

const FOLLOWED_MS = 60_000;
/** Chrome lists a download a moment after it ends the navigation, and names it later still. */
const NAMING_MS = 1500;
const CLOCK_SLACK_MS = 1000;

/** The new tabs that have shown no page yet. */
const followed = new Map<number, { opener: LeasedTab; openedAt: number }>();

export function followSpawned(opener: LeasedTab, chromeTab: number): void {
  followed.set(chromeTab, { opener, openedAt: Date.now() });
  setTimeout(() => followed.delete(chromeTab), FOLLOWED_MS);
}

async function downloadOf(url: string, since: number): Promise<chrome.downloads.DownloadItem | undefined> {
  const startedAfter = new Date(since - CLOCK_SLACK_MS).toISOString();
  for (const deadline = performance.now() + NAMING_MS; ; await pause(25)) {
    const recent = await chrome.downloads.search({ startedAfter, orderBy: ['-startTime'] });
    const item = recent.find((each) => each.finalUrl === url || each.url === url);
    if (item?.filename || performance.now() > deadline) return item;
  }
}

/** The first navigation of a tab has ended. `aborted` is how it ends for a download. */
export async function onFirstNavigation(chromeTab: number, url: string, aborted: boolean): Promise<void> {
  const spawned = followed.get(chromeTab);
  if (!spawned || url === 'about:blank') return;
  followed.delete(chromeTab);
  const { opener, openedAt } = spawned;
  const item = aborted && url.startsWith('http') ? await downloadOf(url, openedAt) : undefined;
  if (opener.state !== 'held') return;
  if (item) {
    // It has no name while Chrome asks the person where to save it.
    const name = (item.filename || new URL(url).pathname).split(/[\\/]/).at(-1) ?? '';
    opener.broker.notify('download.began', { lease: opener.lease, url, startedAt: Date.parse(item.startTime) });
    opener.happened.emit({ kind: 'download', name, chromeTab });
  }
  opener.happened.emit({ kind: 'tab settled', chromeTab });
}
