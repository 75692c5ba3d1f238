import type { Protocol } from 'devtools-protocol';
import { isAllowed } from '../../../runtime/common/origin.ts';
import type { Permit } from '../../../runtime/protocol/target.ts';
import type { CdpEvent } from '../cdp.ts';

interface Place {
  url: string;
  parentId: string | undefined;
}

/** Which site each frame of a captured tab is on. It follows the debugger's own events, so it is never behind them. */
export class Sites {
  readonly #permit: Permit;
  readonly #frames = new Map<string, Place>();

  constructor(permit: Permit) {
    this.#permit = permit;
  }

  get allAllowed(): boolean {
    return [...this.#frames.keys()].every((frameId) => this.allows(frameId));
  }

  learn({ frame: { id, url, parentId }, childFrames = [] }: Protocol.Page.FrameTree): void {
    this.#frames.set(id, { url, parentId: parentId ?? this.#frames.get(id)?.parentId });
    for (const child of childFrames) this.learn(child);
  }

  onEvent({ method, params, session }: CdpEvent): void {
    if (method === 'Page.frameAttached' && !this.#frames.has(params.frameId)) {
      this.#frames.set(params.frameId, { url: '', parentId: params.parentFrameId });
    } else if (method === 'Page.frameNavigated') {
      if (!session && !params.frame.parentId) this.#frames.clear();
      this.learn({ frame: params.frame });
    } else if (method === 'Page.frameDetached' && params.reason === 'remove') {
      this.#frames.delete(params.frameId);
    }
  }

  /** Whether a frame, and each above it, is on an allowed site. `going` is an address that it is about to load. */
  allows(frameId: string, going?: string): boolean {
    const frame = this.#frames.get(frameId);
    if (!frame || (frame.parentId && !this.allows(frame.parentId))) return false;
    const url = (going ?? frame.url).replace(/^blob:(?=http)/, '');
    return (Boolean(frame.parentId) && /^(about|data|blob):|^:?$/.test(url)) || isAllowed(url, this.#permit);
  }

  isTop(frameId: string): boolean {
    return !this.#frames.get(frameId)?.parentId;
  }
}
