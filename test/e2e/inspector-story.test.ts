import { expect, onTestFinished, test } from 'vitest';
import { saveScreenshot } from '../harness/accessibility.ts';
import { outcomesOf, useStack } from '../harness/index.ts';
import { startInspector, viewsOf } from '../harness/inspector.ts';

const CART = `<!doctype html><title>Cart</title><label>Email <input></label>
  <button onclick="n.textContent++">Add Oolong</button> <p id="n">0</p> <a href="/checkout">Go to checkout</a>`;
const CHECKOUT = `<!doctype html><title>Checkout</title>
  <button onclick="this.textContent = 'Paid'">Pay now</button><p id="blank" style="height: 200px"></p>`;

const stack = useStack({ agent: false });

test('a real session is told with each step on its own page, element and destination', async () => {
  stack.agent = await stack.connectAgent(['--approval', 'per-lease'], { name: 'Shopping agent' });
  const { origin, otherOrigin } = stack.site;
  stack.site.route('/checkout', CHECKOUT);
  stack.site.route('/receipt', (request) => request.socket.destroy());
  const tab = await stack.claim(stack.site.route('/cart', CART));
  const click = (target) => tab.act({ action: 'click', target });
  const results = [
    await tab.act({ action: 'fill', target: 'label=Email', value: 'private-value' }),
    await click('text=Add Oolong'),
    await click('text=Apply coupon'),
    await click('text=Go to checkout'),
    await click('text=Pay now'),
  ];
  expect(await tab.text('button')).toBe('Paid');
  await stack.person.click(tab.page, '#blank');
  await expect.poll(async () => (await stack.status()).leases).toMatchObject([{ state: 'interrupted' }]);
  await stack.agent.call('browser_tabs', { action: 'open', url: `${origin}/cart` });
  results.push(await stack.agent.call('browser_navigate', { to: `${otherOrigin}/receipt?order=private-query` }));
  expect(results.flatMap(outcomesOf)).toEqual(['verified', 'verified', 'refused', 'verified', 'verified', 'failed']);
  expect(JSON.stringify(await stack.journal())).not.toContain('private-');

  const server = await startInspector(stack);
  onTestFinished(() => server.kill());
  const page = await stack.open(server.url);
  await page.setViewport({ width: 1280, height: 800 });
  const shows = (views) => expect.poll(() => viewsOf(page)).toMatchObject(views);
  const containing = (...parts) => expect.arrayContaining(parts.map((part) => expect.stringContaining(part)));
  await shows({
    story: containing(
      'The agent tried to click the text "Apply coupon". refused No input was sent. Why: nothing on the page matched',
      'The agent wanted to click the button "Pay now". It looked like paying.',
      `The agent clicked the button "Pay now". verified On ${origin}/checkout. Allowed by the person, in the client's prompt.`,
      `The person took over tab ${tab.id}.`,
      `The agent tried to go to ${otherOrigin}/receipt. failed The page did not load`,
    ),
  });
  for (const scheme of ['dark', 'light']) {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    await saveScreenshot(page, `inspector-session-${scheme}`);
  }

  await page.click('.jump.failure');
  await page.click('.chapter [aria-current] button');
  await shows({
    active: ['failed'],
    facts: { Destination: `${otherOrigin}/receipt`, 'Came from': expect.stringContaining(`${origin}/cart`) },
    titles: containing(
      `navigate to ${new URL(otherOrigin).host}/receipt`,
      `${tab.id} ${new URL(origin).host}/checkout`,
    ),
  });
  await page.click('.jump.refusal');
  await shows({
    facts: { Element: 'text "Apply coupon", as the agent named it', Checks: 'Failed: NOT_FOUND' },
    titles: containing('click "Apply coupon"', `${tab.id} ${new URL(origin).host}/cart`),
  });
  await saveScreenshot(page, 'inspector-session-charts');
});
