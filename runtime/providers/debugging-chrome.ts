import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import * as z from 'zod';
import type { DevTools, DevToolsEvent } from '../own/devtools.ts';
import { DevToolsError } from '../protocol/faults.ts';
import { Refusal } from '../protocol/refusal.ts';

const Message = z.object({
  id: z.number().default(0),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  sessionId: z.string().optional(),
});

export interface Connection {
  devTools: DevTools;
  close(): void;
}

/** Joins a Chrome that the person has opened for debugging. Reins opens no port itself, and probes for none. */
export async function joinDebuggingChrome(profile: string, signal: AbortSignal): Promise<Connection> {
  const notOpen = new Refusal(
    'UNAVAILABLE',
    `The Chrome of ${profile} is not open for debugging. The person can allow it at ` +
      'chrome://inspect/#remote-debugging, or you can open the page with browser "own".',
  );
  const announced = await readFile(join(profile, 'DevToolsActivePort'), 'utf8').catch(() => '');
  const [, port, path] = /^(\d{1,5})\s+(\/\S*)/.exec(announced) ?? [];
  if (!port) throw notOpen;
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { perMessageDeflate: false, maxPayload: 2 ** 28 });
  socket.on('error', () => {});
  // Chrome may first ask the person whether to allow the connection.
  await once(socket, 'open', { signal }).catch(() => {
    socket.terminate();
    throw notOpen;
  });

  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const events = new EventEmitter<{ event: [DevToolsEvent] }>();
  let lastId = 0;
  socket.on('message', (data) => {
    const { id, result, error, method, params, sessionId } = Message.parse(JSON.parse(String(data)));
    if (method) events.emit('event', { method, params, sessionId });
    else if (error) waiting.get(id)?.reject(new DevToolsError(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  socket.on('close', () => {
    for (const { reject } of waiting.values()) reject(notOpen);
  });
  const call = (method: string, params: object = {}, sessionId?: string): Promise<unknown> =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      socket.send(JSON.stringify({ id: lastId, method, params, sessionId }), (error) => error && reject(notOpen));
    });
  function listen(listener: (event: DevToolsEvent) => void): () => void {
    events.on('event', listener);
    return () => events.off('event', listener);
  }
  return { devTools: Object.assign(call, { listen }), close: () => socket.terminate() };
}
