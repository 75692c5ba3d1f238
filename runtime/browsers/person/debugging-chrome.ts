import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import { DevToolsClient, type DevToolsConnection } from '../shared/devtools.ts';

/** Joins a Chrome that the person has opened for debugging. Reins opens no port itself, and probes for none. */
export async function joinDebuggingChrome(profile: string, signal: AbortSignal): Promise<DevToolsConnection> {
  const notOpen = new Refusal(
    'UNAVAILABLE',
    `The Chrome of ${profile} is not open for debugging. The person can allow it at ` +
      'chrome://inspect/#remote-debugging, or you can open the page with browser "own".',
  );
  const announced = await readFile(join(profile, 'DevToolsActivePort'), 'utf8').catch(
    logUnless('missing', "read Chrome's debugging port"),
  );
  const [, port, path] = /^(\d{1,5})\s+(\/\S*)/.exec(announced ?? '') ?? [];
  if (!port) throw notOpen;
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { perMessageDeflate: false, maxPayload: 2 ** 28 });
  const client = new DevToolsClient((text) => socket.send(text));
  socket.on('message', (data) => client.receive(String(data)));
  for (const ending of ['error', 'close']) socket.on(ending, () => client.close(notOpen));
  // Chrome may first ask the person whether to allow the connection.
  await once(socket, 'open', { signal }).catch(() => {
    socket.terminate();
    throw notOpen;
  });
  return { devTools: client.devTools, close: () => socket.terminate() };
}
