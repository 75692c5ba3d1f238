import { describe, expect, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack();
const log = (types, what = 'e.type') =>
  `<script>window.log = []; for (const type of '${types}'.split(' ')) addEventListener(type, (e) => log.push(e.isTrusted ? ${what} : 'untrusted'), true)</script>`;
const logOf = (tab) => tab.page.evaluate('log');

describe('the pointer', () => {
  test('double and right clicks are real, and open no menu of Chrome', async () => {
    const tab = await stack.claim(`<p ondblclick="this.append(' opened')" oncontextmenu="this.append(' menu')">File</p>
      <button onclick="this.append('!')">Next</button>${log('dblclick contextmenu')}`);
    const result = await tab.act(
      { action: 'double_click', target: 'text=File' },
      { action: 'right_click', target: 'css=p' },
      { action: 'click', target: 'role=button "Next"' },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified', 'verified']);
    expect(await logOf(tab)).toEqual(['dblclick', 'contextmenu']);
  });

  test('a point is clicked exactly, and a canvas that draws in answer is evidence', async () => {
    const tab =
      await stack.claim(`<canvas style="position: fixed; left: 0; top: 0" onclick="event.x < 150 && this.getContext('2d').fillRect(event.x, event.y, 9, 9)"></canvas>
      ${log('click', '[e.x, e.y]')}`);
    expect(await tab.act({ action: 'click', target: '40,70' })).toMatch(/^verified.*canvas changed/);
    expect(await tab.act({ action: 'click', target: '200,70' })).toMatch(/^no_effect/);
    expect(await logOf(tab)).toEqual([
      [40, 70],
      [200, 70],
    ]);
  });

  test('a hover waits for the tooltip that it started, and shows it', async () => {
    const tab = await stack.claim(
      `<button onmouseenter="setTimeout(() => tip.hidden = false, 300)">Info</button><p id="tip" hidden>Ships in May</p>`,
    );
    expect(await tab.act({ action: 'hover', target: tab.ref('Info') })).toMatch(/^verified[\s\S]*\+ Ships in May/);
  });

  test("what a page draws a frame after the pointer came is never taken for the click's effect", async () => {
    const names = ['One', 'Two', 'Three', 'Four'];
    const tab = await stack.claim(`<button onclick="this.append('!')">Live</button>
      ${names.map((name) => `<button class="dead">${name}</button>`).join('')}<p id="tip"></p>
      <script>const keptFromBefore = requestAnimationFrame.bind(window)</script>`);
    // The page starts to listen only after a click for which nothing did.
    expect(await tab.act({ action: 'click', target: tab.ref('Live') })).toMatch(/^verified/);
    await tab.page.evaluate(`for (const button of document.querySelectorAll('.dead'))
      button.onmouseenter = () => keptFromBefore(() => { tip.textContent = 'About ' + button.textContent })`);
    for (const name of names) {
      expect(await tab.act({ action: 'click', target: tab.ref(name) })).toMatch(/^no_effect/);
      expect(await tab.text('#tip')).toBe(`About ${name}`);
    }
  });

  test.each([
    [
      'a request',
      `onmouseenter="fetch('/card').then(() => tip.append('Card'))" onmouseup="navigator.sendBeacon('/pressed')"`,
    ],
    ['a transition', `ontransitionend="tip.append('Card')" onmouseup="getAnimations()[0].finish()"`],
  ])("the end of %s that the pointer's arrival began is not the click's effect", async (_, handlers) => {
    // Both end just after the press.
    const pressed = new Promise((resolve) => stack.site.route('/pressed', (_, response) => resolve(response.end())));
    stack.site.route('/card', (_, response) => pressed.then(() => response.end()));
    const tab = await stack.claim(`<style>button { transition: color 60s } button:hover { color: red }</style>
      <button ${handlers}>Save</button><p id="tip"></p>`);
    // A page that has been still for a while is the one whose changes are believed at once.
    await tab.page.waitForFunction('performance.now() > 1500');
    expect(await tab.act({ action: 'click', target: tab.ref('Save') })).not.toMatch(/^verified/);
    await expect.poll(() => tab.text('#tip')).toBe('Card');
  });

  test('a card is clicked beside the button in its middle', async () => {
    const tab =
      await stack.claim(`<div role="link" aria-label="Card" style="display: grid; place-items: center; width: 200px; height: 100px" onclick="out.append(event.target.localName)">
      <button>Delete</button></div><p id="out"></p>`);
    await tab.act({ action: 'click', target: tab.ref('Card') });
    expect(await tab.text('#out')).toBe('div');
  });

  test('a button two cross-site frames deep and below every fold is reached', async () => {
    const inner = stack.site.page(
      `<button style="margin-top: 900px" onclick="top.postMessage('hit', '*'); this.append('!')">Deep</button>`,
    );
    const middle = stack.site
      .page(`<iframe style="margin: 700px 30px; zoom: 1.3" src="${inner}"></iframe>`)
      .replace(stack.site.origin, stack.site.otherOrigin);
    const tab = await stack.claim(
      `<iframe style="margin-top: 1500px; rotate: 8deg" width="500" height="300" src="${middle}"></iframe><script>hits = 0; onmessage = (e) => hits += e.data === 'hit'</script>`,
      { background: true },
    );
    expect(await tab.act({ action: 'click', target: 'text=Deep' })).toMatch(/^verified/);
    await expect.poll(() => tab.page.evaluate('hits')).toBe(1);
  });

  test('a page that the person has pinched and panned takes the pointer, in view or beside it', async () => {
    const button = (name, place = '') =>
      `<button style="position: absolute; ${place}" onclick="this.append('!'); top.postMessage('${name}', '*')">${name}</button>`;
    const framed = stack.site.page(button('Framed')).replace(stack.site.origin, stack.site.otherOrigin);
    const tab =
      await stack.claim(`${button('Far', 'top: 2000px; left: 900px')}${button('Beside', 'top: 1900px; left: 0')}
      <iframe style="position: absolute; top: 1700px; left: 60px" src="${framed}"></iframe>
      <p draggable="true" style="position: absolute; top: 1900px; left: 800px">Card</p>
      <p id="zone" style="position: absolute; top: 100px" ondragover="return false" ondrop="this.append(' took it')">Zone</p>
      <script>hits = []; onmessage = (e) => hits.push(e.data)</script>`);
    await (await tab.page.createCDPSession()).send('Emulation.setPageScaleFactor', { pageScaleFactor: 2 });
    await tab.page.waitForFunction('visualViewport.scale === 2');
    for (const name of ['Far', 'Beside', 'Framed']) {
      expect(await tab.act({ action: 'click', target: `text=${name}` })).toMatch(/^verified/);
      if (name === 'Far') expect(await tab.page.evaluate('visualViewport.offsetLeft')).toBeGreaterThan(100);
    }
    await expect.poll(() => tab.page.evaluate('hits')).toEqual(['Far', 'Beside', 'Framed']);
    expect(await tab.act({ action: 'drag', target: 'text=Card', to: 'text=Zone' })).toMatch(/^verified/);
    expect(await tab.text('#zone')).toBe('Zone took it');
  });

  test('a button is brought into a narrow gap between sticky bars', async () => {
    const tab = await stack.claim(`<button style="margin: 2000px 0" onclick="this.append('!')">Go</button>
      <div style="position: fixed; inset: 0 0 40% 0"></div><div style="position: fixed; inset: 85% 0 0 0"></div>`);
    expect(await tab.act({ action: 'click', target: 'text=Go' })).toMatch(/^verified/);
  });

  test('a button that a script is moving is clicked once it rests', async () => {
    const tab = await stack.claim(
      `<div id="stack" onclick="out.append(event.target.textContent)"><button>A</button><br><button>B</button><br><button>C</button></div><p id="out"></p>`,
    );
    await tab.page.evaluate(
      `top_ = 300; (function slide() { stack.style.marginTop = (top_ -= 6) + 'px'; if (top_) requestAnimationFrame(slide) })()`,
    );
    await tab.page.waitForFunction('top_ < 280');
    expect(await tab.act({ action: 'click', target: tab.ref('B') })).toMatch(/^verified/);
    expect(await tab.text('#out')).toBe('B');
  });

  test('an item that lifts only when held is dragged, and a list with no roles is chosen from', async () => {
    const tab =
      await stack.claim(`<p id="card" onpointerdown="setTimeout(() => window.lifted = true, 400)" style="user-select: none">Card</p>
      <p id="zone" onpointerup="window.lifted && this.append(card)" style="height: 80px">Zone</p>
      <button id="size" onclick="sizes.hidden = false">Size</button><div id="sizes" hidden onclick="size.textContent = event.target.textContent; this.hidden = true"><p>Small<p>Large</div>`);
    const result = await tab.act(
      { action: 'drag', target: 'text=Card', to: 'text=Zone' },
      { action: 'select', target: 'text=Size', value: 'Large' },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
    expect([await tab.text('#zone'), await tab.text('#size')]).toEqual(['ZoneCard', 'Large']);
  });

  test('an overlay in the parent covers a button in a frame', async () => {
    const tab = await stack.claim(
      `<iframe srcdoc="<button onclick='top.hit = true'>Pay</button>"></iframe><div style="position: fixed; inset: 0">Wait</div>`,
    );
    expect(await tab.act({ action: 'click', target: 'text=Pay' })).toMatch(/^refused COVERED.*"Wait"/);
    expect(await tab.page.evaluate('window.hit')).toBeUndefined();
  });
});

describe('keys and text', () => {
  test('select-all, copy, cut, paste and undo work, and leave the clipboard of the person alone', async () => {
    const tab = await stack.claim(
      '<input aria-label="Own" id="own" value="theirs"><input aria-label="A" id="a" value="ours"><input aria-label="B" id="b">',
    );
    const chord = async (key) => {
      await tab.page.keyboard.down('Control');
      await tab.page.keyboard.press(key);
      await tab.page.keyboard.up('Control');
    };
    await tab.call('browser_tabs', { action: 'release' });
    await tab.page.$eval('#own', (input) => input.select());
    await chord('x');
    await tab.call('browser_tabs', { action: 'claim' });
    const press = (value, target) => ({ action: 'press', value, target });
    const result = await tab.act(press('Mod+A', 'label=A'), press('Mod+C'), press('Mod+X'), press('Mod+V', 'label=B'), {
      action: 'paste',
    });
    expect(outcomesOf(result), result).toEqual(Array(5).fill('verified'));
    expect([await tab.value('#a'), await tab.value('#b')]).toEqual(['', 'oursours']);
    expect(await tab.act(press('Mod+Z'))).toMatch(/^verified/);
    expect(await tab.value('#b')).not.toBe('oursours');
    await tab.call('browser_tabs', { action: 'release' });
    await tab.page.focus('#own');
    await chord('v');
    expect(await tab.value('#own')).toBe('theirs');
  });

  test('keys carry their code and modifiers, and one that does nothing says so', async () => {
    const tab = await stack.claim(
      `<input aria-label="A"><input aria-label="B">${log('keydown', '[e.key, e.code, e.shiftKey].join()')}`,
    );
    const result = await tab.act(
      { action: 'press', target: 'label=B', value: 'shift+tab' },
      { action: 'type', value: 'A?' },
      { action: 'press', value: 'F8' },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified', 'no_effect']);
    expect(await logOf(tab)).toEqual([
      'Shift,ShiftLeft,true',
      'Tab,Tab,true',
      'A,KeyA,true',
      '?,Slash,true',
      'F8,F8,false',
    ]);
  });

  test('type appends, and replaces only what select_text selected', async () => {
    const tab = await stack.claim(
      '<input type="email" aria-label="Mail" value="ada"><textarea aria-label="Note">one two three</textarea><p>Pick <b>these</b> words out</p>',
    );
    const result = await tab.act(
      { action: 'type', target: 'label=Mail', value: '@shop.test' },
      { action: 'select_text', target: 'label=Note', value: 'two' },
      { action: 'type', target: 'label=Note', value: '2\n' },
      { action: 'select_text', target: 'css=p', value: 'these words' },
    );
    expect(outcomesOf(result), result).toEqual(Array(4).fill('verified'));
    expect([await tab.value('input'), await tab.value('textarea')]).toEqual(['ada@shop.test', 'one 2\n three']);
    expect(await tab.page.evaluate('String(getSelection())')).toBe('these words');
  });

  test('a code is typed across its boxes', async () => {
    const tab = await stack.claim(
      `<form>${'<input maxlength="1" oninput="this.nextElementSibling?.focus()">'.repeat(4)}</form>`,
    );
    expect(await tab.act({ action: 'fill', target: 'css=input:first-child', value: '4071' })).toMatch(/^verified/);
    expect(await tab.page.$$eval('input', (boxes) => boxes.map(({ value }) => value))).toEqual([...'4071']);
  });

  test('dates, ranges and lists tell the page once, by trusted events, of the final value', async () => {
    const tab = await stack.claim(`<input type="date" aria-label="Day"><input type="range" aria-label="Level" max="10">
      <select aria-label="Size"><option>S<option>M<option>L</select><select aria-label="Extras" multiple><option>A<option>B<option>C</select>
      ${log('change', '(e.target.multiple ? [...e.target.selectedOptions].map((o) => o.value).join() : e.target.value)')}`);
    const result = await tab.act(
      { action: 'fill', target: 'label=Day', value: '2031-01-31' },
      { action: 'fill', target: 'label=Level', value: 10 },
      { action: 'select', target: 'label=Size', value: 'l' },
      { action: 'select', target: 'label=Size', value: 'S' },
      { action: 'select', target: 'label=Extras', value: ['C', 'A'] },
      { action: 'fill', target: 'label=Day', value: '' },
    );
    expect(outcomesOf(result), result).toEqual(Array(6).fill('verified'));
    expect(await logOf(tab)).toEqual(['2031-01-31', '10', 'L', 'S', 'A,C', '']);
  });

  test('a date may lack its zeros, as a spreadsheet writes it, unless its order is in doubt', async () => {
    const tab = await stack.claim(
      '<input type="date" aria-label="Day"><input type="datetime-local" aria-label="Start">',
    );
    const result = await tab.act(
      { action: 'fill', target: 'label=Day', value: '2031/5/1' },
      { action: 'fill', target: 'label=Start', value: '2031/5/12 9:30' },
      { action: 'fill', target: 'label=Day', value: '6/2/2031' },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified', 'refused']);
    const values = await tab.page.$$eval('input', (inputs) => inputs.map(({ value }) => value));
    expect(values).toEqual(['2031-05-01', '2031-05-12T09:30']);
  });

  test('a password is filled and never repeated back', async () => {
    const tab = await stack.claim('<input type="password" aria-label="Password" maxlength="8">');
    const results = [
      await tab.act({ action: 'fill', target: 'label=Password', value: 'plum-71' }),
      await tab.act({ action: 'fill', target: 'label=Password', value: 'plum-orchard' }),
    ];
    expect(results.flatMap(outcomesOf)).toEqual(['verified', 'failed']);
    expect(results.join() + JSON.stringify(await stack.journal())).not.toContain('plum');
  });

  test('a cancelled call sends no more keys', async () => {
    const tab = await stack.claim('<input aria-label="Long"><button onclick="this.append(1)">After</button>');
    const cancel = new AbortController();
    const steps = [
      { action: 'type', target: 'label=Long', value: 'x'.repeat(2000) },
      { action: 'click', target: 'text=After' },
    ];
    const typing = tab.call('browser_act', { steps }, { signal: cancel.signal }).catch(() => {});
    await expect.poll(() => tab.value('input')).toMatch(/^xxx/);
    cancel.abort();
    await typing;
    await tab.act({ action: 'hover', target: 'text=After' });
    const typed = await tab.value('input');
    await tab.act({ action: 'hover', target: 'label=Long' });
    expect([await tab.value('input'), await tab.text('button')]).toEqual([typed, 'After']);
    expect(typed.length).toBeLessThan(2000);
  });
});

describe('scrolling', () => {
  test('scroll and wheel move the right box, and say when it is at its end', async () => {
    const tab = await stack.claim(
      '<div id="box" role="region" aria-label="Log" style="height: 100px; overflow: auto"><p style="height: 900px">Lines</p></div><p style="height: 3000px">Rest</p>',
      { background: true },
    );
    const top = () => tab.page.evaluate('[Math.round(box.scrollTop), scrollY]');
    expect(await tab.act({ action: 'wheel', target: 'css=#box', value: 200 })).toMatch(/^verified/);
    expect(await top()).toEqual([200, 0]);
    const result = await tab.act(...['top', 'up'].map((value) => ({ action: 'scroll', target: 'css=#box', value })));
    expect(outcomesOf(result), result).toEqual(['verified', 'no_effect']);
    expect(await tab.act({ action: 'scroll', value: 'down' })).toMatch(/^verified/);
    expect((await top())[1]).toBeGreaterThan(300);
  });
});

describe('targets and batches', () => {
  test('a locator with several matches is refused with their refs, and the batch stops there', async () => {
    const tab = await stack.claim(
      '<input aria-label="Name"><button>Save</button><button>Save</button><button hidden>Save</button>',
    );
    const result = await tab.act(
      { action: 'fill', target: 'label=Name', value: 'Kit' },
      { action: 'click', target: 'text=Save' },
      { action: 'fill', target: 'label=Name', value: 'Other' },
    );
    expect(outcomesOf(result)).toEqual(['verified', 'refused', 'skipped']);
    expect(result).toContain(
      `AMBIGUOUS click "text=Save": 2 elements match: button "Save" [${tab.ref('Save')}], button "Save" [${tab.ref('Save', 1)}]`,
    );
    expect(await tab.value('input')).toBe('Kit');
  });

  test('alike matches are told apart by the shown words of their rows, and by no secret', async () => {
    const row = (name) =>
      `<li><i style="display:none">unseen</i><input aria-label="PIN" value="8642"><b>${name}</b> <button>Edit</button>`;
    const tab = await stack.claim(`<ul>${row('Ada')}${row('4242 4242 4242 4242')}</ul>`);
    const result = await tab.act({ action: 'click', target: 'text=Edit' });
    expect(result).toContain(`button "Edit" [${tab.ref('Edit')}] in "Ada", button "Edit" [${tab.ref('Edit', 1)}] in "`);
    expect(result).not.toMatch(/unseen|8642|4242 4242/);
  });

  test('a step waits for what the step before it is still bringing', async () => {
    const tab = await stack.claim(
      `<button onclick="this.append('…'); setTimeout(() => next.hidden = false, 700)">Load</button><button id="next" hidden onclick="this.append('!')">Next</button>`,
    );
    const result = await tab.act({ action: 'click', target: 'text=Load' }, { action: 'click', target: 'text=Next' });
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  });

  test('expect decides a step, unless it held already', async () => {
    const tab = await stack.claim(
      `<button onclick="this.append('…'); setTimeout(() => out.textContent = 'Saved', 400)">Save</button><button>Dead</button><p id="out"></p>`,
    );
    const click = (name, expectation) => tab.act({ action: 'click', target: `text=${name}`, expect: expectation });
    expect(await click('Save', { text: 'Saved' })).toMatch(/^verified.*expect was met/);
    expect(await click('Save', { text: 'Published', timeoutMs: 200 })).toMatch(/^failed.*"Published" is not shown/);
    expect(await click('Dead', { text: 'Saved' })).toMatch(/^no_effect/);
  });

  test('browser_wait sees text come and go, a target and an address, and fails honestly', async () => {
    const tab = await stack.claim('<p id="out">Loading</p>');
    const waiting = tab.call('browser_wait', {
      text: 'Ready',
      gone: 'Loading',
      url: '#done',
      target: 'css=button',
      load: true,
    });
    await tab.page.evaluate(`out.innerHTML = 'Ready <button>Go</button>'; location.hash = 'done'`);
    expect(await waiting).toMatch(/^verified wait[\s\S]*button "Go"/);
    expect(await tab.call('browser_wait', { text: 'Never', timeoutMs: 50 })).toMatch(
      /^failed wait.*"Never" is not shown/,
    );
  });
});
