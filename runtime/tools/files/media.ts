import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { maskUrl } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { sizeInWords } from '../../common/size.ts';
import { readSettings } from '../../policy/settings.ts';
import type { Finding, Withheld } from '../../protocol/acting-link.ts';
import type { Medium } from '../../protocol/developer-link.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { PageFetcher } from '../shared/page-fetch.ts';
import type { StepReport } from '../shared/reply.ts';
import { done, runTask, withheld } from '../shared/task.ts';
import { drmRefusal } from './manifest.ts';
import { byProminence, isAdOrBeacon, isStream, parentStreamOf } from './ranking.ts';

const LISTED = 30;
const LISTED_ON_REQUEST = 150;
const PROGRESS_MS = 250;

/** An item keeps its id for as long as the tab lasts. The full address stays here, since it may carry a signature. */
const createCatalogue = (): { ids: Map<string, string>; items: Map<string, Medium> } => ({
  ids: new Map(),
  items: new Map(),
});

const addressOf = ({ url }: Medium): string => quote(url.startsWith('data:') ? url.slice(0, 30) : maskUrl(url), 160);

function mediumLine(id: string, medium: Medium): string {
  const { kind, width, height, seconds, bytes, drm } = medium;
  return [
    `${id} ${kind} ${addressOf(medium)}`,
    width && `${width}x${height}`,
    seconds && `${Math.round(seconds)} s`,
    bytes && !isStream(medium) && sizeInWords(bytes),
    drm && 'DRM',
    isAdOrBeacon(medium) && 'ad or beacon',
  ]
    .filter(Boolean)
    .join(' ');
}

export async function listMedia(tab: LeasedTab, all: boolean): Promise<string[]> {
  const found = await tab.send('media.list', {});
  const content = found.filter((medium) => !isAdOrBeacon(medium));
  const wanted = content.filter((medium) => isStream(medium) || !parentStreamOf(medium, content)).sort(byProminence);
  const others = all ? found.filter((medium) => !wanted.includes(medium)) : [];
  const shown = [...wanted, ...others].slice(0, all ? LISTED_ON_REQUEST : LISTED);
  const { ids, items } = tab.memory(createCatalogue);
  const lines = shown.map((medium) => {
    const id = ids.get(medium.url) ?? `m${ids.size + 1}`;
    ids.set(medium.url, id);
    items.set(id, medium);
    const parent = ids.get(parentStreamOf(medium, content)?.url ?? '');
    return mediumLine(id, medium) + (parent ? ` (perhaps a part of ${parent})` : '');
  });
  const left = found.length - shown.length;
  const which = all ? 'smaller ones' : "ads, beacons, streams' pieces or smaller ones; all lists them";
  return left > 0 ? [...lines, `(${left} more: ${which})`] : lines;
}

/** How a failure to save a file ends its action. */
export function notSaved(error: unknown): Finding | Withheld {
  const refusal = Refusal.from(error);
  if (refusal.code !== 'UNAVAILABLE') return withheld(refusal);
  return { finding: 'mismatch', evidence: 'error', detail: [`${refusal.message} Nothing was saved.`] };
}

async function download(tab: LeasedTab, medium: Medium, cancelled: AbortSignal): Promise<Finding | Withheld> {
  const { call, lease } = tab;
  const over = new AbortController();
  const signal = AbortSignal.any([cancelled, over.signal]);
  using fetcher = new PageFetcher(tab, signal);
  let toldAt = 0;
  try {
    // A playlist names its DRM system, which a player does not.
    if (medium.drm && !isStream(medium)) throw drmRefusal('');
    const { saveMedium } = await import('./download.ts');
    const {
      path: local,
      bytes,
      seconds,
    } = await saveMedium({
      medium,
      signal,
      title: lease.url.endsWith(lease.title) ? '' : lease.title,
      folder: readSettings(call.access.home).downloadFolder ?? join(call.access.home, 'downloads'),
      fetch: (url, range) =>
        fetcher.fetch({ document: medium.document, url, range, shown: url === medium.url && !isStream(medium) }),
      progress(message) {
        if (Date.now() - toldAt < PROGRESS_MS) return;
        toldAt = Date.now();
        call.progress(message);
      },
    });
    const path = await call.workspace.deliver(local, 'downloads', signal).finally(async () => {
      if (call.workspace.isRemote) await rm(local);
    });
    return done('file', `${quote(path, 1000)} ${sizeInWords(bytes)}${seconds ? `, ${seconds.toFixed(1)} s` : ''}`);
  } catch (error) {
    return notSaved(error);
  } finally {
    over.abort();
  }
}

export async function saveItem(tab: LeasedTab, id: string): Promise<StepReport> {
  const medium = tab.memory(createCatalogue).items.get(id);
  if (!medium) throw new Refusal('NOT_FOUND', `${tab.id} has no item ${quote(id)}. List the files first.`);
  let saving: Promise<Finding | Withheld> | undefined;
  const report = await runTask(tab, {
    kind: 'save',
    request: {
      en: `save the ${medium.kind} ${addressOf(medium)} to ${tab.call.workspace.isRemote ? "the agent's" : 'this'} computer`,
      zh: `把 ${addressOf(medium)} 保存到${tab.call.workspace.isRemote ? '智能体的' : '这台'}电脑`,
    },
    perform(_, signal) {
      saving = download(tab, medium, signal);
      return saving;
    },
  });
  // Cut short, the chart settles at once, and the unfinished file must be gone before the model hears of it.
  await saving;
  return { ...report, step: `save ${id}` };
}
