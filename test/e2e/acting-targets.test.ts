import { describe, expect, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack();
const GO = { action: 'click', target: 'css=#go' };
const button = (onclick, more = '') => `<button id="go" onclick="${onclick}" ${more}>Go</button><p id="out">Idle</p>`;

describe('what a ref means', () => {
  const rows = (row) =>
    `<div id="list">${['a.txt', 'b.txt', 'c.txt'].map(row).join('')}</div><p id="out"></p><script>onclick = () => out.append('hit')</script>`;

  test.each([
    [
      'plain divs',
      rows(
        (name) =>
          `<div><span class="name">${name}</span><div><button>Delete</button><button>Share</button></div></div>`,
      ),
      `name.textContent = 'z.txt'`,
    ],
    [
      'rows that are told apart by a number',
      rows((_, n) => `<li><span class="name">Invoice 104${n}</span> Ada <button>Delete</button></li>`),
      `name.textContent = 'Invoice 2000'`,
    ],
    [
      'rows that are told apart by a time',
      rows((_, n) => `<li><span class="name">1${n}:30</span> <button>Delete</button></li>`),
      `name.textContent = '18:00'`,
    ],
    [
      'rows whose name is in a field',
      rows((name) => `<li><input class="name" value="${name}"><button>Delete</button></li>`),
      `name.value = 'z.txt'`,
    ],
    [
      'a grid with no rows',
      `<div>${['a.txt', 'b.txt'].map((name) => `<span class="name">${name}</span><i>1 kB</i><button>Delete</button>`).join('')}</div><p id="out"></p>`,
      `name.textContent = 'z.txt'`,
    ],
    [
      'the only row',
      `<div><span class="name">a.txt</span><button>Delete</button></div><p id="out"></p>`,
      `name.textContent = 'z.txt'`,
    ],
    [
      'a dialog',
      `<div role="dialog">Remove <b class="name">a.txt</b>? <button>Delete</button></div><p id="out"></p>`,
      `name.textContent = 'z.txt'`,
    ],
  ])('recycling %s makes it stale', async (_, html, recycle) => {
    const tab = await stack.claim(html);
    await tab.page.evaluate(`{ const name = document.querySelector('.name'); ${recycle} }`);
    expect(await tab.act({ action: 'click', target: tab.ref('Delete') })).toMatch(/^refused STALE_REF/);
    expect(await tab.text('#out')).toBe('');
  });

  test('a countdown in the row or the name is no part of it', async () => {
    const tab = await stack.claim(
      `${rows((name) => `<li>${name} <span>ends in 59 s</span> <button>Bid</button></li>`)}<button id="again">Resend in 30s</button>`,
    );
    await tab.page.evaluate(
      `for (const each of document.querySelectorAll('span')) each.textContent = 'ends in 58 s'; again.textContent = 'Resend in 29s'`,
    );
    const result = await tab.act(
      { action: 'click', target: tab.ref('Bid', 1) },
      { action: 'click', target: tab.ref('Resend in 30s') },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  });

  test('nor is a counter in the name, though a price is', async () => {
    const tab = await stack.claim(
      `<button id="go" onclick="out.append('hit')">Inbox 9</button><button id="pay">Buy for $9</button><p id="out"></p>`,
    );
    await tab.page.evaluate(
      `count = 9; tick = () => { go.textContent = 'Inbox ' + ++count; pay.textContent = 'Buy for $' + count }; tick(); setInterval(tick, 300)`,
    );
    const result = await tab.act(
      { action: 'click', target: tab.ref('Inbox 9') },
      { action: 'click', target: tab.ref('Buy for $9') },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'refused']);
  });

  test('what our own step changes in a row is no recycling', async () => {
    const tab = await stack.claim(
      rows(
        (name) =>
          `<li>${name} <input aria-label="Count" oninput="this.nextSibling.textContent = this.value + ' items'"><b>none</b> <button>Add</button></li>`,
      ),
    );
    const result = await tab.act(
      { action: 'fill', target: tab.ref('Count', 1), value: '3' },
      { action: 'click', target: tab.ref('Add', 1) },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  });

  test('a ref from an earlier document is stale', async () => {
    const tab = await stack.claim(button(''));
    const next = stack.site.page(`<button onclick="this.append('!')">Pay now</button>`);
    await Promise.all([tab.page.waitForNavigation(), tab.page.evaluate(`location = '${next}'`)]);
    expect(await tab.act({ action: 'click', target: tab.ref('Go') })).toMatch(/^refused STALE_REF/);
    expect(await tab.text('button')).toBe('Pay now');
  });
});

describe('an element that the page replaces just before the input', () => {
  const replacing = (
    event,
  ) => `<div id="app"><label>Title <input></label><button>Add</button></div><p id="out"></p><script>
    app.addEventListener('${event}', () => (app.innerHTML = app.innerHTML), { once: true });
    app.onclick = ({ target }) => target.matches('button') && out.append('added');</script>`;

  test('is found again by its label', async () => {
    const tab = await stack.claim(replacing('focusin'));
    expect(await tab.act({ action: 'fill', target: 'label=Title', value: 'Moss' })).toMatch(/^verified/);
    expect(await tab.page.$eval('input', (input) => input.value)).toBe('Moss');
  });

  test('is found again by its role, and clicked once', async () => {
    const tab = await stack.claim(replacing('pointerover'));
    expect(await tab.act({ action: 'click', target: 'role=button "Add"' })).toMatch(/^verified/);
    expect(await tab.text('#out')).toBe('added');
  });

  test('is not found again by its ref', async () => {
    const tab = await stack.claim(replacing('focusin'));
    expect(await tab.act({ action: 'fill', target: tab.ref('Title'), value: 'Moss' })).toMatch(/^refused STALE_REF/);
    expect(await tab.page.$eval('input', (input) => input.value)).toBe('');
  });
});

describe('what a person would take for the target', () => {
  const card = `<style>a::after { content: ''; position: absolute; inset: 0 }</style>
    <div style="position: relative; width: 200px"><h2>River loop</h2><button id="go">Go</button><a href="#river">More</a></div>`;

  test("a card's title stands for its stretched link, and a button under that link does not", async () => {
    const tab = await stack.claim(card);
    expect(await tab.act(GO)).toMatch(/^refused COVERED/);
    expect(await tab.act({ action: 'click', target: 'text=River loop' })).toMatch(/^verified/);
    expect(await tab.page.evaluate('location.hash')).toBe('#river');
  });

  test('a thin curve is pressed on its stroke', async () => {
    const tab = await stack.claim(`<svg width="400" height="300"><g id="go" onclick="out.append('hit')">
      <path d="M10 290Q10 10 390 30" fill="none" stroke="teal" stroke-width="2"/></g></svg><p id="out"></p>`);
    expect(await tab.act(GO)).toMatch(/^verified/);
    expect(await tab.text('#out')).toBe('hit');
  });

  test('a suggestion that is picked as the button goes down is no loss of the typed text', async () => {
    const tab = await stack.claim(`<input id="q" aria-label="Port" oninput="go.hidden = false">
      <button id="go" hidden onmousedown="q.value = this.textContent; this.hidden = true">Norley Quay</button>`);
    const result = await tab.act({ action: 'type', target: 'label=Port', value: 'Nor' }, GO);
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
    expect(result).not.toContain('did not last');
  });
});

describe('overlays', () => {
  const covered = (overlay) =>
    `${button(`out.textContent = 'Done'`)}<div id="veil" style="position: fixed; inset: 0; background: #fff8" onclick="window.pressed = event.target.textContent; this.remove()">${overlay}</div>`;

  test('a cookie banner is declined first, as a step of its own', async () => {
    const tab = await stack.claim(covered('We use cookies. <button>Accept all</button><button>Reject all</button>'));
    expect(await tab.act(GO)).toMatch(/^verified.*first closed the cookie banner with button "Reject all"/);
    expect(await tab.page.evaluate('[pressed, out.textContent]')).toEqual(['Reject all', 'Done']);
    expect(JSON.stringify(await stack.journal())).toContain('Reject all');
  });

  test.each([
    '<h2>We value your privacy</h2>We and our partners use cookies to measure ads. <button>Decline</button>',
    'Diese Website verwendet Cookies. <button>Ablehnen</button>',
    '本网站使用 Cookie 来改善体验。<button>拒绝</button>',
  ])('%s is a cookie notice', async (overlay) => {
    const tab = await stack.claim(covered(overlay));
    expect(await tab.act(GO)).toMatch(/^verified.*first closed the cookie banner/);
  });

  test.each([
    '<h2>Consent to surgery</h2>Please answer today. We use cookies. <button>Decline</button>',
    'Share your records under the GDPR? <a href="#">Cookie policy</a> <button>Decline</button>',
    'Sam invites you to bake cookies. <button>Accept</button><button>Decline</button>',
    'We use cookies, and our terms have changed. <button>Agree</button><button>Decline</button>',
    'We use cookies. <input aria-label="Email"><button>Close</button>',
    'We use cookies. By closing this you accept them. <button>Close</button>',
  ])('%s is not answered unasked', async (overlay) => {
    const tab = await stack.claim(covered(overlay));
    expect(await tab.act(GO)).toMatch(/^refused COVERED/);
    expect(await tab.page.evaluate('window.pressed')).toBeUndefined();
  });

  test('an overlay that a script is fading out is waited for, and not pressed', async () => {
    const tab = await stack.claim(`${covered('We use cookies. <button>Reject all</button>')}<script>
      const fade = () => ((veil.style.opacity ||= 1), (veil.style.opacity -= 0.02) > 0 ? requestAnimationFrame(fade) : veil.remove());
    </script>`);
    await tab.page.evaluate('fade()');
    expect(await tab.act(GO)).toMatch(/^verified/);
    expect(await tab.page.evaluate('window.pressed')).toBeUndefined();
  });

  test('another overlay is closed only when the step says dismiss', async () => {
    const tab = await stack.claim(
      covered('Join our list <button>Subscribe</button><button aria-label="Close">×</button>'),
    );
    expect(await tab.act(GO)).toMatch(/^refused COVERED.*button "Close"/);
    expect(await tab.act({ ...GO, dismiss: true })).toMatch(/^verified/);
    expect(await tab.page.evaluate('pressed')).toBe('×');
  });

  test.each([
    'We use cookies. <button>Accept all</button>',
    'Cookies or a subscription. <button>Reject all and pay</button><button>Close</button>',
    'Are you sure? <button>Delete account</button><button>Close</button>',
  ])('%s is left alone', async (overlay) => {
    const tab = await stack.claim(covered(overlay));
    expect(await tab.act({ ...GO, dismiss: true })).toMatch(/^refused COVERED/);
    expect(await tab.page.evaluate('window.pressed')).toBeUndefined();
  });
});

describe('a name as a model writes it', () => {
  test('matches typographic quotes and dashes, and the very same name comes first', async () => {
    const tab = await stack.claim(`<label>Child’s country <select><option>Chad<option>Côte d’Ivoire</select></label>
      <div onclick="event.target.append('!')"><button>9–5 “flex”</button><button>Don’t</button><button>Don't</button></div>`);
    const result = await tab.act(
      { action: 'select', target: "label=Child's country", value: "Côte d'Ivoire" },
      { action: 'click', target: 'text=9-5 "flex"' },
      { action: 'click', target: `button "Don't"` },
    );
    expect(outcomesOf(result)).toEqual(['verified', 'verified', 'verified']);
    expect([await tab.value('select'), await tab.text('div')]).toEqual(['Côte d’Ivoire', "9–5 “flex”!Don’tDon't!"]);
  });

  test('finds a group of radio buttons by its legend', async () => {
    const radio = (name) => `<label><input type=radio name=size value=${name}>${name}</label>`;
    const tab = await stack.claim(`<fieldset><legend>Size</legend>${radio('Small')}${radio('Large')}</fieldset>`);
    expect(await tab.act({ action: 'select', target: 'label=Size', value: 'Large' })).toMatch(/^verified/);
    expect(await tab.value(':checked')).toBe('Large');
  });
});
