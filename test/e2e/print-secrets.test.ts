import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';

const stack = useStack({ env: { REINS_VAULT_PASSPHRASE: 'open sesame' } });

test('a printout leaves out a named secret that the page shows, and is not saved if it would hold one', async () => {
  await stack.must('secret', 'set', 'shop', '--origin', stack.site.origin, '--no-ask', {
    input: 'plough-thrush-quorum',
  });
  const tab = await stack.claim(`<label>Password <input id="pw" type="password"></label><p id="echo"></p>
    <style>@media screen { #paper { display: none } }</style><p id="paper"></p><a id="link">Next</a>`);
  const printAfter = (script) => tab.page.evaluate(script).then(() => tab.call('browser_files', { action: 'print' }));
  await tab.act({ action: 'fill', target: 'css=#pw', secret: 'shop' });

  expect(await printAfter('echo.textContent = pw.value')).toMatch(/^verified print.*left blank/);
  expect(await printAfter('paper.textContent = pw.value')).toMatch(/^refused.*would hold a named secret/);
  expect(await printAfter('paper.remove(); link.href = "/?p=" + pw.value')).toMatch(
    /^refused.*would hold a named secret/,
  );
  expect(readdirSync(stack.agent.workspace)).toHaveLength(1);
});
