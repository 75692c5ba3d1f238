import { refuseIfForbidden } from '../../common/origin.ts';
import type { LeasedTab } from './leased-tab.ts';

export interface Fetched {
  status: number;
  url: string;
  type: string;
  bytes?: number;
  body: AsyncIterable<Uint8Array>;
}

export interface PageRequest {
  /** The document that makes the request. */
  document: string;
  url: string;
  range?: string;
  /** The page shows or links to this very address, so it may be fetched even if the page may not read it. */
  shown: boolean;
}

/** Makes requests through a page, so that they carry its cookies. Disposing of it ends those that are still open. */
export class PageFetcher implements Disposable {
  readonly #tab: LeasedTab;
  readonly #signal: AbortSignal;
  readonly #open = new Set<string>();

  constructor(tab: LeasedTab, signal: AbortSignal) {
    this.#tab = tab;
    this.#signal = signal;
  }

  async fetch(request: PageRequest): Promise<Fetched> {
    const tab = this.#tab;
    if (!/^(blob|data):/.test(request.url)) refuseIfForbidden(request.url, tab.call.access.rules.guardedPorts);
    const { transfer, ...head } = await tab.send('media.open', request, this.#signal);
    this.#open.add(transfer);
    return { ...head, body: this.#bodyOf(transfer) };
  }

  [Symbol.dispose](): void {
    for (const transfer of this.#open) this.#tab.lease.connection.peer.notify('media.close', { transfer });
  }

  async *#bodyOf(transfer: string): AsyncGenerator<Uint8Array> {
    for (let ended = false; !ended; ) {
      const chunk = await this.#tab.send('media.read', { transfer }, this.#signal);
      ended = chunk.done;
      yield Buffer.from(chunk.base64, 'base64');
    }
    this.#open.delete(transfer);
  }
}
