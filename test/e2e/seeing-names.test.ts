import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withoutNode } from '../../extension/build.mjs';
import { ROOT, useStack } from '../harness/index.ts';
import { documents, hasDocuments } from '../pages/documents.ts';
import { serveWidgets, widgets } from '../pages/widgets/serve.ts';

const stack = useStack({ broker: false, agent: false });
let site = null;
beforeAll(async () => {
  site = await serveWidgets();
});
afterAll(() => site.close());

const contents = `export { roleOf } from './role.ts'; export { accessibleNameOf } from './name.ts';`;
const stdin = { contents, resolveDir: `${ROOT}/extension/page/see` };
const built = await build({ stdin, bundle: true, write: false, globalName: 'rules', plugins: [withoutNode] });
const rules = built.outputFiles[0].text;

const CONTROLS = `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox
  slider spinbutton switch tab textbox treeitem DisclosureTriangle`.split(/\s+/);

/** Compares every control in Chrome's own tree with what our rules give for its element. */
async function compare(page) {
  const session = await page.createCDPSession();
  await page.evaluate(`chrome.dom = { openOrClosedShadowRoot: (host) => host.shadowRoot }; ${rules}`);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = nodes.filter(({ ignored, role }) => !ignored && CONTROLS.includes(role?.value));
  const objects = await Promise.all(
    controls.map((node) => session.send('DOM.resolveNode', { backendNodeId: node.backendDOMNodeId })),
  );
  const { result } = await session.send('Runtime.callFunctionOn', {
    objectId: objects[0].object.objectId,
    functionDeclaration:
      '(...all) => all.map((each) => [rules.roleOf(each), rules.accessibleNameOf(each, rules.roleOf(each)), each.outerHTML.slice(0, 200)])',
    arguments: objects.map(({ object }) => ({ objectId: object.objectId })),
    returnByValue: true,
  });
  const disagreements = controls.flatMap(({ role, name }, index) => {
    // ARIA has no role for a <summary>, and we call it a button.
    const chrome = `${role.value.replace('DisclosureTriangle', 'button')} "${(name?.value ?? '').replace(/\s+/g, ' ').trim()}"`;
    const [ourRole, ourName, html] = result.value[index];
    return chrome === `${ourRole} "${ourName}"` ? [] : [`Chrome: ${chrome}; Reins: ${ourRole} "${ourName}"; ${html}`];
  });
  return { count: controls.length, disagreements };
}

function expectAgreement(what, comparisons, least) {
  const count = comparisons.reduce((sum, each) => sum + each.count, 0);
  const disagreements = comparisons.flatMap((each) => each.disagreements);
  console.info([`${what}: ${count - disagreements.length} of ${count} controls agree`, ...disagreements].join('\n'));
  expect(count).toBeGreaterThan(least);
  expect(disagreements.length / count, disagreements.join('\n')).toBeLessThanOrEqual(0.01);
}

const unfold = {
  todomvc: (page) => page.type('#new-todo', 'Buy milk\nWalk the dog\n'),
  select2: (page) => page.click('.select2-selection'),
  flatpickr: (page) => page.click('#arrival'),
  swagger: (page) => page.click('.opblock-summary').then(() => page.waitForSelector('.try-out__btn')),
};

test('roles and names agree with Chrome on real widgets', async () => {
  const comparisons = [];
  for (const [name, { ready }] of Object.entries(widgets)) {
    // Its list has no control in Chrome's tree.
    if (name === 'sortable') continue;
    const page = await stack.open(site.urlOf(name));
    await page.waitForFunction(ready);
    await unfold[name]?.(page);
    comparisons.push(await compare(page));
  }
  expectAgreement('widgets', comparisons, 150);
});

test.skipIf(!hasDocuments)('roles and names agree with Chrome on real documents', async () => {
  const comparisons = [];
  for (const path of [
    documents.pythonDesign,
    documents.pythonSqlite,
    documents.gitRebase,
    documents.debianTutorialChinese,
  ]) {
    comparisons.push(await compare(await stack.open(`${site.origin}/debian/${path}`)));
  }
  expectAgreement('documents', comparisons, 800);
});

test('roles and names agree with Chrome on the corners of the naming rules', async () => {
  const page = await stack.open(`
    <style>.icon::before { content: "★ " } .alt::after { content: "x" / "close" } .sr { position: absolute; clip: rect(0,0,0,0) }</style>
    <span id="a">Billing</span><span id="b" hidden>address <b>line</b></span>
    <input aria-labelledby="a b"><input title="Tip" placeholder="Hint"><input placeholder="Only a hint">
    <input id="self" aria-label="Own" aria-labelledby="self a"><input list="l"><datalist id="l"><option>x</datalist>
    <label>Wait <input type="number" value="5"> days <input type="checkbox"></label>
    <label for="c">Flash <select><option>3</select> times</label><input id="c" type="checkbox">
    <label for="two">First</label><input id="two" type="search"><label for="two">second</label>
    <input type="submit"><input type="reset"><input type="button" value="Go"><input type="image" alt="Send"><input type="range" aria-label="Volume">
    <button class="icon">Star</button><button class="alt"></button><button title="Tip only"></button>
    <button><span aria-hidden="true">×</span><span class="sr">Dismiss</span></button>
    <button>One<div>two</div>three<br>four</button><button>un<b>broken</b><span hidden>no</span></button>
    <button><svg width="9" height="9"><title>Search</title></svg></button><button><img alt="Print" src="data:,">page</button>
    <a href="#"><img alt="" src="data:,">Home <span title="more"></span></a><a href="#" role="presentation">Still a link</a>
    <a href="#"><h2>Card</h2><p>Its text</p></a><a href="#"><span aria-label="Inner">x</span>y</a>
    <div role="tab">Tab</div><div role="switch" aria-checked="true">Dark</div><div role="nonsense button">Second token</div>
    <ul role="tree"><li role="treeitem">Fruit<ul role="group"><li role="treeitem">Pear</ul></ul>
    <ul role="menu"><li role="menuitemradio">Small</ul><select size="3" aria-label="Sizes"><option label="S">Small</select>
    <details><summary>More</summary></details><textarea title="Notes">text</textarea>
    <div id="host">slotted</div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button>With <slot></slot> text</button>'</script>`);
  expectAgreement('corners', [await compare(page)], 35);
});
