import { describe, expect, test } from 'vitest';
import { useSharedStack } from '../harness/index.ts';

const stack = useSharedStack();
const GO = { action: 'click', target: 'css=#go' };
const FILL = { action: 'fill', target: 'css=#field', value: 'abcdefghij' };
const button = (onclick, more = '') => `<button id="go" onclick="${onclick}" ${more}>Go</button><p id="out">Idle</p>`;

describe('traps', () => {
  test.each([
    [
      'a transparent overlay',
      `${button('hit()')}<div style="position: fixed; inset: 0" onclick="hit()"></div>`,
      GO,
      /^refused COVERED/,
    ],
    ['an aria-disabled button', button('hit()', 'aria-disabled="true"'), GO, /^refused DISABLED/],
    ['an invisible button', button('hit()', 'style="opacity: 0"'), GO, /^refused NOT_VISIBLE/],
    ['a read-only field', '<input id="field" readonly oninput="hit()">', FILL, /^refused NOT_EDITABLE/],
    ['maxlength', '<input id="field" maxlength="5">', FILL, /^failed.*"abcde".*keeps 5/],
    ['letters in a number field', '<input id="field" type="number">', FILL, /^failed.*value is ""/],
    ['a field that reverts at once', `<input id="field" oninput="this.value = 'old'">`, FILL, /^failed.*"old"/],
    [
      'a field that reverts after 150 ms',
      `<input id="field" oninput="setTimeout(() => this.value = 'old', 150)">`,
      FILL,
      /^failed.*"old"/,
    ],
    [
      'a field that is redrawn with its old text',
      `<p oninput="this.innerHTML = '<input id=field value=old>'"><input id="field"></p>`,
      FILL,
      /^failed.*"old"/,
    ],
    [
      'a mask that changes the amount',
      `<input id="field" oninput="this.value = (this.value / 100).toFixed(2)">`,
      { ...FILL, value: '1234' },
      /^failed.*"12.34"/,
    ],
    [
      'focus stolen by the first key',
      '<input id="field" oninput="chat.focus()"><input id="chat" oninput="hit()">',
      { ...FILL, action: 'type' },
      /^failed.*moved the focus/,
    ],
    [
      'focus stolen by a frame',
      `<input id="field" onfocus="frames[0].document.body.firstChild.focus()"><iframe srcdoc="<input oninput='top.hit()'>"></iframe>`,
      FILL,
      /^refused FOCUS_LOST/,
    ],
    [
      'a box that unticks itself',
      '<input id="go" type="checkbox" onchange="setTimeout(() => this.checked = false, 100)">',
      { ...GO, action: 'check' },
      /^failed.*still unchecked/,
    ],
    [
      'a list that snaps back',
      '<select id="go" onchange="this.selectedIndex = 0"><option>A<option>B</select>',
      { ...GO, action: 'select', value: 'B' },
      /^failed.*"A" is selected/,
    ],
    [
      'a POST that returns 500',
      button(`fetch('/fails', { method: 'POST' })`),
      GO,
      /^failed.*POST "\/fails" returned 500/,
    ],
    [
      'an XHR that returns 500',
      button(`x = new XMLHttpRequest(); x.open('PUT', '/fails'); x.send()`),
      GO,
      /^failed.*PUT "\/fails" returned 500/,
    ],
    [
      'a spinner and then a 500',
      button(`out.textContent = 'Saving'; fetch('/fails').then(() => out.textContent = 'Idle')`),
      GO,
      /^failed.*returned 500/,
    ],
    ['a rejected promise', button(`Promise.reject(new Error('no cart'))`), GO, /^failed.*no cart/],
    [
      "a page's own validation",
      `<input id="field" aria-label="Age" aria-describedby="out">${button(`field.ariaInvalid = 'true'; out.textContent = 'Too young'`)}`,
      GO,
      /^failed.*validation.*"Age".*Too young/,
    ],
    [
      'a submit that the page turns down',
      `<form onsubmit="out.textContent = 'Postcode is required'; return false">${button('')}</form>`,
      GO,
      /^failed.*"Postcode is required"/,
    ],
    [
      'an error message after a 500',
      button(`fetch('/fails').then(() => out.innerHTML = '<b class=error>Try later</b>')`),
      GO,
      /^failed.*"Try later".*500/,
    ],
    [
      'any message that answers a write which was turned down',
      button(`fetch('/fails', { method: 'POST' }).then(() => out.textContent = 'Thank you')`),
      GO,
      /^failed.*returned 500; "Thank you" appeared/,
    ],
    [
      'an apology after a read that failed',
      button(`fetch('/fails').then(() => out.textContent = 'Please try again later')`),
      GO,
      /^failed.*says "Please try again later"; and GET/,
    ],
    ['a busy label and an exception', button(`out.textContent = 'Working…'; missing()`), GO, /^failed.*threw.*Working/],
    [
      'a busy label and a slow 500',
      button(`out.textContent = 'Saving...'; fetch('/fails-slowly', { method: 'POST' })`),
      GO,
      /^failed.*returned 500/,
    ],
    [
      'a submit that only moves the focus',
      `<form onsubmit="field.focus(); return false"><input id="field" aria-label="Town">${button('')}</form>`,
      GO,
      /^failed.*nothing was sent.*"Town"/,
    ],
    [
      'focus stolen by a timer',
      '<input id="field" onfocus="setTimeout(() => chat.focus(), 60)" oninput="hit()"><input id="chat" oninput="hit()">',
      FILL,
      /^refused FOCUS_LOST/,
    ],
    [
      'a ripple',
      `<style>.ripple { position: absolute; width: 30px; height: 30px }</style>${button(`this.insertAdjacentHTML('beforeend', '<span class=ripple></span>')`)}`,
      GO,
      /^no_effect/,
    ],
    [
      'a focus look',
      `<style>.ring { outline: solid }</style>${button('', `onfocus="this.className = 'ring'"`)}`,
      GO,
      /^no_effect/,
    ],
    [
      'a mark that no style uses',
      button(`this.dataset.seen = 1; document.body.className = 'tracked'`),
      GO,
      /^no_effect/,
    ],
    [
      'a tracking pixel',
      button(`document.body.append(Object.assign(new Image(1, 1), { src: '/pixel.gif' }))`),
      GO,
      /^no_effect/,
    ],
    ["the site's own statistics", button(`fetch('/api/analytics', { method: 'POST' })`), GO, /^no_effect/],
    ['a redraw that changes nothing', button(`out.innerHTML = out.innerHTML`), GO, /^no_effect/],
    ['a link to nowhere', '<a id="go" href="#">Go</a>', GO, /^no_effect/],
    ['a clock', `${button('')}<script>setInterval(() => out.textContent = Date.now(), 100)</script>`, GO, /^no_effect/],
    [
      'an animation loop',
      `${button('')}<script>const run = (t) => { out.style.width = t % 300 + 'px'; requestAnimationFrame(run) }; run(0)</script>`,
      GO,
      /^no_effect/,
    ],
    [
      'polling',
      `${button('')}<script>setInterval(() => fetch('/works').then(() => out.append('.')), 60)</script>`,
      GO,
      /^no_effect/,
    ],
    ["the last field's blur", `<input autofocus onblur="out.textContent = 'Required'">${button('')}`, GO, /^no_effect/],
  ])('%s is no success', async (_, html, step, answer) => {
    stack.site.route('/fails', (_request, response) => response.writeHead(500).end());
    stack.site.route('/fails-slowly', (_request, response) => setTimeout(() => response.writeHead(500).end(), 2200));
    for (const path of ['/works', '/api/analytics']) stack.site.route(path, 'ok');
    const tab = await stack.claim(`<script>hits = 0; hit = () => hits++</script>${html}`);
    expect(await tab.act(step)).toMatch(answer);
    expect(await tab.page.evaluate('hits')).toBe(0);
  });

  test.each([
    ['a request to its own site', button(`fetch('/works', { method: 'POST' })`), /POST "\/works" returned 200/],
    [
      'a result that is fetched',
      button(`fetch('/works').then((r) => r.text()).then((text) => out.textContent = text)`),
      /"ok" appeared/,
    ],
    [
      'a class that a style uses',
      `<style>.dark { color: grey }</style>${button(`document.body.className = 'dark'`)}`,
      /look/,
    ],
    [
      'a field that is cleared',
      `<input id="field" aria-label="Search" value="x">${button(`field.value = ''`)}`,
      /"Search".*now holds ""/,
    ],
    [
      'a result shown before a read fails',
      button(`out.textContent = 'Menu'; fetch('/missing')`),
      /"Menu" appeared; but GET/,
    ],
    [
      'a write that works at the second try',
      `${button(`save().then(save).then(() => out.textContent = 'Saved')`)}<script>tries = 0; save = () => fetch('/second?' + tries++, { method: 'POST' })</script>`,
      /"Saved" appeared/,
    ],
    [
      'declining an invitation',
      `<form onsubmit="out.textContent = 'Invitation declined'; return false">${button('')}</form>`,
      /"Invitation declined" appeared/,
    ],
    ['a result whose request is still out', button(`out.textContent = 'Sent'; fetch('/hangs')`), /appeared.*still out/],
    ['a popover', '<button id="go" popovertarget="menu">Go</button><p id="menu" popover>Menu</p>', /popup opened/],
    ['details', '<details><summary id="go">Go</summary>More</details>', /is now open/],
    ['a sort', `<ul id="list"><li>B</li><li>A</li></ul>${button('list.append(list.firstChild)')}`, /places/],
    ['a scroll', `${button('window.scrollTo(0, 900)')}<p style="height: 3000px"></p>`, /scrolled/],
    ['a route change', button(`history.pushState(null, '', '/next')`), /\/next/],
    [
      'a scheduler',
      `${button('channel.port2.postMessage(0)')}<script>channel = new MessageChannel(); channel.port1.onmessage = () => out.textContent = 'Done'</script>`,
      /"Done" appeared/,
    ],
    [
      'a scheduler that draws where the page also changes by itself',
      `${button('channel.port2.postMessage(null)')}<script>channel = new MessageChannel();
      channel.port1.onmessage = () => { performance.now(); out.before('Done') };
      setInterval(() => document.body.append(document.createElement('i')), 20)</script>`,
      /"Done" appeared/,
    ],
    ["a grid cell's focus", '<table role="grid"><tr><td id="go" tabindex="-1">Rent</td></tr></table>', /has the focus/],
    ['a tab that is open already', '<p id="go" role="tab" aria-selected="true">Go</p>', /already selected/],
    [
      "a widget's active item",
      `<div role="menu" aria-label="Sort"><p id="go" role="menuitem" onclick="parentNode.setAttribute('aria-activedescendant', id)">By date</p></div>`,
      /the active item is now it/,
    ],
    [
      'a change beside a clock',
      `${button(`setTimeout(() => out.textContent = 'Done', 300)`)}<p id="clock"></p><script>setInterval(() => clock.textContent = Date.now(), 50)</script>`,
      /"Done" appeared/,
    ],
  ])('%s is an effect', async (_, html, evidence) => {
    stack.site.route('/works', 'ok');
    stack.site.route('/hangs', () => {});
    stack.site.route('/second', ({ url }, response) => response.writeHead(url.endsWith('0') ? 401 : 200).end());
    const [line] = (await (await stack.claim(html)).act(GO)).split('\n');
    expect(line).toMatch(/^verified/);
    expect(line).toMatch(evidence);
  });
});

