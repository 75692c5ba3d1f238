import { expect, test } from 'vitest';
import { refOf, useSharedStack } from '../harness/index.ts';
import { bodyOf, repeat } from './seeing.ts';

const stack = useSharedStack();

const linesOf = async (html) => bodyOf((await stack.claim(html)).observation);

test('a field is named by the label beside it, and never by its own value or by another field’s label', async () => {
  const tab =
    await stack.claim(`<style>.box { border: 1px solid; width: 200px } .box input { border: 0; background: none }</style>
    <div><label>Port</label><div class="box"><span>Calais</span><input role="combobox" id="port"></div></div>
    <div><div>Cabin:</div><div><select><option>Inside<option>Sea view</select></div></div>
    <div><label for="track">Budget</label><div id="track" style="width:200px"><div role="slider" tabindex="0" aria-valuenow="3" style="width:12px;height:12px"></div></div></div>
    <div><div class="box"><span>Dover</span><input role="combobox"></div></div>
    <div>From <input><input></div>
    <p>Fares change daily.</p><input>`);
  expect(bodyOf(tab.observation).flatMap((line) => /^\w+ ".*?"/.exec(line) ?? [])).toEqual([
    'combobox "Port"',
    'combobox "Cabin"',
    'slider "Budget"',
    'combobox ""',
    'textbox "From"',
    'textbox ""',
    'textbox ""',
  ]);
  await tab.page.$eval('select', (select) => select.insertAdjacentHTML('beforebegin', '<div>Pick one</div>'));
  expect(await tab.act({ action: 'select', target: tab.ref('Cabin'), value: 'Sea view' })).toMatch(/^verified/);
  expect(await tab.act({ action: 'fill', target: 'label=From', value: 'Hull' })).toMatch(/^verified/);
});

test('an icon button is named by its tooltip, or hinted at by its class, and glyphs are no text', async () => {
  const icon = (attributes) => `<svg width="12" height="12" ${attributes}></svg>`;
  expect(
    await linesOf(`<style>.glyph::before { content: "\\f013" } .word { font-family: "Material Icons" }</style>
      <button data-bs-original-title="Archive">${icon('')}</button>
      <span title="Pin"><button>${icon('')}</button></span>
      <button title="Tune"><i class="glyph"></i></button>
      <button>${icon('data-testid="AnchorIcon" class="SvgIcon-root"')}</button>
      <button>${icon('class="svg octicon-typography"')}</button>
      <button><span class="word">arrow_back</span> Back</button><button><span class="word">print</span></button>
      <p>&#xf013; Settings</p>`),
  ).toEqual([
    'button "Archive" [e]',
    'button "Pin" [e]',
    'button "Tune" [e]',
    'button "" [e] hint="AnchorIcon"',
    'button "" [e] hint="octicon-typography"',
    'button "Back" [e]',
    'button "print" [e]',
    'Settings',
  ]);
});

test('a control that is several elements has one line, and a control inside another has its own', async () => {
  expect(
    await linesOf(`<div style="cursor:pointer"><div role="tab">Stock</div></div>
      <div id="host" aria-label="New folder" style="cursor:pointer"></div>
      <div role="menuitem"><a href="/home" style="display:block">Home</a></div>
      <div style="cursor:pointer;width:200px">Draft <span id="shut">×</span></div>
      <div role="menu" tabindex="0" aria-expanded="false"><span>Labels</span><div hidden>Bug</div></div>
      <script>
        host.attachShadow({ mode: 'open' }).innerHTML = '<button aria-label="New folder">+</button>';
        shut.addEventListener('click', () => {});
      </script>`),
  ).toEqual([
    'tab "Stock" [e]',
    'button "New folder" [e]',
    'menuitem "Home" [e]',
    'clickable "Draft ×" [e]',
    '  clickable "×" [e]',
    'menu "Labels" [e] collapsed',
    '  Labels',
  ]);
});

