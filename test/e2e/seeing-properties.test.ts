import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useSharedStack } from '../harness/index.ts';
import { bytesOf, repeat, windowsOf } from './seeing.ts';

const stack = useSharedStack();

// Each leaf has one token, such as K17K, by which it is counted.
const LEAVES = {
  paragraph: (token) => `<p>${token} ${'some <i>more</i> words '.repeat(9)}</p>`,
  chinese: (token) => `<p>${'很长的一段中文。'.repeat(140)}${token}</p>`,
  bare: (token) => `${token}<br>`,
  button: (token) => `<button>${token}</button>`,
  link: (token) => `<p>See <a href="/x">${token}</a> too</p>`,
  field: (token) => `<label>${token} <input></label>`,
  heading: (token) => `<h2>${token}</h2>`,
  row: (token) => `<table><tr><th>Name<tr><td>${token}<td>12</table>`,
  item: (token) => `<ul><li>Entry <button>${token}</button></ul>`,
};
const WRAPPERS = {
  plain: (html) => `<div>${html}</div>`,
  landmark: (html) => `<nav aria-label="Area">${html}</nav>`,
  scroller: (html) => `<div class="scroller" style="height:200px;overflow:auto">${html}</div>`,
  reversed: (html) => `<div style="display:flex;flex-direction:column-reverse">${html}</div>`,
  sidebar: (html) => `<aside style="float:left;width:250px">${html}</aside>`,
  fixed: (html) => `<div style="position:fixed;bottom:0;max-height:90px;overflow:auto">${html}</div>`,
  shadow: (html) => `<div><template shadowrootmode="closed">${html}</template></div>`,
  frame: (html) => `<iframe srcdoc="${html.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"></iframe>`,
};

const leafKind = fc.constantFrom(...Object.keys(LEAVES));
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3, depthSize: 'large' },
    fc.record({ leaf: leafKind, times: fc.constantFrom(1, 1, 2, 9) }),
    fc.record({
      wrapper: fc.constantFrom(...Object.keys(WRAPPERS)),
      children: fc.array(tie('tree'), { minLength: 1, maxLength: 4 }),
    }),
  ),
}));

test('paging yields every control and paragraph exactly once, from wherever the page is scrolled', async () => {
  const pages = fc.array(tree, { minLength: 6, maxLength: 10 });
  let windowCount = 0;
  const property = fc.asyncProperty(pages, fc.constantFrom(0, 0, 600), fc.nat(10), async (trees, flat, tenths) => {
    const tokens = [];
    const token = () => tokens[tokens.push(`K${tokens.length}K`) - 1];
    const htmlOf = ({ leaf, times, wrapper, children }) =>
      leaf ? repeat(times, () => LEAVES[leaf](token())) : WRAPPERS[wrapper](children.map(htmlOf).join(''));
    const tab = await stack.claim(
      trees.map(htmlOf).join('') + repeat(flat, (n) => LEAVES[n % 2 ? 'bare' : 'button'](token())),
    );
    await tab.page.evaluate((share) => {
      for (const each of [document.documentElement, ...document.querySelectorAll('.scroller')])
        each.scrollTop = each.scrollHeight * share;
    }, tenths / 10);

    const windows = await windowsOf(tab);
    windowCount += windows.length;
    const shown = windows.join('\n').replace(/^outline:.*/gm, '');
    expect(shown.match(/K\d+K/g).sort()).toEqual(tokens.sort());
    expect(Math.max(...windows.map(bytesOf))).toBeLessThanOrEqual(6000);
    await stack.closeTabs();
  });
  await fc.assert(property, { seed: 4, numRuns: 10, endOnFailure: true });
  expect(windowCount).toBeGreaterThan(25);
}, 180_000);

const edits = fc.array(
  fc.record({
    kind: fc.constantFrom('insert', 'remove', 'move', 'reword', 'toggle', 'fill', 'disable', 'nest'),
    leaf: fc.constantFrom('bare', 'button', 'link', 'field', 'heading', 'row', 'item'),
    at: fc.nat(1000),
    to: fc.nat(1000),
  }),
  { minLength: 1, maxLength: 4 },
);

