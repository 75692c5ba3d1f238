import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, linkSync, renameSync, rmSync, statSync } from 'node:fs';
import type { Server } from 'node:net';
import { dirname } from 'node:path';
import { makePrivateDirectory } from '../../runtime/client/home.ts';
import { assertOwnDirectory, nobodyListens, openSocket } from '../../runtime/client/socket.ts';

export interface SocketLock {
  /** False once the socket file has been deleted or replaced, when nobody can reach this broker any more. */
  holds(): boolean;
  release(): void;
}

/** Makes `server` the one listener at `path`, or closes it and returns nothing when a live one is there. */
export async function listenAlone(server: Server, path: string): Promise<SocketLock | undefined> {
  if (process.platform === 'win32') return listenOnPipe(server, path);
  makePrivateDirectory(dirname(path));
  assertOwnDirectory(path);
  // The socket takes its public name only once it listens, so a name that refuses connections is surely dead.
  const own = `${path}.${randomBytes(4).toString('hex')}`;
  await once(server.listen(own), 'listening');
  chmodSync(own, 0o600);
  const { ino } = statSync(own);
  const won = await takeName(own, path).finally(() => rmSync(own));
  if (!won) return void server.close();
  const holds = (): boolean => statSync(path, { throwIfNoEntry: false })?.ino === ino;
  return {
    holds,
    release() {
      if (holds()) rmSync(path);
    },
  };
}

async function takeName(own: string, name: string): Promise<boolean> {
  for (;;) {
    try {
      linkSync(own, name);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    if ((await probe(name)) === 'live') return false;
    // Two brokers can find the same dead socket, and the slower would delete the faster's live one. So only the
    // holder of a second name may replace it, and that name is won the same way in case its holder dies too.
    const guard = `${name}~`;
    if (!(await takeName(own, guard))) return false;
    if ((await probe(name)) === 'dead') {
      renameSync(guard, name);
      return true;
    }
    rmSync(guard);
  }
}

async function probe(path: string): Promise<'live' | 'dead' | 'absent'> {
  try {
    (await openSocket(path)).destroy();
    return 'live';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return 'absent';
    return nobodyListens(error) && code !== 'ECONNRESET' ? 'dead' : 'live';
  }
}

/** Windows gives a pipe one owner, and removes it with that process. */
async function listenOnPipe(server: Server, path: string): Promise<SocketLock | undefined> {
  try {
    await once(server.listen(path), 'listening');
    return { holds: () => true, release: () => server.close() };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}
