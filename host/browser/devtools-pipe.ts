import type { Readable, Writable } from 'node:stream';
import * as z from 'zod';
import type { DevTools, DevToolsEvent } from '../../runtime/own/devtools.ts';
import { DevToolsError } from '../../runtime/protocol/faults.ts';

const Message = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  sessionId: z.string().optional(),
});
const Detached = z.object({ sessionId: z.string() });

interface Waiting {
  sessionId: string | undefined;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** DevTools over `--remote-debugging-pipe`, which unlike a port no other program can reach. */
export function devToolsOver(toBrowser: Writable, fromBrowser: Readable): DevTools {
  const waiting = new Map<number, Waiting>();
  const listeners = new Set<(event: DevToolsEvent) => void>();
  const closed = (): Error => new DevToolsError('The browser has closed.');
  let lastId = 0;
  let unfinished = '';

  function receive({ id = 0, result, error, method, params, sessionId }: z.infer<typeof Message>): void {
    if (error) waiting.get(id)?.reject(new DevToolsError(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
    // Chrome never answers what a session was still doing when it ended.
    if (method === 'Target.detachedFromTarget') {
      const ended = Detached.parse(params).sessionId;
      for (const [other, call] of waiting)
        if (call.sessionId === ended) receive({ id: other, error: { message: 'The page has closed.' } });
    }
    if (!method) return;
    for (const listener of [...listeners]) {
      // An event that one listener cannot read must not end the broker, and with it every conversation.
      try {
        listener({ method, params, sessionId });
      } catch (error) {
        console.error(`A listener failed on ${method}: ${(error as Error).name}`);
      }
    }
  }

  fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...others] = chunk.split('\0');
    const texts = [unfinished + first, ...others];
    unfinished = texts.pop() ?? '';
    for (const text of texts) receive(Message.parse(JSON.parse(text)));
  });
  fromBrowser.on('close', () => {
    for (const { reject } of waiting.values()) reject(closed());
  });
  for (const stream of [toBrowser, fromBrowser]) stream.on('error', () => {});

  const call = (method: string, params: object = {}, sessionId?: string): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (fromBrowser.destroyed) return reject(closed());
      waiting.set(++lastId, { sessionId, resolve, reject });
      toBrowser.write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
    });
  return Object.assign(call, {
    listen(listener: (event: DevToolsEvent) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  });
}
