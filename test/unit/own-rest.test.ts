import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { emptyState } from '../../machines/step.ts';
import { ActorSystem } from '../../runtime/actors/actor-system.ts';
import { restDelays, withGap } from '../../runtime/browsers/managed/rest.ts';
import { latestOnly } from '../../runtime/common/screen.ts';

const MINUTE = 60_000;
const after = (gaps) => restDelays(gaps.reduce(withGap, []));

afterEach(() => vi.useRealTimers());

test('whatever the gaps, pages freeze and the browser closes between one and fifteen minutes after the last use', () => {
  const gaps = fc.array(fc.oneof(fc.nat(MINUTE), fc.nat(20 * MINUTE), fc.integer()), { maxLength: 80 });
  fc.assert(
    fc.property(gaps, (history) => {
      const { freezeMs, closeMs } = after(history);
      return freezeMs >= MINUTE && closeMs >= MINUTE && freezeMs + closeMs <= 15 * MINUTE;
    }),
    { seed: 9 },
  );
});

test('the delays outlast the usual pause, and follow a change of pace', () => {
  const slow = Array(30).fill(3 * MINUTE);
  const quick = Array(30).fill(20_000);
  expect(after(slow)).toEqual({ freezeMs: 4.5 * MINUTE, closeMs: 1.5 * MINUTE });
  expect(after([...slow, ...quick])).toEqual({ freezeMs: MINUTE, closeMs: MINUTE });
  // Neither the gaps between a model's calls nor a night away are pauses.
  expect(after([...slow, ...Array(100).fill(900), ...Array(30).fill(600 * MINUTE)])).toEqual(after(slow));
});

function runningBrowser(window) {
  vi.useFakeTimers();
  const system = new ActorSystem({ append() {} }, emptyState);
  const effects = [];
  system.subscribe((step) =>
    effects.push(...step.effects.map(({ type }) => type).filter((type) => !/Timer/.test(type))),
  );
  const send = (type, more) => system.send('browser:own', { type, ...more }, 'runtime');
  system.start('browser', { id: 'browser:own' });
  send('start.requested', { window });
  send('browser.connected');
  return { effects, send, leave: () => send('use.ended', { freezeMs: MINUTE, closeMs: 4 * MINUTE }) };
}

test('it rests only when left alone, and any use starts the count again', () => {
  const { effects, send, leave } = runningBrowser(false);
  vi.advanceTimersByTime(60 * MINUTE);
  leave();
  vi.advanceTimersByTime(MINUTE - 1);
  expect(effects.splice(0)).toEqual(['launch']);
  vi.advanceTimersByTime(4 * MINUTE);
  expect(effects.splice(0)).toEqual(['freeze']);

  send('use.began');
  leave();
  vi.advanceTimersByTime(5 * MINUTE - 1);
  expect(effects.splice(0)).toEqual(['thaw', 'freeze']);
  vi.advanceTimersByTime(1);
  expect(effects).toEqual(['quit']);
});

test('it stays frozen for as long as a page holds unsent text', () => {
  const { effects, send, leave } = runningBrowser(false);
  leave();
  vi.advanceTimersByTime(MINUTE);
  send('unsent.found');
  vi.advanceTimersByTime(600 * MINUTE);
  expect(effects.splice(0)).toEqual(['launch', 'freeze']);
  send('unsent.gone');
  vi.advanceTimersByTime(4 * MINUTE);
  expect(effects.at(-1)).toBe('quit');
});

test('with a window it never rests by itself', () => {
  const { effects, leave } = runningBrowser(true);
  leave();
  vi.advanceTimersByTime(60 * MINUTE);
  expect(effects).toEqual(['launch']);
});

test('a slow viewer is sent one picture at a time, and always the newest', async () => {
  const sent = [];
  const replies = [];
  const show = latestOnly((picture) => new Promise((resolve) => sent.push(picture) && replies.push(resolve)));
  for (const picture of ['a', 'b', 'c', 'd']) show(picture);
  expect(sent).toEqual(['a']);
  replies[0]();
  await expect.poll(() => sent).toEqual(['a', 'd']);
});
