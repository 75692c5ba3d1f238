import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { ChainChecker } from '../../runtime/journal/checker.ts';
import type { Entry } from '../../runtime/journal/format.ts';

export interface PageConfig {
  /** The file that a server was given. */
  name?: string;
  live: boolean;
  statelyUrl?: string;
}

/** What the server sends. `caughtUp` marks the last batch of all that has been written so far. */
export interface Batch {
  entries: Entry[];
  caughtUp: boolean;
}

export const readConfig = (): PageConfig => JSON.parse(document.getElementById('config')?.textContent ?? '');

/** The journal comes from the page itself when it was exported, and from its server otherwise. */
export function openFeed(receive: (batch: Batch) => void, closed: () => void): void {
  const embedded = document.getElementById('journal');
  if (embedded) {
    receive({ entries: [...checked(embedded.textContent)], caughtUp: true });
    return;
  }
  const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = closed;
}

function* checked(text: string): Generator<Entry> {
  let number = 0;
  const checker = new ChainChecker({
    // The browser's own digest is asynchronous, and missing from a page that is served over plain HTTP.
    sha256: (line) => bytesToHex(sha256(utf8ToBytes(line))),
    name: () => 'This file',
    place: () => `Line ${number}`,
  });
  for (const line of text.split('\n')) {
    number++;
    if (line.trim()) yield* checker.read(line.trim());
  }
  if (!checker.header) yield checker.damage('The file has lost its header.');
  yield* checker.finish();
}
