import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';

const stack = useStack({ reuseTab: true, settings: { riskGuard: false } });

const TOKEN = 'c3k2ab9f41d07e5566aa8812bc03de77';
const KEY = ['ghp', 'Zq8Lm2Xv7Kd4Rt9Bw1Ny6Hs3Jc5Fp0Ga8UeT'].join('_');
const COMMIT = '9fceb02d0ae598e95dc970b74767f19372d61af8';
const repeat = (count, html) => Array.from({ length: count }, (_, index) => html(index + 1)).join('');

function journalText() {
  const folder = join(stack.home, 'journal');
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}

test('a reset link is followed by its ref, and its token is in no reply, question, journal or log', async () => {
  const link = stack.site.route(`/password-reset/${TOKEN}/`, '<button onclick="this.textContent++">0</button>');
  const agent = await stack.connectAgent(['--approval', 'per-action']);
  const tab = await stack.claim(
    `<a href="${link}">Reset</a> <p>Or copy ${link}</p> <a href="/commit/${COMMIT}">Fix</a>`,
    {
      agent,
    },
  );
  const replies = [
    tab.observation,
    await tab.call('browser_read'),
    await tab.observe({ mode: 'dom' }),
    await tab.act({ action: 'click', target: tab.ref('Reset') }),
    await tab.act({ action: 'click', target: 'css=button', expect: { url: link, timeoutMs: 0 } }),
    await tab.call('browser_wait', { url: link }),
    await tab.call('browser_navigate', { to: link }),
    await tab.call('browser_navigate', { to: 'refresh' }),
    await tab.act({ action: 'click', target: `text=${KEY}` }),
    await agent.call('browser_tabs'),
  ];
  expect(tab.page.url()).toBe(link);
  expect(replies[1]).toContain(COMMIT);
  expect(replies[7]).toMatch(/^verified navigate reload/);
  expect(await tab.call('browser_navigate', { to: link.replace(TOKEN, '***') })).toMatch(/^refused .* by its ref/);
  await agent.endTurn();

  for (const text of [replies.join('\n'), agent.asked.join('\n'), journalText()]) {
    expect(text).toContain('/password-reset/***/');
    expect(text + stack.broker.log).not.toMatch(new RegExp(`${TOKEN.slice(0, 12)}|${KEY.slice(0, 12)}`));
  }
});

test('a key on a page is masked in every way of looking, and blacked out', async () => {
  const tab = await stack.claim(`<title>Key ${KEY}</title><p>Copy it now: <code>${KEY}</code></p>
    <label>API key <input readonly value="${TOKEN}"></label><label>Token name <input value="deploy-2024"></label>
    <button onclick="out.textContent = 'Made ${KEY}'">Revoke ${KEY}</button><p id="out" role="status"></p>`);
  const replies = [
    tab.observation,
    await tab.act({ action: 'click', target: 'css=button' }),
    await tab.call('browser_read'),
    await tab.call('browser_read', { select: 'input', attribute: 'value' }),
    await tab.observe({ query: '/ghp_Z/' }),
  ];
  expect(replies.join('\n') + journalText()).not.toMatch(/Zq8L|c3k2ab/);
  expect(tab.observation).toContain('deploy-2024');
  expect(await tab.call('browser_screenshot')).toMatch(/blacked out: [3-9] secrets/);
});

const MOVES_ON = `<script>addEventListener('input', ({ target }) => {
  const all = [...document.querySelectorAll('input')];
  all[all.indexOf(target) + 1]?.focus();
})</script>`;
const DRAWS = `oninput="[...slots.children].forEach((slot, index) => { slot.textContent = this.value[index] ?? '' })"`;

test.each([
  ['one character each', `<div>${repeat(6, () => '<input maxlength="1">')}</div>${MOVES_ON}`],
  [
    'deep wrappers and no length',
    `<div style="display: flex">${repeat(6, () => '<div><div><span><input style="width: 24px"></span></div></div>')}</div>${MOVES_ON}`,
  ],
  ['a table', `<table><tr>${repeat(6, () => '<td><input maxlength="1">')}</table>${MOVES_ON}`],
  [
    'boxes drawn over one field',
    `<div style="position: relative"><div id="slots" style="display: flex; height: 30px">${repeat(6, () => '<div style="width: 30px"></div>')}</div>
      <input autocomplete="one-time-code" maxlength="6" ${DRAWS} style="position: absolute; inset: 0; color: transparent; background: none"></div>`,
  ],
])('digits typed into code boxes with %s do not come back', async (_, html) => {
  const tab = await stack.claim(html);
  const replies = [
    await tab.act({ action: 'press', target: /textbox.*\[(e\d+)\]/.exec(tab.observation)[1], value: '7' }),
    await tab.act(...[...'87878'].map((value) => ({ action: 'press', value }))),
    await tab.observe(),
    await tab.call('browser_read'),
  ];
  expect(await tab.page.$$eval('input', (boxes) => boxes.map(({ value }) => value).join(''))).toBe('787878');
  expect(replies.join('\n').replace(/http\S+|127\S+|\b[et]\d+|\d+ m?s\b/g, '')).not.toMatch(/[78]/);
});

test('small fields that hold no code stay readable', async () => {
  const small = (name, value, more = '') => `<input aria-label="${name}" value="${value}" style="width: 24px" ${more}>`;
  const { observation } =
    await stack.claim(`<p>${['Top', 'Right', 'Bottom', 'Left'].map((side) => small(side, 1)).join('')}
    <p>${repeat(4, (part) => small(`Octet ${part}`, 2, 'maxlength="3"'))}</p><ul>${repeat(5, () => `<li>${small('Quantity', 3)}`)}</ul>`);
  expect(observation.match(/(?<=value=")[^"]*/g).join('')).toBe('1111222233333');
});
