// The native host. Chrome starts it for the extension; it relays frames to and from the broker, and reads none.
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { reinsHome } from '../../runtime/client/home.ts';
import { readLines } from '../../runtime/client/lines.ts';
import { connectToBroker } from '../../runtime/client/socket.ts';
import { PROTOCOL, VERSION } from '../../runtime/protocol/version.ts';
import { readMessages, writeMessage, writeNotice } from './messages.ts';

const RECONNECT_MS = 150;
const NEWLINE = Buffer.from('\n');

const { stdin, stdout } = process;
// A browser that Reins starts names its own broker, because on Windows all profiles share one registered host.
const home = process.env.REINS_LAUNCHED_FOR ?? reinsHome();
let broker: Socket | undefined;

for (const event of ['end', 'close', 'error']) stdin.on(event, () => process.exit());
stdout.on('error', () => process.exit());

// A frame for a broker that has gone is dropped: it speaks of leases that the next one never granted.
readMessages(stdin, (json) => broker?.write(Buffer.concat([json, NEWLINE])));
writeNotice(stdout, { host: 'hello', protocol: PROTOCOL, version: VERSION, own: process.env.REINS_OWN_LAUNCH });

for (; ; await delay(RECONNECT_MS)) {
  // Reins was uninstalled, and Windows may not delete the host's folder while this runs.
  if (!existsSync(new URL(import.meta.url))) process.exit();
  const socket = await connectToBroker(home).catch(() => undefined);
  if (!socket) continue;
  broker = socket;
  writeNotice(stdout, { host: 'connected' });
  readLines(socket, (line) => writeMessage(stdout, line));
  await new Promise((closed) => socket.on('close', closed));
  broker = undefined;
  writeNotice(stdout, { host: 'disconnected' });
}
