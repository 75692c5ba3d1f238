// The requests that a page makes while its table is read. One that is out may bring rows, and one that failed did not.
import { haveOneOwner } from '../../../runtime/common/wildcards.ts';
import type { CdpEvent } from '../cdp.ts';

/** A request that begins later than this after a scroll or a press is the page's own affair, such as a poll. */
const FOLLOWS_MS = 3000;

export class Requests {
  /** A request for the page's data has failed, and no row has come since. */
  hasFailed = false;
  readonly #out = new Map<string, { host: string; isOwn: boolean }>();
  /** A host that has answered before is taken to be where the rows come from, even if it is another site's. */
  readonly #answering = new Set<string>();
  #movedAt = performance.now();

  get isAnyOut(): boolean {
    return this.#out.size > 0;
  }

  /** Rows have come, so whatever failed was not needed for them. */
  noteRows(): void {
    this.hasFailed = false;
  }

  noteMove(): void {
    this.#movedAt = performance.now();
  }

  onEvent({ method, params }: CdpEvent): void {
    if (method === 'Network.requestWillBeSent') {
      const isData = params.type === 'Fetch' || params.type === 'XHR';
      if (!isData || performance.now() - this.#movedAt > FOLLOWS_MS) return;
      const [host = '', pageHost = ''] = [params.request.url, params.documentURL].map(
        (url) => URL.parse(url)?.hostname,
      );
      this.#out.set(params.requestId, { host, isOwn: host === pageHost || haveOneOwner(host, pageHost) });
    } else if (method === 'Network.responseReceived') {
      if (params.response.status >= 400) this.#end(params.requestId, 'failed');
      else if (params.response.mimeType === 'text/event-stream') this.#end(params.requestId, 'dropped');
    } else if (method === 'Network.loadingFinished') {
      this.#end(params.requestId, 'answered');
    } else if (method === 'Network.loadingFailed') {
      const isBlocked = params.canceled || params.errorText.includes('BLOCKED_BY_CLIENT');
      this.#end(params.requestId, isBlocked ? 'dropped' : 'failed');
    } else if (method === 'Page.frameNavigated' && !params.frame.parentId) {
      this.#out.clear();
      this.noteMove();
    }
  }

  #end(id: string, how: 'answered' | 'failed' | 'dropped'): void {
    const request = this.#out.get(id);
    this.#out.delete(id);
    if (request && how === 'answered') this.#answering.add(request.host);
    if (request && how === 'failed') this.hasFailed ||= request.isOwn || this.#answering.has(request.host);
  }
}
