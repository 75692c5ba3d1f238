import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';
import { startInspector, viewsOf } from '../harness/inspector.ts';
import { segmentsIn } from '../unit/support/scratch.ts';

const SHOP = `<!doctype html><p>Balance: private-words</p>
  <label>Email <input></label>
  <button onclick="n.textContent++">Add</button> <button>Dead</button> <button id="gone">Gone</button>
  <button disabled>Pay</button>
  <p id="n">0</p><p id="blank" style="height: 200px"></p>`;

const stack = useStack({ agent: ['--approval', 'per-lease'] });

test('a real session can be watched live, and answered for from one file when the broker is gone', async () => {
  const live = await stack.open(`${(await startInspector(stack)).url}#view=charts`);
  const tab = await stack.claim(`${stack.site.route('/shop', SHOP)}?session=private-query`);
  const click = (name) => tab.act({ action: 'click', target: tab.ref(name) });
  await tab.page.$eval('#gone', (button) => button.remove());
  const results = [
    await tab.act({ action: 'fill', target: tab.ref('Email'), value: 'private-value' }),
    await click('Add'),
    await click('Dead'),
    await click('Gone'),
    await tab.act({ action: 'click', target: 'text=Pay' }),
  ];
  await stack.person.click(tab.page, '#blank');
  await expect.poll(async () => (await stack.status()).leases).toMatchObject([{ state: 'interrupted' }]);
  expect(await click('Add')).toMatch(/^refused INTERRUPTED/);
  await stack.agent.call('browser_tabs', { action: 'open', url: stack.site.page('<h1>Reviews</h1>') });
  await stack.agent.endTurn();
  await stack.must('stop');
  expect(results.flatMap(outcomesOf)).toEqual(['verified', 'verified', 'no_effect', 'refused', 'refused']);
  expect(await tab.text('#n')).toBe('1');

  await stack.agent.close();
  stack.agent = undefined;
  await expect.poll(() => viewsOf(live)).toMatchObject({ status: 'live', active: ['ended'] });
  await stack.killBroker();

  const events = await stack.journal();
  // The last is the new tab's first navigation.
  const endings = events.filter(({ actor, done }) => actor.startsWith('action:') && done);
  expect(endings.map(({ to }) => to)).toEqual([...results.flatMap(outcomesOf), 'refused', 'verified']);
  await expect.poll(() => viewsOf(live)).toMatchObject({ count: `${events.length} of ${events.length}` });

  for (const segment of segmentsIn(join(stack.home, 'journal')))
    expect(readFileSync(segment, 'utf8')).not.toContain('private-');
  const file = join(stack.scratch(), 'incident.html');
  await stack.must('journal', 'export', file, '--conversation', endings[0].scope);
  const [whole, exported, stats, story] = await Promise.all([
    stack.must('replay', '--json').then(JSON.parse),
    stack.must('replay', file, '--json').then(JSON.parse),
    stack.must('journal', 'stats', file, '--json').then(JSON.parse),
    stack.must('replay', file, '--explain', events.find(({ type }) => type === 'human.input').actor),
  ]);
  const clean = { divergences: 0, violations: 0, findings: [] };
  expect(whole).toEqual({ events: events.length, ...clean });
  expect(exported).toEqual({ events: events.filter(({ scope }) => scope === endings[0].scope).length, ...clean });
  expect(stats).toMatchObject({
    outcomes: { verified: 3, no_effect: 1, refused: 3 },
    actionLatencyMs: { count: 4 },
    observationBytes: { count: 2, max: Buffer.byteLength(tab.observation) },
    staleTarget: { count: 1 },
    duplicate: { count: 0, of: 4 },
    interruptionLatencyMs: { count: 1 },
    tabCleanup: { count: 1, of: 1 },
  });
  expect(story).toMatch(/Allowed by +The person\n/);
  expect(story).toMatch(/click button "Pay" .* ended as refused: DISABLED/);
  expect(story).toMatch(/click button "Add" .* ended as verified[\s\S]*The person used the tab[\s\S]*pressed Stop/);

  const page = await stack.open(`${pathToFileURL(file)}#seq=${endings[1].seq}`);
  await expect
    .poll(() => viewsOf(page))
    .toMatchObject({
      active: ['verified'],
      facts: {
        Page: `${stack.site.origin}/shop in ${tab.id}`,
        Checks: expect.stringContaining('hit test'),
        Input: 'Sent, once',
        Evidence: expect.any(String),
      },
    });
});
