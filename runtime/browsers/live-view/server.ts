import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { type WebSocket, WebSocketServer } from 'ws';
import { isSameOrigin, isToken, newToken } from '../../client/loopback.ts';
import { logUnless } from '../../common/log.ts';
import { MAX_VIEW_FILE_BYTES } from '../../common/view-data.ts';

/** Room for chosen files, in base64. */
const MAX_MESSAGE_BYTES = 1.5 * MAX_VIEW_FILE_BYTES;

/** What one address lets its holder see. */
export interface Ticket {
  /** A conversation with its subagents, or `null` for every tab. */
  scope: string | null;
  /** The origin whose pages may frame the view. */
  embedder: string | null;
}

export interface ViewServer {
  port: number;
  addressOf(ticket: Ticket): string;
  close(): void;
}

/** Serves the live view's page and its stream on loopback. */
export async function serveViews(
  assets: string,
  onViewer: (socket: WebSocket, ticket: Ticket) => void,
): Promise<ViewServer> {
  // Read now, because an upgrade may remove the package from under a running broker.
  const read = (name: string, type: string): { type: string; body: Buffer } => ({
    type,
    body: readFileSync(join(assets, name)),
  });
  const files = new Map([
    ['', read('view.html', 'text/html')],
    ['view.js', read('view.js', 'text/javascript')],
    ['view.css', read('view.css', 'text/css')],
  ]);
  const tokens = new Map<string, string>();
  const tickets = new Map<string, Ticket>();
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;

  function admit({ url = '', headers }: IncomingMessage): { ticket: Ticket; file: string } | undefined {
    const [, token = '', file = ''] = /^\/([\w-]+)\/([\w.]*)(?:\?|$)/.exec(url) ?? [];
    const [, ticket] = [...tickets].find(([known]) => isToken(token, known)) ?? [];
    return ticket && isSameOrigin(headers, [host]) ? { ticket, file } : undefined;
  }

  server.on('request', (request, response) => {
    const admitted = admit(request);
    const file = admitted && files.get(admitted.file);
    if (!file) return void response.writeHead(403).end('Open the address that "reins browser state" prints.\n');
    const sources = `default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src ws://${host}`;
    response.writeHead(200, {
      'Content-Type': `${file.type}; charset=utf-8`,
      'Content-Security-Policy': `${sources}; frame-ancestors ${admitted.ticket.embedder ?? "'none'"}`,
      'Cache-Control': 'no-store',
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
    });
    response.end(file.body);
  });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  server.on('upgrade', (request, socket, head) => {
    const admitted = request.headers.origin ? admit(request) : undefined;
    if (admitted) sockets.handleUpgrade(request, socket, head, (viewer) => onViewer(viewer, admitted.ticket));
    else
      socket
        .on('error', logUnless('disconnected', 'refuse a viewer'))
        .end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });

  return {
    port,
    addressOf(ticket) {
      const token = tokens.get(JSON.stringify(ticket)) ?? newToken();
      tokens.set(JSON.stringify(ticket), token);
      tickets.set(token, ticket);
      return `http://${host}/${token}/`;
    },
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
