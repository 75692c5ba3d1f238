import { setTimeout as delay } from 'node:timers/promises';
import type { BrokerClient } from '../runtime/client/broker-client.ts';
import { LinkLost } from '../runtime/common/peer.ts';
import type { Status } from '../runtime/protocol/client-link.ts';

const POLL_MS = 100;

/** The broker's status as soon as a browser has joined, or as it stands when the time is up. */
export async function waitForBrowser(
  client: BrokerClient,
  ms: number,
  onStatus?: (status: Status) => void,
): Promise<Status> {
  for (const deadline = performance.now() + ms; ; await delay(POLL_MS)) {
    try {
      const status = await client.request('status', null);
      onStatus?.(status);
      if (status.browsers.length > 0 || performance.now() >= deadline) return status;
    } catch (error) {
      // One broker is taking over from another.
      if (!(error instanceof LinkLost)) throw error;
    }
  }
}
