import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack();
const select = (value) => ({ action: 'select', target: 'css=#list', value });

/** A list with no roles whose popup is made at the end of the page. `pick` runs with the pressed row. */
const drawn = (rows, pick, field = 'readonly') => `
  <div style="width: 300px; border: 1px solid"><span id="chips"></span><input id="list" aria-label="List" style="border: 0" ${field}></div>
  <script>
    picked = [];
    const shut = () => window.pop?.remove();
    const chip = (text) => { picked.push(text); chips.insertAdjacentHTML('beforeend', '<b style="display: inline-block">' + text + '</b>') };
    list.onclick = () => {
      shut();
      document.body.insertAdjacentHTML('beforeend', \`<div id="pop" style="position: absolute; top: 32px; z-index: 1; background: #eee">${rows}</div>\`);
      pop.onclick = ({ target: row }) => { ${pick} };
      window.opened?.();
    };
    onkeydown = ({ key }) => key === 'Escape' && shut();
  </script>`;
const rowsOf = (...labels) => labels.map((label) => `<div>${label}</div>`).join('');
const ONE = 'picked.push(list.value = row.textContent); shut()';

describe('select', () => {
  test('takes several values, leaves a chosen one alone, and closes the list', async () => {
    const tab = await stack.claim(drawn(rowsOf('Red', 'Green', 'Blue'), 'chip(row.textContent)'));
    const result = await tab.act(select(['Red', 'Blue']), select(['Red', 'Green']));
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
    expect(result).not.toContain('late:');
    expect(await tab.page.evaluate('[picked, !window.pop]')).toEqual([['Red', 'Blue', 'Green'], true]);
  });

  test('does not take a highlighted option for a chosen one', async () => {
    const rows = `<div role="listbox" aria-multiselectable="true"><div role="option" aria-selected="true">Red</div></div>`;
    const tab = await stack.claim(drawn(rows, 'chip(row.textContent)'));
    expect(await tab.act(select('Red'))).toMatch(/^verified/);
    expect(await tab.page.evaluate('picked')).toEqual(['Red']);
  });

  test('fails when a list keeps only the last of several values', async () => {
    const tab = await stack.claim(drawn(rowsOf('Red', 'Blue'), ONE));
    expect(await tab.act(select(['Red', 'Blue']))).toMatch(/^failed.*"Red" did not stay selected/);
  });

  test('takes a prefix only where it is unique and cuts no number', async () => {
    const tab = await stack.claim(drawn(rowsOf('Apple', 'Apricot', 'Row 41'), ONE));
    expect(await tab.act(select('Ap'))).toMatch(/^failed.*"Apple", "Apricot"/);
    expect(await tab.act(select('Row 4'))).toMatch(/^failed/);
    expect(await tab.page.evaluate('!window.pop')).toBe(true);
    expect(await tab.act(select('apr'))).toMatch(/^verified.*"Apricot" is selected/);
    expect(await tab.page.evaluate('picked')).toEqual(['Apricot']);
  });

  test.each([
    ['shows a longer label', `list.value = 'Linen blend'; shut()`],
    ['only closes', 'shut()'],
  ])('fails when the list %s', async (_, pick) => {
    const tab = await stack.claim(drawn(rowsOf('Linen blend', 'Linen'), pick));
    expect(await tab.act(select('Linen'))).toMatch(/^failed/);
  });

  test('follows a path through columns, where a leaf has the name of a branch', async () => {
    const columns = `<div style="display: flex"><ul><li>Quebec<li>Ontario</ul><ul id="towns"></ul></div>`;
    const pick = `if (towns.contains(row)) { picked.push(list.value = region + ' / ' + row.textContent); shut() }
      else { window.region = row.textContent; towns.innerHTML = '<li>Laval<li>Quebec' }`;
    const tab = await stack.claim(drawn(columns, pick));
    expect(await tab.act(select('Quebec'))).toMatch(/^failed.*Give a path, such as "Quebec > Laval"/);
    const result = await tab.act(select('Quebec > Laval'), select(['Quebec', 'Quebec']));
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
    expect(await tab.page.evaluate('picked')).toEqual(['Quebec / Laval', 'Quebec / Quebec']);
  });

  test('unfolds a tree by its arrow, and takes the leaf of that branch', async () => {
    const branch = (
      name,
      open,
    ) => `<div role="treeitem" aria-expanded="${open}"><button style="width: 20px; height: 16px; cursor: pointer"></button>${name}
      <div role="group" style="margin-left: 40px" ${open ? '' : 'hidden'}><div role="treeitem" id="${name}">Web</div></div></div>`;
    const pick = `if (row.matches('button')) { row.parentNode.ariaExpanded = true; row.nextElementSibling.hidden = false }
      else { picked.push(row.id); list.value = row.textContent; shut() }`;
    const tab = await stack.claim(drawn(branch('Sales', true) + branch('Design', false), pick));
    expect(await tab.act(select(['Design', 'Web']))).toMatch(/^verified/);
    expect(await tab.page.evaluate('picked')).toEqual(['Design']);
  });

  test.each([
    ['a long sorted list', 20_000, 'index', 'Item 17345'],
    ['a list in no order', 120, '(index * 37) % 120', 'Item 83'],
  ])('scrolls %s to an entry that is not drawn', async (_, count, number, wanted) => {
    const rows = `<div id="view" style="height: 200px; width: 200px; overflow: auto"><div id="pad" style="box-sizing: border-box; height: ${count * 20}px"></div></div>`;
    const tab = await stack.claim(`${drawn(rows, ONE)}<script>
      opened = () => (view.onscroll = () => {
        const first = Math.floor(view.scrollTop / 20);
        pad.style.paddingTop = first * 20 + 'px';
        const indexes = Array.from({ length: Math.min(11, ${count} - first) }, (_, offset) => first + offset);
        pad.innerHTML = indexes.map((index) => '<div style="height: 20px">Item ' + ${number} + '</div>').join('');
      })();
    </script>`);
    expect(await tab.act(select(wanted))).toMatch(/^verified/);
    expect(await tab.page.evaluate('picked')).toEqual([wanted]);
  });

  test('searches, and puts the earlier text back when nothing is found', async () => {
    const tab = await stack.claim(`${drawn('', ONE, '')}<script>
      list.oninput = () => setTimeout(() => (pop.innerHTML = list.value === 'Oslo' ? '<div>Oslo</div>' : ''), 50);
    </script>`);
    expect(await tab.act(select('Oslo'))).toMatch(/^verified/);
    expect(await tab.act(select('Atlantis'))).toMatch(/^failed/);
    expect(await tab.page.evaluate('[picked, list.value]')).toEqual([['Oslo'], 'Oslo']);
  });

  test('does not close the dialog around the list', async () => {
    const tab = await stack.claim(`<dialog id="ask">${drawn('', '').split('<script>')[0]}
      <div id="pop" hidden onmousedown="return false" onclick="chips.append(event.target.textContent)">${rowsOf('Red', 'Blue')}</div></dialog>
      <script>ask.showModal(); list.onclick = () => (pop.hidden = false); list.onblur = () => (pop.hidden = true)</script>`);
    expect(await tab.act(select('Red'))).toMatch(/^verified/);
    expect(await tab.page.evaluate('[ask.open, pop.hidden, chips.textContent]')).toEqual([true, true, 'Red']);
  });

  test("runs a menu's item, but no risky one that was not named whole", async () => {
    const tab = await stack.claim(`<button id="list" aria-haspopup="menu" onclick="menu.hidden = false">More</button>
      <div id="menu" role="menu" hidden onclick="out.append(event.target.textContent); this.hidden = true">
      <div role="menuitem">Duplicate</div><div role="menuitem">Delete account</div></div><p id="out"></p>`);
    expect(await tab.act(select('Duplicate'))).toMatch(/^verified.*"Duplicate" was clicked/);
    expect(await tab.act(select('Del'))).toMatch(/^failed.*needs a step of its own/);
    expect(await tab.text('#out')).toBe('Duplicate');
  });

  test('closes a list of links that saves its ticks on closing, and fails if the site turns that down', async () => {
    const links = `<a href="/bugs" style="display: block">bug</a><a href="/ideas" style="display: block">idea</a>`;
    const page = (
      save,
    ) => `${drawn(links, `event.preventDefault(); row.className = 'checked'`, 'readonly role="combobox"')}<script>
      onkeydown = () => { window.saved = pop.querySelector('.checked').textContent; shut(); ${save} }</script>`;
    const tab = await stack.claim(page(''));
    expect(await tab.act(select('idea'))).toMatch(/^verified.*"idea" is selected/);
    expect(await tab.page.evaluate('saved')).toBe('idea');
    const refusing = await stack.claim(page(`fetch('/no-such-place', { method: 'POST' })`));
    expect(await refusing.act(select('idea'))).toMatch(/^failed.*404/);
  });

  test('opens an item of a menu bar', async () => {
    const tab =
      await stack.claim(`<style>body { overflow: hidden } body > * { position: absolute } #menu { top: 40px }</style>
      <div role="menubar"><div id="list" role="menuitem" onclick="menu.hidden = false">File</div></div>
      <div id="menu" role="menu" hidden><div role="menuitem" onclick="menu.replaceWith('Printed')">Print</div></div>`);
    expect(await tab.act(select('Print'))).toMatch(/^verified/);
    expect(await tab.text('body')).toContain('Printed');
  });

  test('takes a prefix in a native list and a suggestion of the browser, and does not move a slider', async () => {
    const tab = await stack.claim(`<select id="list"><option>Small<option>Medium</select>
      <input id="town" list="towns"><datalist id="towns"><option>Bergen<option>Oslo</datalist><input id="level" type="range" value="10">`);
    const result = await tab.act(
      select('Med'),
      { ...select('Os'), target: 'css=#town' },
      { ...select('5'), target: 'css=#level' },
    );
    expect(outcomesOf(result), result).toEqual(['verified', 'verified', 'refused']);
    expect(await tab.page.evaluate('[list.value, town.value, level.value]')).toEqual(['Medium', 'Oslo', '10']);
  });
});

