import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { logUnless } from '../../runtime/common/log.ts';
import { distFile } from '../package-files.ts';

export interface Shop {
  url: string;
  /** Each order as the server received it: the proof that the tools' answers were true. */
  orders: URLSearchParams[];
  /** Ends when a browser has shown the page. */
  visited: Promise<unknown>;
  close(): void;
}

export async function openShop(): Promise<Shop> {
  const page = readFileSync(distFile('demo-shop.html'));
  const orders: URLSearchParams[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST' && request.url === '/orders') {
      orders.push(new URLSearchParams(await text(request).catch(logUnless('disconnected', 'read an order'))));
      response.end(String(orders.length));
    } else if (request.url === '/') response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
    else response.writeHead(404).end();
    if (request.url === '/loaded') server.emit('visited');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    orders,
    visited: once(server, 'visited'),
    close: () => server.close().closeAllConnections(),
  };
}
