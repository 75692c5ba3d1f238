import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';
import { farSide } from '../harness/relay.ts';
import { startHeadless } from './dsh.ts';

const stack = useStack({ agent: false });

test('DSH on another machine uploads from its own workspace, and its turn still ends the lease', async () => {
  const page = await stack.open('<input type="file">');
  const far = farSide(stack);
  const dsh = await startHeadless(stack, 'Attach my notes', { env: far.env });
  writeFileSync(join(dsh.workspace, 'notes.txt'), 'hello');

  await dsh.turn.call('browser_tabs', { action: 'claim', url: page.url() });
  expect(await dsh.turn.act({ action: 'upload', target: 'css=input', value: 'notes.txt' })).toMatch(/^verified/);
  expect(await page.$eval('input', ({ files }) => files[0].text())).toBe('hello');
  expect((await stack.status()).leases).toMatchObject([{ scope: expect.stringContaining('dsh-relay-') }]);

  dsh.turn.finish();
  expect(await dsh.ended).toBe(0);
  expect(await stack.journal()).toContainEqual(expect.objectContaining({ type: 'turn.ended', to: 'released' }));
  expect(existsSync(join(far.home, 'journal'))).toBe(false);
});
