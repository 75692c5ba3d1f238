import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readFrames, writeFrame } from '../../runtime/client/frames.ts';
import { challengeIn, ensurePipeKey, proofFor, provesKey, readPipeKey } from '../../runtime/client/pipe-key.ts';
import { socketPath } from '../../runtime/client/socket.ts';
import { scratch } from './support/scratch.ts';

test("a Windows pipe's name cannot be worked out from the home's path, and stays from one broker to the next", () => {
  const home = scratch();
  const guessed = socketPath(home, 'win32');
  ensurePipeKey(home);
  const name = socketPath(home, 'win32');
  ensurePipeKey(home);
  expect(name).not.toBe(guessed);
  expect(socketPath(home, 'win32')).toBe(name);
});

test.each([
  ['the key', true, (key, challenge) => proofFor(key, challenge)],
  ['another key', false, (_, challenge) => proofFor('other', challenge)],
  ['an earlier proof', false, (key) => proofFor(key, 'earlier')],
])('a listener that has %s is believed: %s', async (_, believed, answer) => {
  const home = scratch();
  ensurePipeKey(home);
  const key = readPipeKey(home);
  const server = createServer((socket) =>
    readFrames(socket, (frame) => writeFrame(socket, answer(key, challengeIn(frame)))),
  );
  await once(server.listen(join(home, 'pipe')), 'listening');
  const socket = connect(join(home, 'pipe'));
  onTestFinished(() => {
    socket.destroy();
    server.close();
  });
  expect(await provesKey(socket, key)).toBe(believed);
});
