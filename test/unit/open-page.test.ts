import { afterEach, expect, test, vi } from 'vitest';
import { OpenPage } from '../../runtime/browsers/managed/open-page.ts';
import { DevToolsClient } from '../../runtime/browsers/shared/devtools.ts';

afterEach(() => vi.useRealTimers());

test('waiting for a page to load ends when that page closes, and not when another does', async () => {
  vi.useFakeTimers();
  const client = new DevToolsClient((text) =>
    client.receive(JSON.stringify({ id: JSON.parse(text).id, result: { sessionId: 'session' } })),
  );
  const ended = vi.fn();
  async function close(targetId) {
    client.receive(JSON.stringify({ method: 'Target.targetDestroyed', params: { targetId } }));
    await vi.advanceTimersByTimeAsync(0);
  }
  void new OpenPage(client.devTools, 'loading').load('http://127.0.0.1/slow').then(ended);
  await vi.advanceTimersByTimeAsync(0);

  await close('another');
  expect(ended).not.toHaveBeenCalled();
  await close('loading');
  expect(ended).toHaveBeenCalled();
});