/** Runs in the page. */
function edit({ kind, at, to }, html, token) {
  const slots = [...document.querySelectorAll('.slot')];
  const [slot, other] = [slots[at % slots.length], slots[to % slots.length]];
  const text = document.createTreeWalker(slot, NodeFilter.SHOW_TEXT).nextNode();
  const changes = {
    insert: () => slot.insertAdjacentHTML('afterend', `<div class="slot">${html}</div>`),
    remove: () => slots.length > 3 && slot.remove(),
    move: () => other.before(slot),
    reword: () => text.replaceData(0, text.length, token),
    toggle: () => slot.toggleAttribute('hidden'),
    fill: () => Object.assign(slot.querySelector('input') ?? {}, { value: token }),
    disable: () => slot.querySelector('button, input')?.toggleAttribute('disabled'),
    nest: () => document.querySelector('nav').append(slot),
  };
  changes[kind]();
}

function applied(lines, diff) {
  const result = [...lines];
  let index = 0;
  for (const line of diff) {
    const at = /^at line (\d+):$/.exec(line)?.[1];
    if (at) index = at - 1;
    else if (line.startsWith('- ')) expect(result.splice(index, 1)).toEqual([line.slice(2)]);
    else if (line.startsWith('+ ')) result.splice(index++, 0, line.slice(2));
    else if (line.startsWith('~ ')) result[index++] = line.slice(2);
    else expect(line).toContain('no change');
  }
  return result;
}

test('applying diffs reproduces a fresh observation, line for line', async () => {
  const start = ['button', 'link', 'field', 'row', 'item', 'bare', 'field', 'heading'];
  const tab = await stack.claim(
    `<nav>Menu</nav>${start.map((leaf, n) => `<div class="slot">${LEAVES[leaf](`K${n}K`)}</div>`).join('')}`,
  );
  const linesOf = (text) => text.split('\n').slice(1);
  let lines = linesOf(tab.observation);
  let count = start.length;
  const property = fc.asyncProperty(fc.array(edits, { minLength: 1, maxLength: 3 }), async (rounds) => {
    for (const round of rounds) {
      for (const each of round) await tab.page.evaluate(edit, each, LEAVES[each.leaf](`K${++count}K`), `K${count}K`);
      lines = applied(lines, linesOf(await tab.observe({ diff: true })));
    }
    expect(lines).toEqual(linesOf(await tab.observe()));
  });
  await fc.assert(property, { seed: 4, numRuns: 40, endOnFailure: true });
});

test('on a page of many windows, diffs keep what paging showed up to date', async () => {
  const kinds = ['paragraph', 'button', 'link', 'heading'];
  const tab = await stack.claim(repeat(200, (n) => `<div class="slot">${LEAVES[kinds[n % 4]](`K${n}K`)}</div>`));
  const tokensIn = (text) => text.replace(/^outline:.*/gm, '').match(/K\d+K/g) ?? [];
  let count = 200;
  let known = new Set(tokensIn((await windowsOf(tab)).join('\n')));
  const property = fc.asyncProperty(edits, async (round) => {
    for (const each of round.filter(({ kind }) => kind !== 'nest')) {
      await tab.page.evaluate(edit, each, LEAVES[each.leaf](`K${++count}K`), `K${count}K`);
    }
    const diff = (await tab.observe({ diff: true })).split('\n');
    for (const token of tokensIn(diff.filter((line) => line.startsWith('-')).join())) known.delete(token);
    for (const token of tokensIn(diff.filter((line) => /^[+~]/.test(line)).join())) known.add(token);
    const fresh = new Set(tokensIn((await windowsOf(tab)).join('\n')));
    expect([...known].sort()).toEqual([...fresh].sort());
    known = fresh;
  });
  await fc.assert(property, { seed: 4, numRuns: 15, endOnFailure: true });
});
