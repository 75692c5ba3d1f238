import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { CallQuota, MAX_CALLS_A_SECOND } from '../../runtime/broker/call-quota.ts';
import { Browsers } from '../../runtime/browsers/browsers.ts';
import { Profiles } from '../../runtime/browsers/person/profiles.ts';
import { frameText, MAX_VALUES, parseFrame, writeFrame } from '../../runtime/client/frames.ts';
import { Peer } from '../../runtime/common/peer.ts';
import { PROTOCOL, VERSION } from '../../runtime/protocol/version.ts';
import { fakeBroker, testHome, until } from '../harness/index.ts';

afterEach(() => vi.useRealTimers());

test('a frame of too many values is refused by its writer and its reader, but commas in text are no values', () => {
  const values = Array(MAX_VALUES).fill(0);

  expect(() => frameText(values)).toThrow('1000000 values');
  expect(() => parseFrame(Buffer.from(JSON.stringify(values)))).toThrow('1000000 values');
  expect(parseFrame(Buffer.from(frameText([values.join()])))).toHaveLength(1);
});

test('a reader that has stopped reading is dropped, not buffered for without end', () => {
  const socket = new PassThrough();
  socket.write(Buffer.alloc(2 ** 28 - 1));
  writeFrame(socket, {});
  expect(socket.destroyed).toBe(false);

  writeFrame(socket, {});

  expect(socket.destroyed).toBe(true);
});

test('calls past the rate are refused until the next second', async () => {
  vi.useFakeTimers();
  const quota = new CallQuota();
  const call = () => quota.spend(async () => 'done');
  for (let made = 0; made < MAX_CALLS_A_SECOND; made++) await call();

  await expect(call()).rejects.toMatchObject({ code: 'BUSY' });
  vi.advanceTimersByTime(1000);
  expect(await call()).toBe('done');
});

test('a browser is hung up on once it has missed its pings, and not while it answers them', async () => {
  vi.useFakeTimers();
  let answering = true;
  const peer = new Peer({ write: ({ id }) => answering && peer.receive({ id, result: null }), remote: {} });
  const hangUp = vi.fn();
  new Browsers({ person: { profiles: new Profiles() } }).admit({ session: 's', peer, hangUp });

  await vi.advanceTimersByTimeAsync(600_000);
  expect(hangUp).not.toHaveBeenCalled();
  answering = false;
  await vi.advanceTimersByTimeAsync(25_000);
  expect(hangUp).toHaveBeenCalledOnce();
});

test('a step whose broker has hung ends as uncertain', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const home = testHome();
  const frames = await fakeBroker(home, ({ id }, reply) => {
    if (frames.length === 1) reply({ id, result: { protocol: PROTOCOL, version: VERSION } });
  });
  const conversation = { client: 'cli', name: 'test', label: 'test' };
  const result = home.client().callTool({ conversation, policy: {}, tool: 'browser_act', input: {} });
  await until('the call', () => frames.length === 2);

  vi.advanceTimersByTime(25_000);

  expect((await result).text).toMatch(/^uncertain /);
});
