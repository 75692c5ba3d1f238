import { logUnless } from '../../../runtime/common/log.ts';
import { maskUrl } from '../../../runtime/common/mask.ts';
import { refuseIfForbidden } from '../../../runtime/common/origin.ts';
import type { ParamsOf, ResultOf } from '../../../runtime/common/peer.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { developerMethods } from '../../../runtime/protocol/developer-link.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { closeTransfer, openTransfer, readTransfer } from './media-in-page.ts';
import { inFrame } from './media-watch.ts';

type Open = (typeof developerMethods)['media.open'];
type Read = (typeof developerMethods)['media.read'];

/** Runs a function where a transfer lives: in the page's frame, or here in the worker. */
type Place = <Args extends unknown[], Result>(
  func: (...args: Args) => Result,
  ...args: Args
) => Promise<Awaited<Result> | undefined>;

const inWorker: Place = (func, ...args) => Promise.resolve(func(...args));

const transfers = new Map<string, { tab: LeasedTab; place: Place; forget(): void }>();
/** Origins that let any page read them, but only without credentials. */
const anonymous = new WeakMap<LeasedTab, Set<string>>();

export function closeMedia(id: string): void {
  const transfer = transfers.get(id);
  transfers.delete(id);
  transfer?.forget();
  transfer?.place(closeTransfer, id).catch(logUnless(['pageGone', 'offLimits', 'refused'], 'close a transfer'));
}

/** Waits on the network, but not past a cancellation or the lease. */
async function during<Result>(
  tab: LeasedTab,
  id: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const close = (): void => closeMedia(id);
  signal.throwIfAborted();
  signal.addEventListener('abort', close);
  return tab
    .whileHeld(work)
    .catch((error) => {
      close();
      throw error;
    })
    .finally(() => signal.removeEventListener('abort', close));
}

export async function openMedia(
  tab: LeasedTab,
  { document, url, range, shown }: ParamsOf<Open>,
  signal: AbortSignal,
): Promise<ResultOf<Open>> {
  const frame = await tab.frames.byDocument(document);
  if (!frame?.allowed) throw new Refusal('STALE_REF', 'The page that had it is gone. List the files again.');
  const inPage: Place = (func, ...args) => inFrame(tab.id, document, func, ...args);
  const { origin } = new URL(url);
  const open = anonymous.get(tab) ?? new Set();
  anonymous.set(tab, open);

  const attempts: Array<[Place, RequestCredentials]> = [
    [inPage, 'include'],
    [inPage, 'same-origin'],
  ];
  if (open.has(origin)) attempts.reverse();
  // A page may show a picture or video that it may not read. Only that very address is fetched from outside it.
  if (shown && /^https?:/.test(url)) attempts.splice(1, 1, [inWorker, 'include']);
  for (const [place, credentials] of attempts) {
    const transfer = crypto.randomUUID();
    transfers.set(transfer, { tab, place, forget: tab.changed.on(() => tab.state !== 'held' && closeMedia(transfer)) });
    const head = await during(tab, transfer, signal, async () => {
      const opened = await place(openTransfer, transfer, url, credentials, range ?? null);
      if (opened && opened.url !== url) refuseIfForbidden(opened.url, tab.permit.guardedPorts);
      return opened;
    });
    if (head && credentials === 'same-origin') open.add(origin);
    if (head) return { ...head, transfer };
    closeMedia(transfer);
  }
  const why = url.startsWith('blob:')
    ? 'a script feeds that player, and no playlist was seen'
    : 'the request failed, or its server does not let the page read it';
  throw new Refusal('UNAVAILABLE', `${quote(maskUrl(url), 200)} cannot be fetched: ${why}.`);
}

export async function readMedia(
  tab: LeasedTab,
  { transfer: id }: ParamsOf<Read>,
  signal: AbortSignal,
): Promise<ResultOf<Read>> {
  const transfer = transfers.get(id);
  const chunk = transfer?.tab === tab && (await during(tab, id, signal, () => transfer.place(readTransfer, id)));
  if (!chunk || chunk.done) closeMedia(id);
  if (chunk) return chunk;
  throw new Refusal('UNAVAILABLE', 'The transfer broke off. Try again.');
}