test('cents that a page adds are formatting, and a point that it moves is not', async () => {
  const tab = await stack.claim(`<input id="field" oninput="value = (+value).toFixed(2)">
    <input id="cents" oninput="value = (value / 100).toFixed(2)">`);
  expect(await tab.act({ ...FILL, value: '5' })).toMatch(/^verified.*"5.00", as the page formats it/);
  expect(await tab.act({ action: 'fill', target: 'css=#cents', value: '500' })).toMatch(/^failed.*"5.00"/);
});

test('a popup that takes a while to start fading in is in the answer to its own step', async () => {
  const tab = await stack.claim(`<button id="go" aria-expanded="false">Go</button><script>
    go.onclick = () => {
      go.ariaExpanded = 'true';
      document.body.insertAdjacentHTML('beforeend', '<div id="menu" style="visibility: visible; opacity: 0"><button>Rename</button></div>');
      const began = performance.now();
      const measure = () => performance.now() - began < 400 ? requestAnimationFrame(measure) : menu.style.opacity = 1;
      measure();
    };
  </script>`);
  expect(await tab.act(GO)).toMatch(/^\+ button "Rename" \[e\d+\]$/m);
});

describe('late effects', () => {
  test('a revert that no wait could see reaches the model with its next result', async () => {
    const tab = await stack.claim(
      `<input id="field" aria-label="Plan" oninput="setTimeout(() => this.value = 'Basic', 1500)">`,
    );
    expect(await tab.act(FILL)).toMatch(/^verified/);
    await expect.poll(() => tab.value('#field')).toBe('Basic');
    expect(await tab.observe()).toMatch(/^late: after fill textbox "Plan".*did not last.*"Basic"/m);
    expect(await tab.observe()).not.toContain('late:');
  });

  test('so does the slow result of a click, and a form that is cleared by sending it is none', async () => {
    const tab = await stack.claim(
      `<input id="field">${button(`field.value = ''; setTimeout(() => out.textContent = 'Sent', 1000)`)}`,
    );
    expect(await tab.act(FILL, GO)).not.toContain('late:');
    await expect.poll(() => tab.text('#out')).toBe('Sent');
    expect((await tab.observe()).match(/^late:.*/gm)).toEqual([expect.stringMatching(/after click.*"Sent" appeared/)]);
  });
});
