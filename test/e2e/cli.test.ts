import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ROOT, testHome } from '../harness/index.ts';

test.each([
  [['stauts'], /unknown command.*Did you mean status/s],
  [['install-host'], /--browser/],
  [['install-host', '--browser', 'firefox'], /"firefox" is not a browser.*chrome, chromium/],
  [['install-host', '--browser', 'chrome', '--extension-id', 'xyz'], /32 letters/],
  [['broker', '--access-mode', 'open'], /restricted, personal/],
  [['broker', '--allow-origin', 'not an origin'], /not an origin/],
  [['mcp', '--enable', 'everything'], /not an optional tool/],
  [['setup', '--timeout', 'soon'], /number of seconds/],
  [['call', 'browser_click'], /^refused INVALID_ARGUMENT .*browser_act/],
  [['call', 'browser_tabs', '{action:list}'], /^refused INVALID_ARGUMENT The arguments are not JSON/],
  [['call', 'browser_act', '{"steps":[]}'], /^refused INVALID_ARGUMENT steps/],
])('reins %j names its mistake and changes nothing', async (args, message) => {
  const home = testHome({ ownUser: true });
  const { code, stdout, stderr } = await home.cli(...args);

  expect(code).toBe(1);
  expect(stdout + stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(home.home)).toBe(false);
});

test('the demo shops with the real tools, is refused once, and leaves nothing behind', async () => {
  const home = testHome();
  const temporary = home.scratch();
  const output = await home.must('demo', '--headless', { env: { TMPDIR: temporary } });

  expect(output.match(/^ +(verified|no_effect|refused \w+)/gm).map((word) => word.trim())).toEqual([
    'verified',
    'refused COVERED',
    ...Array(3).fill('verified'),
    'no_effect',
    'verified',
    // The routine: it opens the shop, takes those five steps and reads the order's number.
    ...Array(7).fill('verified'),
  ]);
  expect(output).toContain('{"email":"tea@shop.test","wrap":"on","tea":"Oolong"}');
  expect(output).toContain('{"email":"cup@shop.test","wrap":"on","tea":"Oolong"}');
  expect(existsSync(home.home)).toBe(false);
  expect(readdirSync(temporary).filter((name) => name.startsWith('reins'))).toEqual([]);
});

test.runIf(process.platform === 'linux')('with no browser on the machine the demo says how to get one', async () => {
  const { code, stderr } = await testHome().cli('demo', { env: { PATH: '', REINS_BROWSER: '' } });

  expect(code).toBe(1);
  expect(stderr).toMatch(/No browser was found.*apt install chromium.*REINS_BROWSER/);
});

test('a shell cannot evaluate until it enables that tool', async () => {
  const evaluate = (...flags) => testHome().cli('call', 'evaluate', '{"expression":"1"}', ...flags);

  expect((await evaluate()).stdout).toMatch(/^refused UNAVAILABLE.*--enable evaluate/);
  expect((await evaluate('--enable', 'Capture,Evaluate')).stdout).toMatch(/^refused NO_BROWSER/);
});

test('the store zip has icons and licences, no key, and a stated reason for each permission', () => {
  const files = unzipSync(readFileSync(join(ROOT, 'dist/reins-extension.zip')));
  const text = (name) => new TextDecoder().decode(files[name]);
  const manifest = JSON.parse(text('manifest.json'));
  const reasons = readFileSync(join(ROOT, 'docs/store.md'), 'utf8');

  expect(manifest).not.toHaveProperty('key');
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining([manifest.icons[128], manifest.background.service_worker, 'LICENSE']),
  );
  expect(text('THIRD-PARTY-NOTICES.txt')).toMatch(/^zod [\d.]+ \(MIT\)\n\nMIT License/m);
  for (const permission of [manifest.permissions, manifest.optional_permissions, manifest.host_permissions].flat()) {
    if (permission) expect(reasons).toContain(`| \`${permission}\` |`);
  }
});
