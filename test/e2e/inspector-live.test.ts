import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { testHome } from '../harness/index.ts';
import { openInspector, startInspector, viewsOf } from '../harness/inspector.ts';
import { startViewer } from '../harness/viewer.ts';
import { Script } from '../unit/support/script.ts';

let viewer = null;
beforeAll(async () => {
  viewer = await startViewer();
});
afterAll(() => viewer?.close());

test('live, it follows new steps, holds still when asked, and says when its server has gone', async () => {
  const live = testHome();
  const server = await startInspector(live);
  const { page, shows } = await openInspector(viewer, `${server.url}#view=charts`);
  await shows({ empty: expect.stringContaining('Nothing is recorded yet') });

  const broker = new Script(join(live.home, 'journal'));
  onTestFinished(() => broker.close());
  const lease = broker.claim(broker.conversation('a'), 't1');
  await shows({ status: 'live', count: '7 of 7', active: ['held'] });
  await page.keyboard.press('Home');
  broker.send(lease, { type: 'page.read', tool: 'browser_read', bytes: 1 });
  await shows({ status: 'paused', count: '1 of 8' });
  await page.keyboard.press('End');
  broker.crash();
  await shows({ status: 'live', tree: expect.arrayContaining([[lease, 2, 'revoked']]) });
  server.kill();
  await shows({ status: 'disconnected', selected: 'scope:a' });
});

test('live, the story keeps its newest line in sight, until the reader scrolls back', async () => {
  const live = testHome();
  const broker = new Script(join(live.home, 'journal'));
  onTestFinished(() => broker.close());
  const lease = broker.claim(broker.conversation('a'), 't1');
  const { page } = await openInspector(viewer, (await startInspector(live)).url);
  async function isInSightAfter(clicks, name) {
    for (let click = 1; click <= clicks; click++) broker.click(lease, { name: click < clicks ? 'Next' : name });
    await expect.poll(async () => (await viewsOf(page)).story.at(-1)).toContain(`clicked the button "${name}"`);
    return (await page.$('.chapter li:last-child')).isIntersectingViewport();
  }
  expect(await isInSightAfter(30, 'Finish')).toBe(true);
  await page.keyboard.press('Home');
  await page.waitForFunction('scrollY === 0');
  expect(await isInSightAfter(1, 'Again')).toBe(false);
});
