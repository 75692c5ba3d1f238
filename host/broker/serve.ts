import { writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { format } from 'node:util';
import { createBroker } from '../../runtime/broker/broker.ts';
import { readFrames, writeFrame } from '../../runtime/client/frames.ts';
import { brokerPidFile, makePrivateDirectory } from '../../runtime/client/home.ts';
import { challengeIn, ensurePipeKey, proofFor, readPipeKey } from '../../runtime/client/pipe-key.ts';
import { socketPath } from '../../runtime/client/socket.ts';
import { askToYield, isNewer, Succession } from '../../runtime/client/succession.ts';
import { maskOutput } from '../../runtime/common/mask.ts';
import type { AccessMode } from '../../runtime/protocol/client-link.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import { hasDisplay } from '../browser/find.ts';
import { refreshInstalled } from '../install/placement.ts';
import { distFile } from '../package-files.ts';
import { serveDirect, withdrawTicket } from './direct.ts';
import { launchOwn } from './launch-own-browser.ts';
import { reclaimWhenIdle } from './reclaim.ts';
import { listenAlone, type SocketLock } from './sole-listener.ts';

const IDLE_MS = 30 * 60_000;
const WATCH_MS = 2000;
const TAKEOVER_MS = 20_000;
const CLOSE_MS = 6000;
const FLUSH_MS = 1000;
const MAX_CONNECTIONS = 256;

interface BrokerOptions {
  home: string;
  automatic: boolean;
  direct: boolean;
  overrides: { accessMode?: AccessMode; allowedOrigins?: string[] };
}

const log = (message: string): void => console.error(`${new Date().toISOString()} [${process.pid}] ${message}`);

/** An error may quote an address or a page's words, and every part of the broker logs through `console.error`. */
function maskLog(): void {
  const write = console.error;
  console.error = (...parts: unknown[]) => write(maskOutput(format(...parts)));
}

/** Runs the broker on its socket until it is told to end. Returns at once if it is automatic and another one runs. */
export async function serveBroker({ home, automatic, direct, overrides }: BrokerOptions): Promise<void> {
  makePrivateDirectory(home);
  maskLog();
  if (process.platform === 'win32') ensurePipeKey(home);
  const pipeKey = readPipeKey(home);
  const path = socketPath(home);
  const listener = await acquireSocket(path, automatic);
  if (!listener) return;
  const sockets = new Set<Socket>();
  let lastUse = performance.now();
  let ending = false;
  let end: (reason: string) => void = () => {};
  const ended = new Promise<string>((resolve) => {
    end = resolve;
  });

  try {
    const broker = createBroker({
      home,
      automatic,
      overrides,
      launcher: { launch: launchOwn, hasDisplay },
      viewAssets: distFile('view'),
      onShutdown: () => setImmediate(end, 'asked to'),
    });
    try {
      // For `reins doctor`, which cannot ask a hung broker who it is.
      writeFileSync(brokerPidFile(home), String(process.pid), { mode: 0o600 });
      withdrawTicket(home);
      refreshInstalled(home);
    } catch (error) {
      log(`Could not update the files in ${home}: ${(error as Error).message}`);
    }

    const directServer = direct ? await serveDirect(home, broker) : undefined;

    listener.serve((socket) => {
      let link: ReturnType<typeof broker.accept> | undefined;
      sockets.add(socket);
      // Only the kind of error: its message may quote the frame, and a frame may hold typed text.
      socket.on('error', (error: NodeJS.ErrnoException) => error.code || log(`Dropped a connection: ${error.name}.`));
      socket.on('close', () => {
        sockets.delete(socket);
        lastUse = performance.now();
        if (!ending) link?.closed();
      });
      readFrames(socket, (frame) => {
        if (ending) return;
        const challenge = link ? undefined : challengeIn(frame);
        if (challenge && pipeKey) return writeFrame(socket, proofFor(pipeKey, challenge));
        const successor = link ? undefined : Succession.safeParse(frame).data?.successor;
        if (successor) {
          const yields = automatic && (!successor.automatic || isNewer(successor.version, VERSION));
          writeFrame(socket, { yields });
          if (yields) end('another broker takes over');
          return;
        }
        link ??= broker.accept({
          write: (reply) => writeFrame(socket, reply),
          // One that has hung would never take its last frames.
          close: () => socket.setTimeout(FLUSH_MS, () => socket.destroy()).destroySoon(),
        });
        link.receive(frame);
      });
    });

    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, end);
    // Every conversation shares this process, so a fault in one call must not end the others.
    process.on('unhandledRejection', (error) => log(`Fault: ${error instanceof Error ? error.stack : error}`));
    process.on('uncaughtExceptionMonitor', () => log('Ending: an uncaught error.'));
    // When the log itself cannot be written, there is nowhere left to say so.
    process.stderr.on('error', () => {});
    setInterval(() => {
      if (!listener.lock.holds() || socketPath(home) !== path) end('its socket was removed');
      else if (automatic && sockets.size === 0 && !directServer?.clients.size && performance.now() - lastUse > IDLE_MS)
        end('idle');
    }, WATCH_MS).unref();
    reclaimWhenIdle();

    log(`Reins ${VERSION} broker listening on ${path}`);
    log(`Ending: ${await ended}.`);
    ending = true;
    if (direct) withdrawTicket(home);
    await Promise.race([broker.close(), delay(CLOSE_MS)]);
  } finally {
    // Last, because the socket is also the lock that gives the journal one writer.
    listener.lock.release();
  }
}

interface Listener {
  lock: SocketLock;
  serve(onSocket: (socket: Socket) => void): void;
}

async function acquireSocket(path: string, automatic: boolean): Promise<Listener | undefined> {
  for (const deadline = performance.now() + TAKEOVER_MS; performance.now() < deadline; await delay(10)) {
    const early: Socket[] = [];
    let handle = (socket: Socket): void => void early.push(socket);
    const server: Server = createServer((socket) => handle(socket.on('error', () => {})));
    server.maxConnections = MAX_CONNECTIONS;
    const lock = await listenAlone(server, path);
    if (lock) {
      return {
        lock,
        serve(onSocket) {
          handle = onSocket;
          for (const socket of early.splice(0)) if (!socket.destroyed) onSocket(socket);
        },
      };
    }
    for (const socket of early) socket.destroy();
    if (automatic) return undefined;
    const answer = await askToYield(path, { version: VERSION, automatic });
    if (answer === 'stays') {
      throw new Error('Another `reins broker` is running. Stop that one first; `reins status` gives its process id.');
    }
    if (answer === 'silent') break;
  }
  throw new Error(`A broker holds ${path} but does not answer. Run \`reins doctor\`.`);
}
