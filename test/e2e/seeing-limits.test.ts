import { expect, test } from 'vitest';
import { until, useStack } from '../harness/index.ts';
import { bytesOf, repeat, windowsOf } from './seeing.ts';

const stack = useStack();

test('a 10 MB text node and a regex that backtracks get bounded answers', async () => {
  const agent = await stack.connectAgent();
  const tab = await stack.claim(`<p>${'a'.repeat(60)}!</p><pre id="log"></pre><button>After</button>`, { agent });
  expect(await tab.observe({ query: '/^(a+)+$/' })).toContain('no match');
  await tab.page.evaluate(() => {
    log.textContent = `${`${'lorem ipsum '.repeat(80)}\n`.repeat(10_500)}the needle`;
    return log.offsetHeight;
  });
  expect(bytesOf(await tab.observe())).toBeLessThanOrEqual(6000);
  expect(await tab.observe({ query: 'needle' })).toContain('the needle');
  const read = await tab.call('browser_read');
  expect(read).toContain('too large to read to its end');
  expect(read.length).toBeLessThanOrEqual(8000);
});

const waitUntilGone = (tab, gone) => tab.call('browser_wait', { gone, timeoutMs: 0 });

test('the last of 45 frames is waited on, searched, read and clicked like the first', async () => {
  const frame = (n) =>
    `<iframe width="130" height="40" srcdoc="<button onclick='parent.hit=${n}; this.remove()'>Pier ${n} west</button>"></iframe>`;
  const tab = await stack.claim(repeat(45, frame));
  expect(await waitUntilGone(tab, 'Pier 44 west')).toMatch(/^failed wait: .* is still shown/);
  expect(await tab.observe({ query: 'Pier 44' })).toContain('button "Pier 44 west"');
  expect(await tab.call('browser_read')).toContain('Pier 44 west');
  expect(await tab.call('browser_read', { select: 'button' })).toContain('45 matches');
  const click = { action: 'click', target: 'text=Pier 44 west', expect: { gone: 'Pier 44 west' } };
  expect(await tab.act(click)).toMatch(/^verified .*expect was met/);
  expect(await tab.page.evaluate('hit')).toBe(44);
});

test('text is not gone while a frame that may show it does not answer', async () => {
  const held = [];
  stack.site.route('/held', (_, response) => held.push(response));
  const blocking = `const request = new XMLHttpRequest(); request.open('GET', '/held', false); request.send()`;
  stack.site.route('/busy.html', `<p>Saving</p><script>onmessage = () => { ${blocking} }</script>`);
  const tab = await stack.claim('<iframe src="{{OTHER_ORIGIN}}/busy.html"></iframe>');
  await tab.page.evaluate(() => frames[0].postMessage('block', '*'));
  const response = await until('the frame to block', () => held[0]);
  expect(await waitUntilGone(tab, 'Saving')).toMatch(/^failed wait: .*may still be shown in 1 frame .*not answering/);
  response.end();
});

test('text and fields are found behind thousands like them, and far into a value', async () => {
  const tab = await stack.claim(`<div hidden>${repeat(3100, () => '<button>Loading</button>')}</div>
    <p>Loading</p><div>Sending<span hidden>Sending</span></div><input type="button" value="Posting">
    <input aria-label="Berth"><textarea>${'ebb and flow '.repeat(100)} lighthouse</textarea>`);
  for (const text of ['Loading', 'Sending', 'Posting']) expect(await waitUntilGone(tab, text)).toMatch(/still shown/);
  expect(await tab.act({ action: 'fill', target: 'label=Berth', value: '7' })).toMatch(/^verified/);
  expect(await tab.observe({ query: 'lighthouse' })).toMatch(/1 match\.\ntextbox .*matching ".*lighthouse"/);
  expect((await windowsOf(tab))[0]).toContain('not all text was checked for click listeners');
});

test('finding nothing in a list that has drawn only some rows says so', async () => {
  const rows = repeat(
    18,
    (n) => `<div role="row" aria-rowindex="${n + 1}"><span role="gridcell">Boat ${n}</span></div>`,
  );
  const tab = await stack.claim(`<div role="grid" aria-rowcount="501">${rows}</div>`);
  const answers = [
    await tab.observe({ query: 'Zephyr' }),
    await tab.call('browser_read', { query: 'Zephyr' }),
    await tab.act({ action: 'click', target: 'text=Zephyr' }),
  ];
  for (const answer of answers) expect(answer).toContain('18 of 501 rows are loaded');

  const scroller = (height) =>
    `<div style="height:100px;overflow:auto"><div style="height:${height}">${repeat(30, (n) => `<div>Boat ${n}</div>`)}</div></div>`;
  await tab.call('browser_navigate', { to: stack.site.page(scroller('9000px')) });
  expect(await tab.observe({ query: 'Zephyr' })).toContain('only the rows near the screen');
  await tab.call('browser_navigate', { to: stack.site.page(scroller('auto')) });
  expect(await tab.observe({ query: 'Zephyr' })).toMatch(/no match for "Zephyr"\.$/);
});

// Last, because the Stop stays in force.
test('a page of 500,000 elements gets bounded answers, and Stop works during a search of it', async () => {
  const tab = await stack.claim('<h1>Huge</h1>');
  await tab.page.evaluate(() => {
    document.body.insertAdjacentHTML(
      'beforeend',
      `<p>${'<span>a <b></b><i></i><u></u></span>'.repeat(25)}</p>`.repeat(5000),
    );
    return document.body.offsetHeight;
  });
  const seen = await tab.observe();
  expect(seen).toMatch(/heading "Huge"[\s\S]*more: cursor/);
  expect(bytesOf(seen)).toBeLessThanOrEqual(6000);

  const searching = tab.observe({ query: 'needle' });
  await stack.must('stop');
  expect(await searching).toMatch(/^refused REVOKED/);
});