test('the hidden input of an editor or a slider is listed, and a trap for robots is not', async () => {
  expect(
    await linesOf(`<div style="position:relative;height:80px">
        <textarea aria-label="Source" style="position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0"></textarea></div>
      <span style="position:relative;display:block;width:20px;height:20px;background:blue">
        <input type="range" aria-label="Volume" value="30" style="position:absolute;clip:rect(0,0,0,0)"></span>
      <textarea aria-label="Leave empty" tabindex="-1" style="position:absolute;left:-9999px"></textarea>`),
  ).toEqual(['textbox "Source" [e] editor', 'slider "Volume" [e] value="30"']);
});

test('the many nameless shapes of a chart are one line, until the chart is asked for', async () => {
  const shapes = repeat(120, (n) => `<rect x="${n * 5}" width="4" height="4" style="cursor:pointer"/>`);
  const tab = await stack.claim(`<svg width="600" height="9">${shapes}</svg>`);
  expect(bodyOf(tab.observation)).toEqual(['image "" [e] clickables=120']);
  expect((await tab.observe({ target: 'css=svg' })).match(/clickable ""/g)).toHaveLength(120);
});

test('cells stay under their headings past merged cells, an empty corner and a header in its own table', async () => {
  const tab = await stack.claim(`<div><table id="head"><thead><tr><th><th>Boat<th>Adult<th>Child</table></div>
    <div><table><tr><td rowspan="2">North<td>Heron<td>12<td rowspan="2">6<tr><td>Tern<td>9
      <tr><td colspan="2">Any night boat<td>20<td>11<tr><td colspan="4">No dogs</table></div>`);
  const rows = ['North | Heron | 12 | 6', 'North | Tern | 9 | 6', 'Any night boat | Any night boat | 20 | 11'];
  expect(bodyOf(tab.observation).map((line) => line.trim())).toEqual([
    'table "" [e] rows=4',
    ...['| Boat | Adult | Child', ...rows, 'No dogs'].map((row) => `row "${row}"`),
  ]);
  expect(bodyOf(await tab.call('browser_read', { target: 'css=#head' })).slice(0, 5)).toEqual([
    '|  | Boat | Adult | Child |',
    '| --- | --- | --- | --- |',
    ...rows.map((row) => `| ${row} |`),
  ]);
});

test('a query gives the cells of a grid’s row their refs', async () => {
  const tab = await stack.claim(`<table role="grid" onclick="hit = event.target.id"><tr><th>Sku<th>Colour<th>Note
    <tr><td>A-1<td>Blue<td><tr><td>B-2<td id="wanted">Blue<td></table>`);
  const found = await tab.observe({ query: 'B-2' });
  expect(bodyOf(found).slice(-2)).toEqual(['  gridcell "Blue" [e] column="Colour"', '  gridcell "" [e] column="Note"']);
  await tab.act({ action: 'click', target: refOf(found, 'Blue') });
  expect(await tab.page.evaluate('hit')).toBe('wanted');
});

test('a new control in an old row is reported with that row’s text', async () => {
  const tab =
    await stack.claim(`<button onclick="for (const cell of document.querySelectorAll('.last')) cell.innerHTML = '<button>Open</button>'">Unlock</button>
    <ul>${repeat(2, (n) => `<li>Berth ${n} <input type="checkbox"> <span class="last"></span>`)}</ul>`);
  expect(bodyOf(await tab.act({ action: 'click', target: 'text=Unlock' }))).toEqual([
    '+ button "Open" [e] in "Berth 0"',
    '+ button "Open" [e] in "Berth 1"',
  ]);
});

test('a page that hides its root is loading, not empty', async () => {
  const tab = await stack.claim('<html style="opacity:0"><h1>Tides</h1><p>High water at noon.</p>');
  expect(tab.observation).toContain('still loading');
  expect(await tab.call('browser_read')).toMatch(/still loading[\s\S]*High water at noon/);
  expect(await tab.call('browser_wait', { gone: 'Tides', timeoutMs: 0 })).toMatch(/^failed wait: .*still loading/);
  await tab.page.evaluate(() => document.documentElement.removeAttribute('style'));
  expect(bodyOf(await tab.observe())).toEqual(['heading "Tides" h1', 'High water at noon.']);
});
