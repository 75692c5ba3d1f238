// Windows has no socket files, and any user may take any pipe's name. So there the name comes from a key in the home,
// and whoever listens must prove that they know the key before they are told anything.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';

const PROOF_MS = 8000;

export const pipeKeyPath = (home: string): string => join(home, 'broker.key');

export function readPipeKey(home: string): string | undefined {
  const path = pipeKeyPath(home);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Brokers that start together must end up with one key, so it takes its name only once it is whole. */
export function ensurePipeKey(home: string): void {
  const draft = `${pipeKeyPath(home)}.${process.pid}`;
  writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 });
  try {
    linkSync(draft, pipeKeyPath(home));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

/** The challenge in a connection's first frame, if that is what the frame is. The native host has no zod. */
export function challengeIn(frame: unknown): string | undefined {
  const challenge = (frame as { challenge?: unknown } | null)?.challenge;
  return typeof challenge === 'string' ? challenge : undefined;
}

export function proofFor(key: string, challenge: string): { proof: string } {
  return { proof: createHmac('sha256', key).update(`proof ${challenge}`).digest('hex') };
}

/** Whether the listener knows the key. It says nothing more until it is spoken to, so no frame is read past. */
export function provesKey(socket: Socket, key: string): Promise<boolean> {
  const challenge = randomBytes(16).toString('hex');
  const expected = `${JSON.stringify(proofFor(key, challenge))}\n`;
  return new Promise((resolve, reject) => {
    let heard = '';
    const timer = setTimeout(() => settle(false), PROOF_MS);
    // A broker that is just ending closes without a word, and is no impostor.
    const onClose = (): void => {
      clearTimeout(timer);
      reject(Object.assign(new Error('The broker closed the connection.'), { code: 'ECONNRESET' }));
    };
    const onData = (chunk: Buffer): void => {
      heard += chunk.toString();
      if (heard === expected || !expected.startsWith(heard)) settle(heard === expected);
    };
    function settle(proved: boolean): void {
      clearTimeout(timer);
      socket.off('data', onData).off('close', onClose);
      resolve(proved);
    }
    socket.on('data', onData).on('close', onClose);
    socket.write(`${JSON.stringify({ challenge })}\n`);
  });
}
