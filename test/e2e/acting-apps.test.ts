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
