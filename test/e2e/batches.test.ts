import { expect, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';

const stack = useStack();
const fill = (id, value = 'Sorrel') => ({ action: 'fill', target: `css=#${id}`, value });

test('a batch gives each value once, and still tells what else changed', async () => {
  const tab = await stack.claim(`<input id="one" aria-label="One"><input id="copy" aria-label="Copy">
    <input id="two" aria-label="Two" oninput="copy.value = value.length">`);
  const result = await tab.act(fill('one'), fill('two', 'Dock'));
  expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  expect(result.match(/^~ .*/gm)).toEqual([expect.stringMatching(/^~ textbox "Copy".* value="4"/)]);
});

test('the step after one that failed does not even take the focus', async () => {
  const tab = await stack.claim('<input id="one" maxlength="2"><input id="two" onfocus="window.focused = true">');
  expect(outcomesOf(await tab.act(fill('one'), fill('two')))).toEqual(['failed', 'skipped']);
  expect(await tab.page.evaluate('window.focused')).toBeUndefined();
});

test('a broker that is killed inside a batch sends no more, and then doubts each step that had no verdict', async () => {
  stack.site.route('/kill', async (_, response) => {
    await stack.killBroker();
    response.end();
  });
  const tab = await stack.claim(`<input id="one"><input id="two"><input id="three"><script>
    two.oninput = () => { const request = new XMLHttpRequest(); request.open('GET', '/kill', false); request.send() }
  </script>`);
  const before = (await stack.journal()).length;
  expect(await tab.act(fill('one'), fill('two'), fill('three'))).toMatch(/^uncertain/m);
  await stack.restartBroker();

  const ended = (await stack.journal()).slice(before).filter(({ actor, done }) => done && actor.startsWith('action:'));
  expect(ended.map(({ to }) => to)).toEqual(['verified', 'uncertain', 'uncertain']);
  expect(await tab.value('#three')).toBe('');
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
});
