import { logUnless } from '../../../runtime/common/log.ts';
import type { Medium } from '../../../runtime/protocol/developer-link.ts';
import { cdpOn } from '../cdp.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { orNothing } from '../see/subframes.ts';
import { UNBUFFERED } from './capture.ts';
import { captures } from './captures.ts';
import { type FoundMedium, findMedia } from './media-in-page.ts';

const REMEMBERED = 300;
const FRAME_MS = 3000;

const KINDS: Array<[Medium['kind'], type: RegExp, extension: RegExp]> = [
  ['hls', /mpegurl/i, /\.m3u8$/i],
  ['dash', /dash\+xml/i, /\.mpd$/i],
  ['image', /^image\//i, /\.(png|jpe?g|gif|webp|avif|svg)$/i],
  ['audio', /^audio\//i, /\.(mp3|m4a|aac|ogg|oga|opus|wav|flac)$/i],
  ['video', /^video\//i, /\.(mp4|webm|mov|m4v|mkv|ogv)$/i],
];

function kindOf({ url, type }: Pick<FoundMedium, 'url' | 'type'>): Medium['kind'] | undefined {
  const path = URL.parse(url)?.pathname ?? '';
  // A piece of a stream is no use alone.
  if (/\.(ts|m4s|cmf[av])$/i.test(path) || /mp2t|iso\.segment/i.test(type)) return undefined;
  const byExtension = KINDS.find(([, , extension]) => extension.test(path))?.[0];
  if (byExtension === 'hls' || byExtension === 'dash') return byExtension;
  return KINDS.find(([, mime]) => mime.test(type))?.[0] ?? (/html|json/.test(type) ? undefined : byExtension);
}

/** By address, the playlists and files that scripts fetched while the tab was held, with the document that did. */
const noticed = new WeakMap<LeasedTab, Map<string, { type: string; documentUrl: string }>>();

/** Resource timing fills up, and tells no playlist's type. So while the tab is held, responses are noted too. */
export function watchNetwork(tab: LeasedTab, notesMedia: boolean): void {
  const found = new Map<string, { type: string; documentUrl: string }>();
  const documents = new Map<string, string>();
  noticed.set(tab, found);
  const listen = (session?: string): void => {
    if (!captures.runningIn(tab.id))
      cdpOn(tab.id)('Network.enable', UNBUFFERED, session).catch(
        logUnless(['pageGone', 'offLimits'], 'watch for media'),
      );
  };
  const listenToAll = (): void => {
    if (tab.state === 'held') for (const session of [undefined, ...tab.control.sessions]) listen(session);
  };
  tab.cdpEvents.on(({ method, params, session }) => {
    if (method === 'Target.attachedToTarget') listen(params.sessionId);
    else if (!notesMedia) return;
    else if (method === 'Page.frameNavigated' && !session && !params.frame.parentId) found.clear();
    else if (method === 'Network.requestWillBeSent') documents.set(params.requestId, params.documentURL);
    else if (method === 'Network.loadingFinished' || method === 'Network.loadingFailed')
      documents.delete(params.requestId);
    else if (method === 'Network.responseReceived' && params.response.status < 300 && found.size < REMEMBERED) {
      const { url, mimeType: type } = params.response;
      const kind = kindOf({ url, type });
      if (kind && kind !== 'image' && /^https?:/.test(url))
        found.set(url, { type, documentUrl: documents.get(params.requestId) ?? '' });
    }
  });
  // The debugger comes back only after the tab does.
  tab.changed.on(() => queueMicrotask(() => void tab.ready.then(listenToAll)));
  listenToAll();
}

export async function inFrame<Args extends unknown[], Result>(
  tabId: number,
  document: string,
  func: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result> | undefined> {
  const target = { tabId, documentIds: [document] };
  const [injection] = await chrome.scripting.executeScript({ target, func, args, injectImmediately: true });
  return injection?.result as Awaited<Result> | undefined;
}

async function mediaIn(tab: LeasedTab, frame: Frame, isFirstOfOrigin: boolean): Promise<Medium[]> {
  const seen = await orNothing(inFrame(tab.id, frame.document, findMedia), FRAME_MS);
  if (!seen) return [];
  const heard = [...(noticed.get(tab) ?? [])]
    .filter(([, { documentUrl }]) => isFirstOfOrigin && URL.parse(documentUrl)?.origin === frame.origin)
    .map(([url, { type }]) => ({ url, type, area: 0 }));
  // A player that a script feeds shows a blob: address. What it plays is the stream that the page fetched.
  const isFed = ({ url, type }: FoundMedium): boolean => url.startsWith('blob:') && type !== 'image/';
  const [player] = seen.shown.filter(isFed).sort((one, other) => other.area - one.area);
  const media = new Map<string, Medium>();
  for (const { type, ...sighting } of [...seen.fetched, ...heard, ...seen.shown]) {
    const known = media.get(sighting.url);
    const kind = known?.kind ?? kindOf({ url: sighting.url, type });
    if (!kind || (known && known.area > sighting.area)) continue;
    const {
      url: _,
      type: __,
      ...played
    } = (player && (kind === 'hls' || kind === 'dash') ? player : {}) as Partial<FoundMedium>;
    media.set(sighting.url, { ...known, ...sighting, ...played, kind, document: frame.document });
  }
  const hasStream = [...media.values()].some(({ kind }) => kind === 'hls' || kind === 'dash');
  return [...media.values()].filter(({ url }) => !(hasStream && url === player?.url));
}

/** In the order that they were fetched. */
export async function listMedia(tab: LeasedTab): Promise<Medium[]> {
  const frames = (await tab.frames.all()).filter(({ allowed }) => allowed);
  const isFirst = (frame: Frame): boolean => frames.find(({ origin }) => origin === frame.origin) === frame;
  const found = await tab.whileHeld(() => Promise.all(frames.map((frame) => mediaIn(tab, frame, isFirst(frame)))));
  const largest = new Map<string, Medium>();
  for (const medium of found.flat())
    if (medium.area >= (largest.get(medium.url)?.area ?? 0)) largest.set(medium.url, medium);
  return [...largest.values()];
}
