import { afterEach, expect, test, vi } from 'vitest';
import { DevToolsError } from '../../runtime/common/faults.ts';
import { logFailure, logUnless } from '../../runtime/common/log.ts';
import { LinkLost } from '../../runtime/common/peer.ts';
import { Refusal } from '../../runtime/common/refusal.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function logged(handler: (error: unknown) => void, error: unknown): string[] {
  const lines: string[] = [];
  vi.spyOn(console, 'error').mockImplementation((line) => lines.push(line));
  handler(error);
  return lines;
}

test.each([
  new Error('No tab with id: 7.'),
  new Error('Debugger is not attached to the tab with id: 7.'),
  new Error('Frame with ID 0 was removed.'),
  new DevToolsError('The page has closed.'),
  Refusal.from(new Error('No tab with id: 7.')),
])('a page that has gone is not logged where that is expected: $message', (error) => {
  expect(logged(logUnless('pageGone', 'detach'), error)).toEqual([]);
  expect(logged(logUnless('disconnected', 'detach'), error)).toHaveLength(1);
});

test('any other failure is logged with what was being done', () => {
  const handler = logUnless(['pageGone', 'refused'], 'detach');
  expect(logged(handler, new TypeError('x is not\na function'))).toEqual([
    'Could not detach: TypeError: x is not a function',
  ]);
  expect(logged(handler, new LinkLost('Lost.'))).toEqual(['Could not detach: Error: Lost.']);
});

test('the log does not quote a page or typed text', () => {
  const handler = logFailure('read');
  expect(logged(handler, new Refusal('NOT_FOUND', 'No option "hunter2".'))).toEqual(['Could not read: NOT_FOUND']);
  expect(logged(handler, new SyntaxError('"hunter2" is not valid JSON'))).toEqual(['Could not read: SyntaxError']);
});

test("the extension's log keeps the latest 200 lines, masked, and outlives its worker", async () => {
  const stored = {};
  const local = { get: async () => stored, set: async (items: object) => void Object.assign(stored, items) };
  vi.stubGlobal('chrome', { storage: { local } });
  vi.spyOn(console, 'info').mockImplementation(() => {});
  const first = await import('../../extension/worker/log.ts');
  for (let count = 0; count < 250; count++) first.log(`Failure ${count}`);
  first.log('Could not open https://shop.test/?token=hunter2');
  await first.readLog();

  vi.resetModules();
  const lines = await (await import('../../extension/worker/log.ts')).readLog();
  expect(lines).toHaveLength(200);
  expect(lines[0]).toMatch(/ Failure 51$/);
  expect(lines.at(-1)).toMatch(/ Could not open https:\/\/shop\.test\/\?token=\*\*\*$/);
});
