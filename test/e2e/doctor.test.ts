import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run, testHome, useStack } from '../harness/index.ts';

const stack = useStack({ agent: false, ownUser: true, env: { REINS_DIRECT: '' } });

const inHome = (name) => join(stack.home, name);
const manifest = () => join(stack.browser.profile, 'NativeMessagingHosts/io.github.dsh_reins.json');
const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));

async function doctor(home, ...flags) {
  const { ok, stdout } = await home.cli('doctor', '--json', ...flags);
  const report = JSON.parse(stdout);
  expect(report.ok).toBe(ok);
  return { ...report, broken: report.checks.filter(({ status }) => status === 'broken') };
}

test('a working chain passes, round trip included', async () => {
  const { broken, checks } = await doctor(stack, '--deep');

  expect(broken).toEqual([]);
  expect(checks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['native host', 'broker', 'extension', 'round trip', 'tool call']),
  );
});

test("the bundle has the checks and the extension's log", async () => {
  const { checks } = await doctor(stack, '--bundle', inHome('report.json'));

  const bundle = JSON.parse(readFileSync(inHome('report.json'), 'utf8'));
  expect(bundle).toMatchObject({ format: 'reins-doctor', version: 1, checks });
  expect(bundle.extensionLogs[0].lines.join('\n')).toMatch(
    /The worker of Reins \S+ started[\s\S]*Connected to a broker/,
  );
});

test("with no browser the bundle still has the broker's log, masked", async () => {
  const home = testHome({ ownUser: true });
  const file = join(home.home, 'report.json');
  mkdirSync(home.home, { recursive: true });
  writeFileSync(join(home.home, 'broker.log'), 'Crashed at https://shop.test/?token=hunter2\n');
  await doctor(home, '--bundle', file);

  expect(JSON.parse(readFileSync(file, 'utf8')).brokerLog).toContain('Crashed at https://shop.test/?token=***');
});

test('a journal that is deleted under a running broker is told of, before and after it starts again', async () => {
  const home = testHome({ ownUser: true });
  await home.startBroker();
  const finding = async () => (await doctor(home)).checks.find(({ name }) => name === 'journal');
  expect(await finding()).toMatchObject({ status: 'ok' });

  rmSync(join(home.home, 'journal'), { recursive: true });
  expect(await finding()).toMatchObject({ status: 'broken', detail: expect.stringContaining('was deleted') });
  await home.cli('call', 'tabs', '{"action":"end_turn"}');
  expect(await finding()).toMatchObject({ status: 'note', detail: expect.stringContaining('were deleted') });
  expect(await home.journal()).not.toEqual([]);
});

test.each([
  [
    'a deleted extension file',
    'extension files',
    /is missing or changed/,
    () => rmSync(inHome('extension/THIRD-PARTY-NOTICES.txt')),
  ],
  [
    'an extension from before an upgrade',
    'extension files',
    /from Reins 0\.0\.1/,
    () => edit(inHome('extension/manifest.json'), /"version": ?".*?"/, '"version":"0.0.1"'),
  ],
  ['a deleted host manifest', 'host registration', /is missing/, () => rmSync(manifest())],
  ['a damaged host manifest', 'host registration', /is damaged/, () => writeFileSync(manifest(), '{')],
  [
    'a manifest of another installation',
    'host registration',
    /not this installation/,
    () => edit(manifest(), stack.home, '/elsewhere'),
  ],
  [
    'a manifest for another extension',
    'host registration',
    /does not allow/,
    () => edit(manifest(), /[a-p]{32}/, 'a'.repeat(32)),
  ],
  ['a deleted launcher', 'native host', /does not exist/, () => rmSync(inHome('host/reins-host'))],
  [
    'a launcher that may not be run',
    'native host',
    /not executable/,
    () => chmodSync(inHome('host/reins-host'), 0o600),
  ],
  [
    'a launcher that prints something',
    'native host',
    /does not greet/,
    () => edit(inHome('host/reins-host'), 'exec ', 'echo Welcome\nexec '),
  ],
  [
    'a moved Node',
    'native host',
    /Node at \/gone\/node, which has been moved/,
    () => edit(inHome('host/reins-host'), /exec '.*?'/, "exec '/gone/node'"),
  ],
  ['a deleted host script', 'native host', /script is missing/, () => rmSync(inHome('host/native-host.mjs'))],
])('%s is found, and the command that doctor names repairs it', async (_, name, detail, damage) => {
  damage();

  const { broken } = await doctor(stack);

  expect(broken).toMatchObject([{ name, detail: expect.stringMatching(detail) }]);
  await stack.must(.../`reins (.*?)`/.exec(broken[0].fix)[1].split(' '));
  expect((await doctor(stack)).broken).toEqual([]);
});

test('a home that others can read is found', async () => {
  chmodSync(stack.home, 0o755);
  onTestFinished(() => chmodSync(stack.home, 0o700));

  expect((await stack.cli('doctor')).stdout).toMatch(/^broken home: Other users.*\n +Fix: Run `chmod 700 /m);
});

test('a hung broker is found, with its process id', async () => {
  stack.broker.kill('SIGSTOP');
  onTestFinished(() => stack.broker.kill('SIGCONT'));

  expect((await doctor(stack)).broken).toMatchObject([
    { name: 'broker', fix: expect.stringContaining(`(${stack.broker.pid})`) },
  ]);
});

test('a hung native host is found by the round trip', async () => {
  const host = await stack.browser.hostPid();
  process.kill(host, 'SIGSTOP');
  onTestFinished(() => process.kill(host, 'SIGCONT'));

  expect((await doctor(stack, '--deep')).broken).toMatchObject([
    { name: 'round trip', fix: expect.stringContaining('Reload') },
  ]);
});

test('before set-up, doctor says to run it and starts nothing', async () => {
  const home = testHome({ ownUser: true });

  expect((await doctor(home)).broken[0].fix).toContain('reins setup');
  expect(await home.status()).toBeUndefined();
});

test('an extension that was never loaded is found, and so are unreadable settings', async () => {
  const home = testHome({ ownUser: true });
  await home.must('setup', '--no-wait');
  expect((await doctor(home)).broken).toMatchObject([
    { name: 'extension', fix: expect.stringContaining('Load unpacked') },
  ]);

  writeFileSync(join(home.home, 'settings.json'), '{"accessMode": "open"}');
  expect((await doctor(home)).broken[0]).toMatchObject({
    name: 'settings',
    fix: expect.stringContaining('settings.json'),
  });
});

test("the agent's own browser does not count as a browser that is set up", async () => {
  const home = testHome({ ownUser: true });
  await home.must('extension-path');
  await home.must('install-host', '--browser', 'chrome', '--user-data-dir', join(home.home, 'browser/profile'));

  expect((await doctor(home)).broken).toMatchObject([{ name: 'host registration' }]);
});

test('a broker that cannot start is found, with where to read why', async () => {
  const home = testHome({ ownUser: true });
  await home.must('setup', '--no-wait');
  writeFileSync(join(home.home, 'journal'), 'a file in the way');

  expect((await doctor(home)).broken).toMatchObject([
    { name: 'journal', fix: expect.stringContaining('Move it away') },
    { name: 'broker', fix: expect.stringContaining('broker.log') },
  ]);
});

test.runIf(process.platform === 'linux')('a home with no room is found', async () => {
  const { stdout } = await run('prlimit', ['--fsize=0', process.execPath, stack.bin, 'doctor'], { env: stack.env });

  expect(stdout).toMatch(/^broken home: Cannot write.*\n +Fix: Free some disk space/m);
});
