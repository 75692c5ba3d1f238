import { once } from 'node:events';
import { rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import type { Broker } from '../../runtime/broker/broker.ts';
import { frameText, parseFrame } from '../../runtime/client/frames.ts';
import { MAX_FRAME_BYTES } from '../../runtime/client/lines.ts';
import { isToken, newToken } from '../../runtime/client/loopback.ts';
import { logFailure } from '../../runtime/common/log.ts';
import { DIRECT_FILE, type DirectTicket } from '../../runtime/protocol/direct-link.ts';
import {
  extensionDirectory,
  extensionId,
  placedVersion,
  placeExtension,
  writeIfChanged,
} from '../install/placement.ts';

const ticketPath = (home: string): string => join(extensionDirectory(home), DIRECT_FILE);

export const withdrawTicket = (home: string): void => rmSync(ticketPath(home), { force: true });

/** Lets an extension that has no native host connect over a loopback WebSocket. */
export async function serveDirect(home: string, broker: Broker): Promise<WebSocketServer> {
  const token = newToken();
  const proof = newToken();
  const extensionOrigin = `chrome-extension://${extensionId()}`;
  const port = (): number => (server.address() as AddressInfo).port;

  function admits({ headers }: IncomingMessage): boolean {
    const hasToken = isToken(headers['sec-websocket-protocol'], token);
    return hasToken && headers.origin === extensionOrigin && headers.host === `127.0.0.1:${port()}`;
  }

  const server: WebSocketServer = new WebSocketServer({
    host: '127.0.0.1',
    port: 0,
    maxPayload: MAX_FRAME_BYTES,
    verifyClient: ({ req }, done) => done(admits(req), 403),
  });
  server.on('connection', (socket) => {
    const session = broker.accept(
      { write: (frame) => socket.send(frameText(frame)), close: () => socket.terminate() },
      'browser',
    );
    socket.on('close', session.closed).on('error', () => socket.terminate());
    socket.on('message', (bytes: Buffer) => {
      try {
        session.receive(parseFrame(bytes));
      } catch (error) {
        logFailure("read an extension's message")(error);
        socket.terminate();
      }
    });
    socket.send(proof);
  });
  await once(server, 'listening');
  // One that is already there was refreshed at start, or is newer and must stay.
  if (!placedVersion(home)) placeExtension(home);
  const ticket: DirectTicket = { format: 1, port: port(), token, proof };
  writeIfChanged(ticketPath(home), Buffer.from(JSON.stringify(ticket)));
  return server;
}
