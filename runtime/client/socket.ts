import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, statSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { pipeKeyPath, provesKey, readPipeKey } from './pipe-key.ts';

/** macOS allows 103 bytes, and a starting broker needs a few for the suffix of its temporary name. */
const MAX_SOCKET_PATH_BYTES = 92;

/** Opening the pipe to ordinary programs would open it to every user. */
export const ELEVATED_BROKER =
  "A broker that was started from an administrator's terminal admits neither the browser nor ordinary programs. " +
  'End it there (`reins status` gives its process id), and start your agent from an ordinary terminal.';

export function socketPath(home: string, platform: NodeJS.Platform = process.platform): string {
  const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24);
  if (platform === 'win32') return `\\\\.\\pipe\\reins-${digest(readPipeKey(home) ?? home.toLowerCase())}`;
  const inHome = join(home, 'broker.sock');
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  // Not os.tmpdir(): the browser and the clients must agree on the path, whatever their environments.
  return `/tmp/reins-${process.getuid?.()}-${digest(home)}/broker.sock`;
}

/** Under /tmp anyone could have made the directory first, to listen in the broker's place. */
export function assertOwnDirectory(socket: string): void {
  if (process.platform === 'win32') return;
  const directory = dirname(socket);
  if ([lstatSync(directory), statSync(directory)].some(({ uid }) => uid !== process.getuid?.())) {
    throw new Error(`${directory} belongs to another user. Set REINS_HOME to a short path of your own.`);
  }
}

export async function openSocket(path: string): Promise<Socket> {
  assertOwnDirectory(path);
  const socket = connect(path);
  await once(socket, 'connect');
  // A 'close' follows every error, and that is the one event that its users handle.
  return socket.on('error', () => {});
}

/** A connection that is surely to this home's broker, and so may be told what was typed and what a page shows. */
export async function connectToBroker(home: string): Promise<Socket> {
  if (process.platform !== 'win32') return openSocket(socketPath(home));
  const key = readPipeKey(home);
  if (!key) throw Object.assign(new Error('No broker has run in this home.'), { code: 'ENOENT' });
  const socket = await openSocket(socketPath(home)).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'EPERM') throw cause;
    throw new Error(`The broker's pipe refused this program. ${ELEVATED_BROKER}`, { cause });
  });
  if (await provesKey(socket, key)) return socket;
  socket.destroy();
  throw new Error(
    `What holds the broker's pipe did not prove that it is the broker. Delete ${pipeKeyPath(home)}, and the next call starts one on a new pipe.`,
  );
}

/** Whether `openSocket` failed only because no broker is there. */
export function nobodyListens(error: unknown): boolean {
  return ['ENOENT', 'ECONNREFUSED', 'ENOTSOCK', 'ECONNRESET'].includes((error as NodeJS.ErrnoException).code ?? '');
}
