import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../runtime/protocol/version.ts';
import { otherRelease, ROOT, run, startBrowser, startStack, testHome, until } from '../harness/index.ts';
import { atTerminal } from '../harness/terminal.ts';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const manifestsUnder = (directory) =>
  readdirSync(directory, { recursive: true }).filter((file) => file.endsWith('io.github.dsh_reins.json'));

test('setup takes a newcomer to a connected browser with one manual step, and can be run again', async () => {
  const home = testHome({ ownUser: true, name: "小明's home" });
  const profile = home.scratch('我的 profile');
  const args = ['setup', '--browser', 'Chromium', '--user-data-dir', profile];
  const setup = home.spawn(...args, '--access-mode', 'personal');
  await until('the manual step', () => setup.log.includes('Waiting for the extension'));
  expect(setup.log).toContain(`"Load unpacked" and choose\n\n  ${join(home.home, 'extension')}\n`);
  expect(setup.log).toContain('dsh plugin --profile web add');

  await startBrowser(home, { profile, install: false });

  expect(await setup.ended).toBe(0);
  expect(setup.log).toContain('Reins is ready.');
  expect(await home.must(...args)).toMatch(/Access mode: personal.*Reins is ready/s);
  expect(await home.status()).toMatchObject({ accessMode: 'personal', browsers: [{}] });

  // The printed settings must work in a client that passes on no environment.
  const { command, args: mcpArgs, env } = JSON.parse(/\{"mcpServers".*/.exec(setup.log)[0]).mcpServers.reins;
  expect(await run(command, [mcpArgs[0], 'status'], { env })).toMatchObject({ ok: true });
});

/** A PATH that has only these programs. Each notes its arguments, and Gemini CLI then fails. */
function withClients(home, ...programs) {
  const PATH = home.scratch('bin');
  for (const program of programs) {
    const end = program === 'gemini' ? 'echo "The settings are read-only." >&2; exit 1' : '';
    writeFileSync(join(PATH, program), `#!/bin/sh\necho ${program} "$@" >> '${home.root}/ran'\n${end}`, {
      mode: 0o700,
    });
  }
  return { ...home.env, PATH };
}
const ranIn = (home) => readFileSync(join(home.root, 'ran'), 'utf8').trim().split('\n');
const SETUP = ['setup', '--no-wait', '--browser', 'chromium'];

test.runIf(process.platform === 'linux')(
  'at a terminal, setup asks for the access mode until it understands, and offers each client that it finds',
  async () => {
    const home = testHome({ ownUser: true });
    const env = withClients(home, 'chromium', 'claude', 'codex', 'gemini');
    const answers = ['yes', '2', '', 'Y', 'yes'];

    const { code, screen } = await atTerminal(home, ['setup', '--no-wait'], env, () => answers.shift());

    expect([code, answers]).toEqual([0, []]);
    expect(readJson(home.home, 'settings.json').accessMode).toBe('personal');
    expect(manifestsUnder(home.root)).toContain('.config/chromium/NativeMessagingHosts/io.github.dsh_reins.json');
    expect(ranIn(home)).toEqual([
      expect.stringMatching(`^codex mcp add reins --env REINS_HOME=${home.home} -- .*node ${home.bin} mcp$`),
      expect.stringMatching(/^gemini mcp add --scope user /),
    ]);
    expect(screen).toContain('Gemini CLI did not register Reins: The settings are read-only.');
    expect(screen.match(/\w+(?= mcp add)/g)).toEqual(['claude', 'gemini', 'opencode']);
  },
);

test('without a terminal, setup registers only with the clients that it is told to', async () => {
  const home = testHome({ ownUser: true });
  const env = withClients(home, 'claude', 'gemini');
  const setup = (...flags) => home.cli(...SETUP, ...flags, { env });

  expect((await setup('--client', 'emacs')).stderr).toContain('Use dsh, claude, codex, gemini, opencode, all or none');
  expect((await setup('--client', 'claude,codex')).stderr).toContain('`codex` is not on the PATH');
  expect((await setup()).code).toBe(0);
  expect((await setup('--client', 'Claude Code')).code).toBe(0);
  expect(ranIn(home)).toEqual([expect.stringMatching(/^claude mcp add reins --scope user /)]);
  expect((await setup('--client', 'all')).code).toBe(1);
});

test('the host outlives the Node that set it up, and the next broker gives it a new one', async () => {
  const home = testHome({ ownUser: true });
  await home.must(...SETUP);
  const launcher = join(home.home, 'host/reins-host');
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replaceAll(/'[^']*node'/g, "'/gone/node'"));
  const PATH = home.scratch('bin');
  const greeting = async (path) => (await run(launcher, [], { env: { PATH: path } })).stdout;
  expect(await greeting(PATH)).toBe('');

  symlinkSync(process.execPath, join(PATH, 'node'));
  expect(await greeting(PATH)).toContain('"host":"hello"');

  await home.startBroker();
  expect(await greeting('/nowhere')).toContain('"host":"hello"');
});

test('setup fails, with the next step, when the extension never comes', async () => {
  const { code, stderr } = await testHome({ ownUser: true }).cli('setup', '--timeout', '0');

  expect(code).toBe(1);
  expect(stderr).toMatch(/did not connect.*reins doctor/);
});

test('uninstall undoes every registration, and keeps the journal unless told to purge', async () => {
  const home = testHome({ ownUser: true });
  await home.must('extension-path');
  await home.must('install-host', '--browser', 'all');
  await home.must('install-host', '--browser', 'chrome', '--user-data-dir', home.scratch('profile'));
  const broker = await home.startBroker();
  writeFileSync(join(home.home, 'notes.txt'), 'mine');
  expect(manifestsUnder(home.root)).toHaveLength(7);

  await home.must('uninstall');

  expect(await broker.ended).toBe(0);
  expect(manifestsUnder(home.root)).toEqual([]);
  expect(['extension', 'host', 'journal'].filter((name) => existsSync(join(home.home, name)))).toEqual(['journal']);
  expect(await home.must('uninstall', '--purge')).toContain('notes.txt');
  expect(readdirSync(home.home)).toEqual(['notes.txt']);
});

test("uninstall leaves another installation's registration alone", async () => {
  const home = testHome({ ownUser: true });
  await home.must('install-host', '--browser', 'chrome', { env: { REINS_HOME: home.scratch('other') } });

  expect(await home.must('uninstall')).toBe('Nothing was installed.');
  expect(manifestsUnder(home.root)).toHaveLength(1);
});

test('an extension id may be pasted with its scheme or in capitals', async () => {
  const home = testHome({ ownUser: true });
  await home.must('install-host', '--browser', 'edge', '--extension-id', `chrome-extension://${'AB'.repeat(16)}/`);

  expect(readJson(home.root, manifestsUnder(home.root)[0]).allowed_origins).toEqual([
    `chrome-extension://${'ab'.repeat(16)}/`,
  ]);
});

test("an upgrade's first broker refreshes the installed extension and host, and an older one does not undo it", async () => {
  const home = testHome({ ownUser: true });
  const extension = await home.must('extension-path');
  await home.must('install-host', '--browser', 'chrome');
  writeFileSync(join(extension, 'dropped.js'), '');
  expect(readJson(extension, 'manifest.json').version).toBe(VERSION);

  await home.client({ autoStart: true, cli: otherRelease(home, { version: '99.0.0' }) }).connect();
  await home.startBroker();
  await home.killBroker();
  await home.startBroker(['--direct']);

  expect(readJson(extension, 'manifest.json').version).toBe('99.0.0');
  expect(existsSync(join(extension, 'dropped.js'))).toBe(false);
  expect(readFileSync(join(home.home, 'host/native-host.mjs'), 'utf8')).toContain('"99.0.0"');
});

test('an extension older than the broker is turned away with the fix, and an upgraded one reloads itself', async () => {
  const stack = await startStack({ agent: false });
  onTestFinished(stack.close);
  // As it is for a person who has loaded the extension by hand.
  const extensions = await stack.open('chrome://extensions');
  await extensions.evaluate('chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })');
  const call = async (bin, ...args) => (await stack.cli('call', ...args, '--approval', 'personal', { bin })).stdout;
  const status = async (bin) => JSON.parse(await stack.must('status', '--json', { bin }));
  writeFileSync(join(stack.home, 'settings.json'), '{"accessMode": "personal"}');
  await stack.killBroker();

  // A release whose extension has not caught up, like a store's copy.
  const ahead = otherRelease(stack, { version: '98.0.0', protocol: 99 });
  cpSync(join(ROOT, 'dist/extension'), join(ahead, '../extension'), { recursive: true });
  await expect.poll(() => call(ahead, 'tabs')).toMatch(/^refused VERSION_MISMATCH The extension .*`reins setup`/);
  expect((await stack.cli('doctor', { bin: ahead })).stdout).toMatch(
    /^broken extension: .*does not match.*\n.*Reload/m,
  );

  const next = otherRelease(stack, { version: '99.0.0', protocol: 99 });
  await call(next, 'tabs');
  await expect.poll(() => status(next)).toMatchObject({ browsers: [{ version: '99.0.0' }], rejected: [] });

  // New files that come while a tab is held wait until it is let go.
  const url = stack.site.page('<button onclick="this.textContent++">0</button>');
  expect(await call(next, 'tabs', JSON.stringify({ action: 'open', url }))).toContain('button "0"');
  await stack.must('extension-path', { bin: otherRelease(stack, { version: '99.0.1', protocol: 99 }) });
  expect(await call(next, 'act', '{"steps":[{"action":"click","target":"css=button"}]}')).toMatch(/^verified/);
  await call(next, 'tabs', '{"action":"end_turn"}');
  await expect.poll(() => status(next)).toMatchObject({ browsers: [{ version: '99.0.1' }] });
});
