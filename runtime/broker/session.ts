import type { Frame } from '../common/peer.ts';

/** The host's end of one connection. */
export interface Channel {
  write(frame: Frame): void;
  close(): void;
}

/** The broker's end of it. */
export interface Session {
  /** Throws on a message that is not of the protocol; the channel should then be closed. */
  receive(message: unknown): void;
  closed(): void;
}
