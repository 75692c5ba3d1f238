// These run in a page's isolated world by `chrome.scripting`, so each uses nothing from outside itself.

import type { Medium } from '../../../runtime/protocol/developer-link.ts';

export interface FoundMedium extends Omit<Medium, 'kind' | 'document'> {
  /** A MIME type, or `image/`, `video/` or `audio/` when only the element says what it is. */
  type: string;
}

/** What the document shows and, from its own resource timing, what it fetched before Reins came. */
export function findMedia(): { shown: FoundMedium[]; fetched: FoundMedium[] } {
  const ADVERT =
    'ins.adsbygoogle, [data-ad-slot], [id^="google_ads"], [aria-label="advertisement" i], .ad, .ads, .advert';
  const shown: FoundMedium[] = [];
  const roots: Array<Document | ShadowRoot> = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      const isImage = element instanceof HTMLImageElement;
      if (!isImage && !(element instanceof HTMLMediaElement)) continue;
      const url = element.currentSrc;
      if (!url || url.length > 8000 || (isImage && (!element.naturalWidth || shown.length > 1000))) continue;
      const box = element.getBoundingClientRect();
      const video = element instanceof HTMLVideoElement ? element : undefined;
      shown.push({
        url,
        type: isImage ? 'image/' : video ? 'video/' : 'audio/',
        area: Math.round(box.width * box.height),
        width: (isImage ? element.naturalWidth : video?.videoWidth) || undefined,
        height: (isImage ? element.naturalHeight : video?.videoHeight) || undefined,
        seconds: !isImage && Number.isFinite(element.duration) ? element.duration : undefined,
        drm: !isImage && Boolean(element.mediaKeys),
        advert: element.closest(ADVERT) !== null,
      });
    }
  }
  const timings = performance.getEntriesByType('resource') as Array<
    PerformanceResourceTiming & { contentType?: string }
  >;
  const fetched = timings
    .filter(({ responseStatus, name }) => responseStatus < 400 && name.length <= 8000)
    .slice(0, 2000)
    .map(({ name, contentType, decodedBodySize, responseStatus }) => ({
      url: name,
      type: contentType ?? '',
      area: 0,
      bytes: (responseStatus === 200 && decodedBodySize) || undefined,
    }));
  return { shown, fetched };
}

export interface Head {
  status: number;
  url: string;
  type: string;
  bytes?: number;
}

interface Transfer {
  stop: AbortController;
  reader?: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>;
}

/** The page cannot see this world's globals. The worker has one too, for what it fetches itself. */
type World = typeof globalThis & { reinsTransfers?: Map<string, Transfer> };

export async function openTransfer(
  id: string,
  url: string,
  credentials: RequestCredentials,
  range: string | null,
): Promise<Head | null> {
  const world: World = globalThis;
  const transfer: Transfer = { stop: new AbortController() };
  world.reinsTransfers ??= new Map();
  world.reinsTransfers.set(id, transfer);
  try {
    const response = await fetch(url, { credentials, headers: range ? { range } : {}, signal: transfer.stop.signal });
    transfer.reader = response.body?.getReader();
    return {
      status: response.status,
      url: response.url || url,
      type: response.headers.get('content-type') ?? '',
      bytes: Number(response.headers.get('content-length')) || undefined,
    };
  } catch {
    world.reinsTransfers.delete(id);
    return null;
  }
}

export async function readTransfer(id: string): Promise<{ base64: string; done: boolean } | null> {
  const CHUNK_BYTES = 512 * 1024;
  const CHUNK_MS = 500;
  const transfers = (globalThis as World).reinsTransfers;
  const transfer = transfers?.get(id);
  if (!transfer) return null;
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let done = false;
  for (let bytes = 0, until = Date.now() + CHUNK_MS; !done && bytes < CHUNK_BYTES && Date.now() < until; ) {
    const part = await (transfer.reader?.read().catch(() => null) ?? { value: undefined, done: true });
    if (!part) return null;
    if (part.value) parts.push(part.value);
    bytes += part.value?.length ?? 0;
    done = part.done;
  }
  if (done) transfers?.delete(id);
  const encoder = new FileReader();
  await new Promise((resolve) => {
    encoder.onloadend = resolve;
    encoder.readAsDataURL(new Blob(parts));
  });
  return { base64: String(encoder.result).split(',')[1] ?? '', done };
}

export function closeTransfer(id: string): void {
  const transfers = (globalThis as World).reinsTransfers;
  transfers?.get(id)?.stop.abort();
  transfers?.delete(id);
}
