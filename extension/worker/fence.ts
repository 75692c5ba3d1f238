import type { Permit } from '../../runtime/protocol/target.ts';
import type { Cdp, CdpEvent } from './cdp.ts';
import type { Signal } from './signal.ts';

/** What the parts of a leased tab use to reach the page only while the lease is held. `LeasedTab` implements it. */
export interface Fence {
  /** Chrome's id of the tab. */
  readonly id: number;
  readonly permit: Permit;
  readonly state: 'held' | 'yielded' | 'blocked' | 'ended';
  readonly cdp: Cdp;
  readonly cdpEvents: Signal<[CdpEvent]>;
  /** Its `cdp` is not given up when the lease ends or a dialog opens. */
  readonly foreignFrames: { readonly cdp: Cdp };
  requireHeld(): void;
  whileHeld<Result>(work: () => Promise<Result>): Promise<Result>;
}
