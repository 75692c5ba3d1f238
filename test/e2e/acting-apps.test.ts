// Small pages for the faults that `npm run test:apps` has found in real apps.
import { expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';

const stack = useStack({ reuseTab: true });
const GO = { action: 'click', target: 'css=#go' };

test('a form that a script submits once a write is answered is followed to its page', async () => {
  stack.site.route('/saved', '<h1>Saved</h1>');
  const tab = await stack.claim(`<form id="onward" method="post" action="/saved"></form>
    <button id="go" onclick="this.disabled = true; fetch('/saved', { method: 'POST' }).then(() => onward.submit())">Go</button>`);
  expect(await tab.act(GO)).toMatch(/^verified.*arrived at \S+\/saved/);
});

test.each([
  ['counts the box that the step before ticked', 'Selected (0)', 'Selected (1)', /\nverified/],
  ['names another record', 'Order 12', 'Order 13', /\nrefused STALE_REF/],
])('a ref under a title that %s', async (_, before, after, second) => {
  const tab = await stack.claim(`<label><input type="checkbox" onclick="caption.textContent = '${after}'">Moss</label>
    <fieldset><legend id="caption">${before}</legend><input type="button" value="Clone" onclick="caption.append('!')"></fieldset>
    <fieldset><legend>Modify</legend><input type="button" value="Save"></fieldset>`);
  const tick = { action: 'check', target: tab.ref('Moss'), value: true };
  expect(await tab.act(tick, { action: 'click', target: tab.ref('Clone') })).toMatch(second);
});

test('a field is not named after one of its options, or after an error above it', async () => {
  const { observation } = await stack.claim(`<select multiple><option title="Diggers">Diggers</select><hr>
    <p class="error">No such table</p><textarea></textarea>`);
  expect(observation).toMatch(/^listbox "" .*^textbox "" /ms);
});

test('what a step builds out of sight is not its late effect when the next step shows it', async () => {
  const tab =
    await stack.claim(`<div id="zones" hidden></div><button id="show" onclick="zones.hidden = false">Show</button>
    <button id="go" onclick="this.append('!'); setTimeout(() => zones.innerHTML = '<p>Paris</p>', 600)">Go</button>`);
  await tab.act(GO);
  await tab.page.waitForSelector('#zones p');
  const result = await tab.act({ action: 'click', target: 'css=#show' });
  expect(result).toMatch(/^verified/);
  expect(result).not.toContain('late:');
});

test('a dialog that opens with a backdrop is told by its own text', async () => {
  const tab = await stack.claim(`<div id="box" style="display: none">Mark all as read?</div><button id="go">Go</button>
    <script>go.onclick = () => {
      document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 50% 0 0; background: grey"></div>');
      box.style.display = 'block';
    }</script>`);
  expect(await tab.act(GO)).toMatch(/^verified.*"Mark all as read\?" was shown/);
});

test('a button in a box that a script is fading in is clicked once the box has arrived', async () => {
  const tab = await stack.claim(`<div id="box" style="opacity: 0.3"><button id="go">Go</button></div>
    <script>go.onclick = () => go.append(' at ', box.style.opacity)</script>`);
  await tab.page.evaluate(`began = performance.now();
    (function fade() {
      box.style.opacity = Math.min(1, 0.3 + (performance.now() - began) / 800);
      if (box.style.opacity < 1) requestAnimationFrame(fade);
    })()`);
  expect(await tab.act(GO)).toMatch(/^verified/);
  expect(await tab.text('#go')).toBe('Go at 1');
});

test('a poll that comes in the same moment as a click is not taken for its request', async () => {
  stack.site.route('/poll', 'ok');
  const tab = await stack.claim(`<button id="go">Go</button>
    <script>setInterval(() => go.matches(':hover') && fetch('/poll'), 4)</script>`);
  expect(await tab.act(GO)).toMatch(/^no_effect/);
});
