import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { outcomesOf, ROOT, useStack } from '../harness/index.ts';

const stack = useStack();
beforeAll(() => stack.browser.devTools('Extensions.loadUnpacked', { path: join(ROOT, 'test/pages/password-manager') }));

const form = (menu) => `<body data-menu="${menu}">
  <form onsubmit="event.preventDefault(); out.append('Welcome ' + user.value)">
    <p><label>User <input id="user" onblur="left.push(this.value)"></label>
    <p><label>Team <input id="team"></label>
    <p><label>Password <input id="pass" type="password"></label>
    <p><button>Continue</button>
  </form><p id="out"></p><script>left = []</script>`;
const FILL_USER = { action: 'fill', target: 'label=User', value: 'ada' };
const SIGN_IN = [
  FILL_USER,
  { action: 'click', target: 'label=Team' },
  { action: 'type', target: 'label=Team', value: 'north' },
  { action: 'fill', target: 'label=Password', value: 'correct horse' },
  { action: 'click', target: 'text=Continue' },
];
const leaseState = async () => (await stack.status()).leases[0]?.state;
const menusLoaded = (page) => page.evaluate('Number(document.body.dataset.menus ?? 0)');

async function expectSignedIn(result, page) {
  expect(outcomesOf(result), result).toEqual(SIGN_IN.map(() => 'verified'));
  const state = await page.evaluate('[user.value, team.value, pass.value, out.textContent, left]');
  expect(state).toEqual(['ada', 'north', 'correct horse', 'Welcome ada', ['ada']]);
}

test.each([
  ['kept', false],
  ['each focus', true],
  ['each key', true],
])('a form is filled, each input once, beside a menu of the kind %j (background: %s)', async (menu, background) => {
  const tab = await stack.claim(form(menu), { background });
  await expectSignedIn(await tab.act(...SIGN_IN), tab.page);
});

test('so is a form in a cross-site frame', async () => {
  const inner = stack.site.page(form('each focus')).replace('127.0.0.1', 'localhost');
  const tab = await stack.claim(`<iframe src="${inner}" width="600" height="400"></iframe>`, { background: true });
  const result = await tab.act(...SIGN_IN);
  await expectSignedIn(result, await tab.page.waitForFrame(inner));
});

test("the menu's closing is not taken for the effect of a click", async () => {
  const tab = await stack.claim(`${form('kept')}<button>Dead</button>`);
  expect(outcomesOf(await tab.act(FILL_USER, { action: 'click', target: 'text=Dead' }))).toEqual([
    'verified',
    'no_effect',
  ]);
});

test('a tab whose menu is open is claimed and pictured, and the menu works once it is released', async () => {
  const page = await stack.open(form('kept'));
  await page.focus('#user');
  await expect.poll(() => menusLoaded(page)).toBe(1);
  const tab = await stack.agent.tabOf(page.url());
  expect(await stack.agent.call('browser_tabs', { action: 'claim', tab })).toContain('textbox "User"');
  expect(await stack.agent.call('browser_screenshot', { tab })).not.toMatch(/^refused/);
  await stack.agent.call('browser_tabs', { action: 'release', tab });
  await expect.poll(() => menusLoaded(page)).toBe(2);
  await expect.poll(() => page.click('#menu').then(() => page.evaluate('user.value'))).toBe('saved login');
});

test('the menu is back for a person who takes over', async () => {
  const tab = await stack.claim(form('each focus'));
  expect(await tab.act(FILL_USER)).toMatch(/^verified/);
  const before = await menusLoaded(tab.page);
  await tab.page.keyboard.press('x');
  await expect.poll(leaseState).toBe('interrupted');
  await expect.poll(() => menusLoaded(tab.page)).toBe(before + 1);
});

test('a frame that its extension keeps putting back blocks the lease until it goes', async () => {
  const tab = await stack.claim(form('guarded'));
  await tab.page.focus('#team');
  await expect.poll(leaseState).toBe('blocked');
  expect(await tab.act(FILL_USER)).toMatch(/^refused BLOCKED.*another extension/i);
  await tab.page.$eval('#menu', (menu) => menu.remove());
  await expect.poll(leaseState).toBe('held');
  expect(await tab.act({ action: 'click', target: tab.ref('Continue') })).toMatch(/^verified/);
});

const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200]>> endobj
trailer <</Root 1 0 R>>`;

test("Chrome's own PDF viewer blocks nothing, and is called a PDF", async () => {
  const url = stack.site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(PDF),
  );
  const tab = await stack.claim(`<a href="${url}">Report</a>`);
  expect(await tab.act({ action: 'click', target: 'text=Report' })).toMatch(/^verified.*arrived at/);
  expect(await tab.observe()).toContain('PDF');
  expect(await tab.call('browser_navigate', { to: 'back' })).toMatch(/^verified[\s\S]*link "Report"/);
});
