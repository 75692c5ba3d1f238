import { describe, expect, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack();
const fill = (value, target = 'css=#field') => ({ action: 'fill', target, value });
const SAVE = { action: 'click', target: 'text=Save' };
const SAVING = `<button onclick="saved.push(field.value); this.append('!'); return false">Save</button><script>saved = []</script>`;
const savedBy = (tab) => tab.page.evaluate('saved');

describe('a field that the page puts back when it is left', () => {
  test.each([
    ['at once', `onblur="value = 'Basic'"`],
    ['on change', `onchange="value = 'Basic'"`],
    ['a moment later', `onblur="setTimeout(() => value = 'Basic', 150)"`],
  ])('%s fails its fill, and the batch does not go on to save', async (_, handler) => {
    const tab = await stack.claim(`<input id="field" ${handler}>${SAVING}`);
    const result = await tab.act(fill('Premium'), SAVE);
    expect(outcomesOf(result), result).toEqual(['failed', 'skipped']);
    expect(result).toContain('value is "Basic"');
    expect(await savedBy(tab)).toEqual([]);
  });

  test('fails as the last step too, in a form', async () => {
    const tab = await stack.claim(
      `<form><input id="name"><input id="field" onblur="value = Math.min(value, 50)"></form>`,
    );
    expect(await tab.act(fill('99'))).toMatch(/^failed.*"50"/);
    expect(await tab.act(fill('40'))).toMatch(/^verified/);
    expect(await tab.page.evaluate('document.activeElement.id')).toBe('field');
  });

  test.each([
    ['a press', [SAVE], ['failed', 'failed']],
    ['Tab', [{ action: 'press', value: 'Tab' }, SAVE], ['failed', 'verified', 'skipped']],
    ['another fill', [fill('x', 'css=#other'), SAVE], ['failed', 'verified', 'skipped']],
  ])('is found out by %s where the fill may not leave it', async (_, steps, outcomes) => {
    const tab = await stack.claim(`<input id="field" role="combobox" onblur="value = ''"><input id="other">${SAVING}`);
    const result = await tab.act(fill('Bas'), ...steps);
    expect(outcomesOf(result), result).toEqual(outcomes);
    expect(await savedBy(tab)).toEqual([]);
  });

  test('holds back the press of a later call, once', async () => {
    const tab = await stack.claim(`<input id="field" onblur="value = 'Basic'">${SAVING}`);
    await tab.act(fill('Premium'));
    expect(await tab.act(SAVE)).toMatch(/^failed.*held back.*"Basic"/);
    expect(await savedBy(tab)).toEqual([]);
    expect(await tab.act(SAVE)).toMatch(/^verified/);
    expect(await savedBy(tab)).toEqual(['Basic']);
  });
});

test.each([
  ['formats it', `<input id="field" onblur="value = (+value).toFixed(2)">${SAVING}`, '5.00'],
  ['makes a chip of it', `<div><input id="field" onblur="this.before(value); value = ''"></div>${SAVING}`, ''],
  [
    'would close its suggestions',
    `<input id="field" oninput="offers.hidden = false" onblur="offers.hidden = true">
    <div id="offers" hidden style="height: 60px" onmousedown="saved.push(field.value = '55')">Save</div><script>saved = []</script>`,
    '55',
  ],
  [
    'would cancel an inline editor',
    `<input id="field" onblur="value = ''"><span onmousedown="return false">${SAVING}</span><script>field.focus()</script>`,
    '5',
  ],
])('a batch goes on where leaving the field %s', async (_, html, saved) => {
  const tab = await stack.claim(html);
  const result = await tab.act(fill('5'), SAVE);
  expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  expect(await savedBy(tab)).toEqual([saved]);
});

test('a field that builds its value from keys alone gets keys', async () => {
  const tab = await stack.claim(
    `<input id="field"><script>heard = ''; field.addEventListener('keypress', ({ key }) => heard += key)</script>`,
  );
  expect(await tab.act(fill('Sorrel'))).toMatch(/^verified/);
  expect(await tab.page.evaluate('heard')).toBe('Sorrel');
});

test.each(['window', 'document', 'form'])(
  'a fill wakes a key listener that is added to the %s later',
  async (holder) => {
    const tab = await stack.claim('<form id="form"><input id="field"></form>');
    expect(await tab.act(fill('Dock'))).toMatch(/^verified/);
    await tab.page.evaluate(`${holder}.addEventListener('keyup', () => (window.heard = field.value))`);
    expect(await tab.act(fill('Sorrel'))).toMatch(/^verified/);
    expect(await tab.page.evaluate('window.heard')).toBe('Sorrel');
  },
);

test('a message that Enter sends is not called failed, and letters that a field refuses are', async () => {
  const tab = await stack.claim(`<div id="log"></div><input id="digits" onkeydown="return false">
    <textarea id="field" onkeydown="if (event.key === 'Enter') { log.append(value); value = ''; return false }"></textarea>`);
  expect(await tab.act({ action: 'type', target: 'css=#field', value: 'See you\n' })).toMatch(/^verified/);
  expect(await tab.text('#log')).toBe('See you');
  expect(await tab.act({ action: 'type', target: 'css=#digits', value: 'abc' })).toMatch(/^failed/);
});

test.each([
  ['a text area', '<textarea id="field" oninput="heard = value"></textarea>'],
  ['an editable block', '<div id="field" contenteditable oninput="heard = innerText"></div>'],
])('thousands of lines go into %s', async (_, html) => {
  const text = Array.from({ length: 4000 }, (_, line) => `<b>line</b> number ${line}`).join('\n');
  const tab = await stack.claim(html);
  expect(await tab.act(fill(text))).toMatch(/^verified/);
  expect(await tab.page.evaluate('heard')).toBe(text);
});

describe('sliders and spin buttons that a page draws', () => {
  const thumb = (name, now, more = 'tabindex="0"') =>
    `<span id="${name}" role="slider" aria-label="${name}" aria-valuemin="0" aria-valuemax="1000" aria-valuenow="${now}" ${more}
      style="position: absolute; left: ${now / 2}px; width: 16px; height: 16px; background: navy"></span>`;
  const track = (
    ...thumbs
  ) => `<div id="track" style="position: relative; width: 500px; height: 16px">${thumbs.join('')}</div>
    <script>
      const put = (thumb, value) => {
        thumb.ariaValueNow = Math.max(0, Math.min(1000, Math.round(value / 10) * 10));
        thumb.style.left = thumb.ariaValueNow / 2 + 'px';
      };
      onkeydown = ({ key, target }) => put(target, +target.ariaValueNow + ({ ArrowRight: 10, ArrowLeft: -10 }[key] ?? 0));
      onpointerdown = ({ target }) => onpointermove = ({ x }) => put(target, 2 * (x - 16));
      onpointerup = () => onpointermove = null;
    </script>`;
  const valuesOf = (tab) => tab.page.$$eval('[aria-valuenow]', (all) => all.map((each) => Number(each.ariaValueNow)));

  test('two thumbs are set together or alone, and never past each other', async () => {
    const tab = await stack.claim(track(thumb('low', 100), thumb('high', 200)));
    expect(await tab.act(fill('250, 300', 'css=#track'))).toMatch(/^verified/);
    expect(await tab.act(fill('220', 'label=low'))).toMatch(/^verified/);
    expect(await tab.act(fill('400', 'label=low'))).toMatch(/^refused.*other thumb/);
    expect(await tab.act(fill('1200', 'label=high'))).toMatch(/^refused.*up to 1000/);
    expect(await valuesOf(tab)).toEqual([220, 300]);
    expect(await tab.act(fill('333', 'label=high'))).toMatch(/^failed.*"330"/);
  });

  test('a thumb that takes no keys is dragged', async () => {
    const tab = await stack.claim(track(thumb('level', 100, '')));
    expect(await tab.act(fill('870', 'label=level'))).toMatch(/^verified/);
    expect(await valuesOf(tab)).toEqual([870]);
  });

  test('a spin button is set by its number or by its words', async () => {
    const tab =
      await stack.claim(`<div id="field" role="spinbutton" tabindex="0" aria-valuenow="1" aria-valuetext="Small">Size</div>
      <script>field.onkeydown = ({ key }) => {
        field.ariaValueNow = Math.max(0, Math.min(3, +field.ariaValueNow + ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0)));
        field.ariaValueText = ['Tiny', 'Small', 'Large', 'Huge'][field.ariaValueNow];
      }</script>`);
    expect(await tab.act(fill('tiny'), fill('2'))).toMatch(/^verified.*"Tiny"\nverified.*"Large"/);
    expect(await tab.act(fill('Giant'))).toMatch(/^failed.*"Huge"/);
    expect(await valuesOf(tab)).toEqual([2]);
  });
});

test('a terminal on a canvas gets keys and Control+C, and its screen is read', async () => {
  const tab =
    await stack.claim(`<div style="position: relative; width: 300px; cursor: text"><canvas id="glass"></canvas>
    <textarea id="field" aria-label="Terminal input" style="position: absolute; left: 0; opacity: 0; width: 7px; height: 15px"></textarea></div>
    <script>
      let printed = '$ ', selected = false;
      field.onkeydown = (event) => {
        event.preventDefault();
        if (event.key === 'Enter') setTimeout(() => printed += '\\nanswer ' + 6 * 7 + '\\n$ ', 50);
        else if (event.ctrlKey) printed += event.keyCode === 67 ? '^C' : '';
        else printed += event.key;
      };
      glass.onmousedown = () => { selected = false; document.onmousemove = ({ buttons }) => selected ||= buttons > 0 };
      field.oncopy = (event) => selected && event.clipboardData.setData('text/plain', printed);
    </script>`);
  const result = await tab.act(
    { action: 'type', target: 'css=#field', value: 'ask\n' },
    { action: 'press', value: 'Control+C' },
  );
  expect(result).toMatch(/^verified.*answer 42.*\nverified.*\^C/);
  expect(await tab.call('browser_wait', { text: 'answer 42' })).toMatch(/^verified/);
  expect(await tab.call('browser_read')).toContain('$ ask\nanswer 42');
});

test('a paste that an editor finishes by asking for the clipboard goes in, and the page gets none of the person’s', async () => {
  const tab = await stack.claim(`<textarea id="field"></textarea><script>
    field.onpaste = async (event) => {
      event.preventDefault();
      const text = event.clipboardData.getData('text/plain');
      field.value = text + (await navigator.clipboard.readText().catch(() => ''));
    }</script>`);
  expect(await tab.act({ action: 'paste', target: 'css=#field', value: 'ours' })).toMatch(/^verified/);
  expect(await tab.value('#field')).toBe('ours');
});
