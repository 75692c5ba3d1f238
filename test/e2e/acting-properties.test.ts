import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomesOf, refOf, useSharedStack } from '../harness/index.ts';
import { windowsOf } from './seeing.ts';

const stack = useSharedStack();

const layout = fc.record({
  wrappers: fc.array(fc.constantFrom('scroller', 'zoom', 'turn', 'offset', 'shadow', 'frame', 'cross-site frame'), {
    maxLength: 3,
  }),
  offset: fc.integer({ min: 0, max: 1200 }),
  overlay: fc.constantFrom('none', 'none', 'whole', 'sticky', 'half', 'on hover'),
  redraw: fc.constantFrom('none', 'none', 'none', 'rebuilt', 'recycled', 'shifted on hover', 'recycled on hover'),
  action: fc.constantFrom('click', 'fill'),
  row: fc.integer({ min: 0, max: 2 }),
});

/** Every document reports each input that reaches it to the top one. */
const REPORTING = `<script>
  const report = (what) => top.postMessage({ what }, '*');
  for (const type of ['pointerdown', 'input']) addEventListener(type, (event) => {
    const target = event.composedPath()[0];
    report(target.matches('button, input') ? target.parentNode.firstChild.textContent : 'stray');
    if (target.localName === 'button') target.ariaPressed = 'true';
  });
  const list = () => window.root ?? document;
  const recycle = () => { for (const name of list().querySelectorAll('li b')) name.textContent = 'other ' + name.textContent; };
  addEventListener('message', ({ data }) => {
    if (data === 'recycled') recycle();
    if (data === 'rebuilt') for (const row of list().querySelectorAll('li')) row.outerHTML = row.outerHTML;
    if (typeof data !== 'string') return;
    if (frames.length) frames[0].postMessage(data, '*'); else report('done');
  });
</script>`;

function pageFor({ wrappers, offset, overlay, redraw }) {
  const onHover = {
    'shifted on hover': `this.style.paddingTop = '24px'`,
    'recycled on hover': 'window.once ||= recycle() ?? true',
  }[redraw];
  const rows = [0, 1, 2]
    .map((row) => `<li><b>row ${row}</b> <button>Pick</button> <input aria-label="Note" size="4"></li>`)
    .join('');
  const cover = {
    half: '<div style="position: absolute; inset: 0 0 50% 0"></div>',
    'on hover': '<div hidden style="position: absolute; inset: 0"></div>',
  }[overlay];
  let html = `<div style="position: relative; width: 260px" onpointerover="${onHover ?? ''}; this.lastChild.hidden = false"><ul>${rows}</ul>${cover ?? '<i></i>'}</div>`;
  for (const [level, wrapper] of wrappers.entries()) {
    const frame = (origin) =>
      `<iframe width="420" height="240" style="border: 7px solid; padding: 5px" src="${stack.site.page(html + REPORTING).replace(stack.site.origin, origin)}"></iframe>`;
    html = {
      scroller: () =>
        `<div style="height: 120px; overflow: auto"><div style="padding: ${offset}px 0">${html}</div></div>`,
      zoom: () => `<div style="zoom: 1.25">${html}</div>`,
      turn: () => `<div style="width: 450px; margin: 40px; transform: rotate(6deg) scale(.9)">${html}</div>`,
      offset: () => `<div style="padding: ${offset}px 0 0 ${offset % 90}px">${html}</div>`,
      shadow: () =>
        level > 0
          ? html
          : `<div id="host"><template shadowrootmode="open">${html}</template></div><script>root = host.shadowRoot</script>`,
      frame: () => frame(stack.site.origin),
      'cross-site frame': () => frame(stack.site.otherOrigin),
    }[wrapper]();
  }
  const fixed = { whole: 'inset: 0', sticky: 'inset: 0 0 auto; height: 90px' }[overlay];
  return `${html}${fixed ? `<div style="position: fixed; ${fixed}"></div>` : ''}${REPORTING}
    <script>reports = []; addEventListener('message', ({ data }) => data.what && reports.push(data.what))</script>`;
}

test('verified means that the intended element got one input, and refused that nothing got any', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(layout, async (drawn) => {
      const tab = await stack.claim(pageFor(drawn));
      /** Passes a message down through every frame, and gives what was reported before it. */
      const tell = async (message) => {
        await tab.page.evaluate((data) => postMessage(data), message);
        await tab.page.waitForFunction(`reports.includes('done')`, { polling: 10 });
        return (await tab.page.evaluate('reports.splice(0)')).filter((what) => what !== 'done');
      };
      const target = refOf(
        (await windowsOf(tab, 'browser_observe', {})).join('\n'),
        drawn.action === 'click' ? 'Pick' : 'Note',
        drawn.row,
      );
      await tell(drawn.redraw);
      const result = await tab.act({
        action: drawn.action,
        target,
        ...(drawn.action === 'fill' && { value: 'hi' }),
      });
      const [outcome] = outcomesOf(result);
      seen.add(outcome);
      expect(await tell('barrier'), result).toEqual(outcome === 'refused' ? [] : [`row ${drawn.row}`]);
      const reachable = ['none', 'shifted on hover'].includes(drawn.redraw) && drawn.overlay === 'none';
      expect(reachable ? ['verified'] : ['verified', 'refused'], result).toContain(outcome);
      await stack.closeTabs();
    }),
    { seed: Number(process.env.SEED ?? 20261), numRuns: Number(process.env.RUNS ?? 24), endOnFailure: true },
  );
  expect([...seen].sort()).toEqual(['refused', 'verified']);
}, 600_000);
