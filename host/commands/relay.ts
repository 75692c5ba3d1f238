import { once } from 'node:events';
import { writeFrame } from '../../runtime/client/frames.ts';
import { reinsHome } from '../../runtime/client/home.ts';
import { connectToBroker } from '../../runtime/client/socket.ts';
import { RELAY_HELLO } from '../../runtime/protocol/relay-link.ts';
import { withBroker } from '../with-broker.ts';

/** Joins stdio to the broker, and reads none of what passes: the broker knows what a far client may do. */
export async function run(): Promise<void> {
  const { stdin, stdout } = process;
  const home = reinsHome();
  // Starts a broker, or replaces an outdated one, as any local client would.
  await withBroker({ home, autoStart: true }, (client) => client.connect());
  const socket = await connectToBroker(home);
  writeFrame(socket, RELAY_HELLO);
  if (stdin.isTTY) console.error('The relay works. Put the command that started it in REINS_VIA. Ctrl+C ends it.');
  stdin.pipe(socket).pipe(stdout);
  await once(socket, 'close');
  stdin.destroy();
}
