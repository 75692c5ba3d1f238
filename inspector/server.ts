import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { isSameOrigin, isToken, newToken } from '../runtime/client/loopback.ts';
import { logFailure } from '../runtime/common/log.ts';
import type { Entry } from '../runtime/journal/format.ts';
import { FOLLOW_MS, JournalReader } from '../runtime/journal/reader.ts';
import { servedPage } from './document.ts';
import type { Batch } from './page/feed.ts';

const BATCH_ENTRIES = 2000;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

export interface InspectorOptions {
  /** A journal's directory, a segment or an incident file. */
  source: string;
  /** Whether to go on sending records as they are written. */
  live: boolean;
  /** The directory of the built page. */
  assets: string;
  port?: number;
  statelyUrl?: string;
}

/** Serves the page and streams the journal to it. Nothing that a client sends is acted on. */
export async function serveInspector(options: InspectorOptions): Promise<{ port: number; url: string }> {
  const { source, live, assets, statelyUrl } = options;
  // A file that is no journal should fail here, in the terminal.
  for (const _ of new JournalReader(source).all()) break;

  const server = createServer();
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening').catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`Port ${options.port} cannot be used (${cause.code}). Leave out --port to get a free one.`);
  });
  const { port } = server.address() as AddressInfo;
  const path = `/${newToken()}/`;
  const hosts = [`127.0.0.1:${port}`, `localhost:${port}`];
  const name = live ? undefined : basename(source);
  const page = servedPage(assets, { name, live, statelyUrl }, hosts.map((host) => `ws://${host}`).join(' '));

  function admits({ url = '', headers }: IncomingMessage): boolean {
    return isToken(url.replace(/\/?(\?.*)?$/, '/'), path) && isSameOrigin(headers, hosts);
  }

  server.on('request', (request, response) => {
    const answer = (status: number, type: string, body: string): unknown =>
      response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }).end(body);
    if (!admits(request)) answer(403, 'text/plain', 'Open the address that "reins inspect" printed.\n');
    else if (request.method === 'GET' || request.method === 'HEAD') answer(200, 'text/html', page);
    else answer(405, 'text/plain', 'The inspector is read-only.\n');
  });

  new WebSocketServer({
    server,
    maxPayload: 1024,
    verifyClient: ({ req }, done) => done(admits(req) && req.headers.origin !== undefined, 403),
  }).on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    stream(socket, new JournalReader(source), live).catch((error) => {
      logFailure('send the journal')(error);
      socket.close(1011);
    });
  });

  return { port, url: `http://127.0.0.1:${port}${path}` };
}

async function stream(socket: WebSocket, reader: JournalReader, live: boolean): Promise<void> {
  const send = (batch: Batch): Promise<void> =>
    new Promise((resolve, reject) =>
      socket.send(JSON.stringify(batch), (error) => (error ? reject(error) : resolve())),
    );

  async function sendAll(all: Iterable<Entry>, evenIfEmpty: boolean): Promise<void> {
    let entries: Entry[] = [];
    for (const entry of all) {
      if (entries.push(entry) < BATCH_ENTRIES) continue;
      await send({ entries, caughtUp: false });
      entries = [];
      evenIfEmpty = true;
    }
    if (evenIfEmpty || entries.length > 0) await send({ entries, caughtUp: true });
  }

  await sendAll(reader.all(), true);
  while (live && socket.readyState === socket.OPEN) {
    await sleep(FOLLOW_MS);
    await sendAll(reader.more(), false);
  }
}
