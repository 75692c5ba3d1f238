import { setTimeout as delay } from 'node:timers/promises';
import { BrokerClient } from '../runtime/client/broker-client.ts';
import { openSocket, socketPath } from '../runtime/client/socket.ts';
import { logUnless } from '../runtime/common/log.ts';
import { LinkLost } from '../runtime/common/peer.ts';
import type { Status } from '../runtime/protocol/client-link.ts';
import { distFile } from './package-files.ts';

const SHUTDOWN_MS = 10_000;

/** Lends a client for the length of `use`. It starts no broker unless `autoStart` says so. */
export async function withBroker<T>(
  options: { home?: string; autoStart?: boolean },
  use: (client: BrokerClient) => Promise<T>,
): Promise<T> {
  const client = new BrokerClient({ cli: distFile('cli.js'), autoStart: false, ...options });
  try {
    return await use(client);
  } finally {
    client.close();
  }
}

export async function brokerListens(home: string): Promise<boolean> {
  // Why a connection fails is for whoever needs one to report.
  const socket = await openSocket(socketPath(home)).catch(() => undefined);
  socket?.destroy();
  return socket !== undefined;
}

/** Ends the broker of this home, if one runs, and waits until it has let go of its files. */
export async function shutDownBroker(home: string): Promise<void> {
  const watch = await openSocket(socketPath(home)).catch(logUnless('disconnected', 'reach the broker'));
  if (!watch) return;
  const closed = new Promise((resolve) => watch.on('close', resolve).resume());
  watch.setTimeout(SHUTDOWN_MS, () => watch.destroy());
  await withBroker({ home }, (client) => client.request('shutdown', null)).catch((error: unknown) => {
    if (!(error instanceof LinkLost)) watch.destroy();
  });
  await closed;
}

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
