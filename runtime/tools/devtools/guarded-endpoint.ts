import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import type { DevTools } from '../../browsers/shared/devtools.ts';
import { isToken, newToken } from '../../client/loopback.ts';
import { logFailure, logUnless } from '../../common/log.ts';
import { Command, TabGate } from './tab-gate.ts';

export interface Endpoint {
  port: number;
  /** The value of the Authorization header that opens it, once. */
  authorization: string;
  gate: TabGate;
  close(): Promise<void>;
}

/** A DevTools endpoint on loopback for one tab and one client, who must know its token. */
export async function openEndpoint(devTools: DevTools, targetId: string): Promise<Endpoint> {
  const authorization = `Bearer ${newToken()}`;
  let client: WebSocket | undefined;
  const gate = await TabGate.open({ devTools, targetId, send: (message) => client?.send(JSON.stringify(message)) });

  function admits({ req: { headers } }: { req: IncomingMessage }): boolean {
    return !client && !headers.origin && isToken(headers.authorization, authorization);
  }

  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, verifyClient: admits });
  server.on('connection', (socket) => {
    client = socket;
    socket.on('error', logUnless('disconnected', 'serve the DevTools server'));
    socket.on('message', (data) => {
      try {
        gate.receive(Command.parse(JSON.parse(String(data))));
      } catch (error) {
        logFailure('read a command of the DevTools server')(error);
        socket.terminate();
      }
    });
  });
  await once(server, 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    authorization,
    gate,
    close() {
      client?.terminate();
      server.close();
      return gate.close();
    },
  };
}
