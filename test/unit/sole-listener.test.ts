import { once } from 'node:events';
import { linkSync, readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listenAlone } from '../../host/broker/sole-listener.ts';
import { testHome } from '../harness/index.ts';

async function leaveDeadSocket(path) {
  const server = createServer().listen(`${path}.old`);
  await once(server, 'listening');
  linkSync(`${path}.old`, path);
  await once(server.close(), 'close');
}

test.each([
  ['nothing', []],
  ['a dead socket', ['s']],
  ['a dead socket and a successor that died too', ['s', 's~']],
])('of many that race over %s, exactly one listens', async (_, dead) => {
  const home = testHome();
  const directory = home.scratch();
  for (const name of dead) await leaveDeadSocket(join(directory, name));
  const servers = Array.from({ length: 12 }, (_, index) =>
    createServer((socket) => socket.on('error', () => {}).end(String(index))),
  );
  home.onClose(() => servers.map((server) => server.close()));

  const locks = await Promise.all(servers.map((server) => listenAlone(server, join(directory, 's'))));

  expect(locks.filter(Boolean)).toHaveLength(1);
  expect(await text(connect(join(directory, 's')))).toBe(String(locks.findIndex(Boolean)));
  expect(readdirSync(directory)).toEqual(['s']);
});
