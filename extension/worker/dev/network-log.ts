import type { Protocol } from 'devtools-protocol';
import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { maskAddress } from '../../../runtime/common/mask-data.ts';
import { KEPT_REQUESTS } from '../../../runtime/protocol/developer-link.ts';
import type { Cdp, CdpEvent } from '../cdp.ts';
import { keepBody, MAX_READ_CHARS, TOO_LARGE } from './bodies.ts';
import type { Entry, Recording } from './recording.ts';
import type { Sites } from './sites.ts';

const MAX_URL = 2000;
const WITH_BODIES = new Set(['xhr', 'fetch', 'ping', 'document']);
const BINARY = /^(image|video|audio|font)\//;

interface PendingRequest {
  entry: Entry;
  /** In seconds, on the debugger's clock. */
  startedAt: number;
  mimeType?: string;
}

/** Turns the debugger's network events into a recording. No header is ever copied out of them. */
export class NetworkLog {
  readonly #recording: Recording;
  readonly #sites: Sites;
  readonly #cdp: Cdp;
  readonly #raw: boolean;
  /** By request id alone: a frame's document starts in its parent's session and ends in its own. */
  readonly #pending = new Map<string, PendingRequest>();

  constructor(recording: Recording, sites: Sites, cdp: Cdp, raw: boolean) {
    this.#recording = recording;
    this.#sites = sites;
    this.#cdp = cdp;
    this.#raw = raw;
  }

  onEvent({ method, params, session }: CdpEvent): void {
    if (method === 'Network.requestWillBeSent') this.#begin(params);
    const pending = params && 'requestId' in params ? this.#pending.get(String(params.requestId)) : undefined;
    if (!pending) return;
    const { request } = pending.entry;
    if (method === 'Network.responseReceived') {
      request.status = params.response.status;
      pending.mimeType = params.response.mimeType;
    } else if (method === 'Network.dataReceived') {
      request.bytes += params.dataLength;
    } else if (method === 'Network.loadingFailed') {
      const why = params.corsErrorStatus ? `CORS: ${params.corsErrorStatus.corsError}` : params.blockedReason;
      // Chrome also calls it aborted when the page had its answer and did not read the body.
      if (!(request.status && params.canceled)) request.error = [params.errorText, why].filter(Boolean).join(' ');
      this.#land(params.requestId, params.timestamp);
    } else if (method === 'Network.loadingFinished') {
      void this.#readResponse(pending, params.requestId, session).then(() =>
        this.#land(params.requestId, params.timestamp),
      );
    }
  }

  #begin(sent: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, frameId = '', timestamp, documentURL } = sent;
    const redirected = this.#pending.get(requestId)?.entry.request;
    if (redirected) redirected.status = redirectResponse?.status;
    this.#land(requestId, timestamp);
    const type = (sent.type ?? 'other').toLowerCase();
    if (!/^https?:/.test(request.url) || !this.#sites.allows(frameId, type === 'document' ? request.url : undefined))
      return;

    const entry = this.#recording.add({
      method: request.method.slice(0, 20),
      url: (this.#raw ? maskKnown(request.url) : maskAddress(request.url)).slice(0, MAX_URL),
      type,
      frame: this.#sites.isTop(frameId) ? undefined : URL.parse(documentURL)?.origin.replace(/^null$/, 'about:blank'),
      bytes: 0,
    });
    this.#pending.set(requestId, { entry, startedAt: timestamp });
    for (const oldest of this.#pending.keys()) {
      if (this.#pending.size <= KEPT_REQUESTS) break;
      this.#pending.delete(oldest);
    }
    if (request.hasPostData) void this.#readRequest(entry, request);
  }

  #land(requestId: string, at: number): void {
    const pending = this.#pending.get(requestId);
    if (pending) pending.entry.request.ms = Math.max(0, Math.round((at - pending.startedAt) * 1000));
    this.#pending.delete(requestId);
  }

  async #readRequest(entry: Entry, { postData, headers }: Protocol.Network.Request): Promise<void> {
    const type = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
    const body = postData ? await keepBody(postData, type, this.#raw) : { dropped: 'a file, or too large' };
    this.#recording.keepBody(entry, 'sent', body);
  }

  async #readResponse(
    { entry, mimeType = '' }: PendingRequest,
    requestId: string,
    session: string | undefined,
  ): Promise<void> {
    const { type, bytes } = entry.request;
    if (!WITH_BODIES.has(type) || BINARY.test(mimeType)) return;
    if (bytes > MAX_READ_CHARS) return this.#recording.keepBody(entry, 'received', TOO_LARGE);
    try {
      const { body, base64Encoded } = await this.#cdp('Network.getResponseBody', { requestId }, session);
      const text = base64Encoded
        ? new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0)))
        : body;
      if (text) this.#recording.keepBody(entry, 'received', await keepBody(text, mimeType, this.#raw));
    } catch {
      this.#recording.keepBody(entry, 'received', { dropped: 'not text, or Chrome no longer had it' });
    }
  }
}
