import { beforeAll, expect, test } from 'vitest';
import { openPopup } from '../e2e/person.ts';
import { useStack } from '../harness/index.ts';
import { install, startClient } from './client.ts';
import { codex as client } from './codex.ts';

beforeAll(() => install(client));
const stack = useStack({ broker: [], agent: false });

const SHOP = `<title>Shop</title><label>Name <input id=buyer></label>
  <button onclick="fetch('/basket?' + buyer.value); this.textContent = 'In the basket'">Add to basket</button>
  <button onclick="fetch('/order', { method: 'POST' }); this.textContent = 'Ordered'">Place order</button>`;
const ORDER = { steps: [{ action: 'click', target: 'text=Place order' }] };

test.each([
  ['in Full Access', ['--dangerously-bypass-approvals-and-sandbox']],
  ['in its default mode', []],
])('unattended Codex %s does a job after one answer in the popup, and orders only after another', async (_, flags) => {
  const { site } = stack;
  for (const path of ['/basket', '/order']) site.route(path, (_, response) => response.end());
  site.requests.length = 0;
  const orders = () => site.requests.filter((request) => request.includes('/order')).length;
  const journaled = (await stack.journal()).length;
  const popup = await openPopup(stack);
  const codex = await startClient(client, stack, flags);

  const opening = codex.call('browser_tabs', { action: 'open', url: site.page(SHOP) });
  await expect.poll(popup.text).toContain(`Allow the agent to use ${site.origin}?`);
  expect(site.requests).toEqual([]);
  await popup.press('Allow this site for this conversation');
  expect(await opening).toContain('Place order');
  await codex.call('browser_act', { steps: [{ action: 'fill', target: 'label=Name', value: 'Ada' }] });
  expect(await codex.call('browser_act', { steps: [{ action: 'click', target: 'text=Add to' }] })).toContain(
    'verified',
  );
  expect(site.requests).toContain('GET /basket?Ada');

  const denied = codex.call('browser_act', ORDER);
  await expect.poll(popup.text).toContain('looks like paying');
  expect(orders()).toBe(0);
  await popup.press('Deny');
  expect(await denied).toContain('refused APPROVAL_DENIED');
  expect(orders()).toBe(0);

  const allowed = codex.call('browser_act', ORDER);
  await popup.press('Allow');
  expect(await allowed).toContain('verified');
  expect(orders()).toBe(1);
  await codex.finish();

  const events = (await stack.journal()).slice(journaled).map(({ event }) => event);
  const answers = events.filter(({ type }) => type === 'person.answered');
  expect(answers.map(({ answer, channel }) => `${answer} in the ${channel}`)).toEqual([
    'conversation in the popup',
    'no in the popup',
    'once in the popup',
  ]);
  expect(events.filter(({ type }) => type === 'client.passed').map(({ how }) => how)).toEqual(
    Array(3).fill(expect.stringMatching(/_unasked$/)),
  );
  await popup.page.close();
});