describe('upload', () => {
  function upload(target, name = 'note.txt') {
    writeFileSync(join(stack.agent.workspace, name), 'hello');
    return { action: 'upload', target, value: name };
  }
  const zone = (handlers) => `<div id="zone" style="padding: 40px" ${handlers}>Drop here</div><p id="out"></p>`;

  test('drops on a zone that opens no chooser', async () => {
    const take = `const [file] = event.dataTransfer.files; file.text().then((text) => (out.textContent = file.name + ' ' + text)); return false`;
    const tab = await stack.claim(zone(`ondragover="return false" ondrop="${take}"`));
    expect(await tab.act(upload('css=#zone'))).toMatch(/^verified/);
    expect(await tab.text('#out')).toBe('note.txt hello');
  });

  test.each([
    ['takes no drop', ''],
    ['ignores the drop', 'ondragover="return false"'],
  ])('fails on what %s, and Chrome does not open the file', async (_, handlers) => {
    const tab = await stack.claim(`${zone(handlers)}note.txt`);
    expect(await tab.act(upload('css=#zone'))).toMatch(/^failed/);
    expect(await stack.agent.call('browser_tabs')).not.toContain('note.txt');
    expect(tab.page.url()).toBe(tab.url);
  });

  test('heeds accept, on an input and behind a button', async () => {
    const tab = await stack.claim(
      `<input id="photo" type="file" accept="image/*, .pdf"><button onclick="photo.click()">Pick</button>`,
    );
    expect(await tab.act(upload('css=#photo'))).toMatch(/^refused INVALID_ARGUMENT.*image\/\*/);
    expect(await tab.act(upload('text=Pick'))).toMatch(/^failed.*image\/\*/);
    expect(await tab.value('#photo')).toBe('');
    const result = await tab.act(upload(undefined, 'me.JPG'), upload('css=#photo', 'scan.pdf'));
    expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  });
});
