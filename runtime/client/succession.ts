import * as z from 'zod';
import { logUnless } from '../common/log.ts';
import { readFrames, writeFrame } from './frames.ts';
import { openSocket } from './socket.ts';

const ANSWER_MS = 10_000;

/**
 * Asks a broker to make way, as the only frame on a connection. It stands outside the versioned protocol, and must
 * never change, because it is how a release replaces one that it cannot otherwise talk to.
 */
export const Succession = z.object({ successor: z.object({ version: z.string(), automatic: z.boolean() }) });
type Successor = z.infer<typeof Succession>['successor'];

const Verdict = z.object({ yields: z.boolean() });

export function isNewer(version: string, than: string): boolean {
  // The first comparison loads ICU, which would cost every start 9 ms.
  return version !== than && version.localeCompare(than, 'en', { numeric: true }) > 0;
}

/** `gone` once the broker has let go of the socket, `stays` if it keeps its place, `silent` if it hangs. */
export async function askToYield(path: string, successor: Successor): Promise<'gone' | 'stays' | 'silent'> {
  const socket = await openSocket(path).catch(logUnless('disconnected', 'reach the running broker'));
  if (!socket) return 'gone';
  return new Promise<'gone' | 'stays' | 'silent'>((resolve) => {
    socket.setTimeout(ANSWER_MS, () => resolve('silent')).on('close', () => resolve('gone'));
    readFrames(socket, (frame) => Verdict.parse(frame).yields || resolve('stays'));
    writeFrame(socket, { successor });
  }).finally(() => socket.destroy());
}
