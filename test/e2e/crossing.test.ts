import { expect, onTestFinished, test } from 'vitest';
import { serveSite, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack({ reuseTab: false });

const MAIL = '<p>Your parcel is 1Z999AA10123456784. Write to priya@northwind.test.';
const FORM = '<label>Number <input id="number"></label>';
const FILL = { action: 'fill', target: 'label=Number', value: '1Z999AA10123456784' };

async function newSite() {
  const site = await serveSite();
  onTestFinished(site.close);
  return site;
}

test('in personal mode a new receiving site is asked about once, and a no sends nothing', async () => {
  const { agent } = stack;
  const other = await newSite();
  const tab = await stack.claim(MAIL);
  const to = `${other.page(FORM)}?who=priya%40northwind.test`;
  agent.answer = 'decline';
  expect(await agent.call('browser_tabs', { action: 'open', url: to })).toMatch(/^refused APPROVAL_DENIED/);
  expect(await tab.call('browser_navigate', { to })).toMatch(/^refused APPROVAL_DENIED/);
  expect(other.requests).toEqual([]);
  expect(agent.asked[0]).toContain(`read on ${stack.site.origin} to ${other.origin}`);

  // Taking the person's tab there does not make it a site of theirs.
  Object.assign(agent, { asked: [], answer: 'accept' });
  expect(await tab.call('browser_navigate', { to: other.page(FORM) })).toMatch(/^verified/);
  expect(agent.asked).toEqual([]);
  expect(await tab.act(FILL)).toMatch(/^verified/);
  expect(await tab.call('browser_navigate', { to })).toMatch(/^verified/);
  expect(agent.asked).toHaveLength(1);
});

test('a site that the person has open is not asked about, but a frame of another site in it is', async () => {
  const [carrier, framed] = [await newSite(), await newSite()];
  await stack.claim(MAIL);
  const tab = await stack.claim(
    carrier.page(`${FORM}<iframe src="${framed.page('<label>Survey <input></label>')}"></iframe>`),
  );
  expect(await tab.act(FILL)).toMatch(/^verified/);
  expect(stack.agent.asked).toEqual([]);
  stack.agent.answer = 'decline';
  expect(await tab.act({ ...FILL, target: 'label=Survey' })).toMatch(/^refused APPROVAL_DENIED/);
  expect(stack.agent.asked).toEqual([expect.stringContaining(`to ${framed.origin}.`)]);
});

test('a question that is asked anyway names both sites, and not the text', async () => {
  const agent = await stack.connectAgent(['--approval', 'per-action']);
  onTestFinished(agent.close);
  const other = await newSite();
  await stack.claim(MAIL, { agent });
  const tab = await stack.claim(other.page(FORM), { agent });
  agent.asked = [];
  await tab.act({ ...FILL, value: 'something else' });
  expect(await tab.act({ action: 'click', target: 'label=Number' }, FILL)).toMatch(/^verified fill/m);
  expect(agent.asked).toEqual([
    expect.not.stringContaining('read on'),
    expect.stringContaining(`read on ${stack.site.origin} to ${other.origin}.`),
  ]);
  expect(agent.asked.join()).not.toContain(FILL.value);
});
