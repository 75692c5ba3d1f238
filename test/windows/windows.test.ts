// One installation, from setup to uninstall: each test builds on those before it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { outcomesOf, serveSite, until } from '../harness/index.ts';
import { ORDER_STEPS, serveOrderForm } from '../pages/order-form.ts';
import { CLI, HOME, HOST_KEY, NODE, startWindows, WORKSPACE } from './wine.ts';

let windows = null;
beforeAll(async () => {
  windows = await startWindows();
});
afterAll(() => windows?.close());

const SETUP = ['setup', '--browser', 'chromium', '--no-wait'];
const launcher = () => readFileSync(windows.linuxPath(`${HOME}\\host\\reins-host.bat`), 'utf8');
const doctor = async (...flags) => JSON.parse((await windows.cli('doctor', '--json', ...flags)).stdout).checks;
const brokenIn = (checks) => checks.filter(({ ok }) => !ok);

function write(path, text) {
  mkdirSync(windows.linuxPath(path.replace(/\\[^\\]+$/, '')), { recursive: true });
  writeFileSync(windows.linuxPath(path), text);
}

describe('without a browser', () => {
  test('a home with a Chinese name is registered, started and removed', async () => {
    const env = { REINS_HOME: 'C:\\小 明\\Reins' };
    await windows.must(...SETUP, { env });

    const checks = await doctor({ env });

    expect(brokenIn(checks)).toMatchObject([{ detail: 'No browser of yours is connected.' }]);
    expect(await windows.must('uninstall', '--purge', { env })).toContain(`Removed ${HOST_KEY}`);
  });

  test('the host outlives the Node that set it up, and the next broker gives it a new one', async () => {
    const oldNode = 'C:\\nvm\\v20\\node.exe';
    windows.placeNode(oldNode);
    await windows.must(...SETUP, { env: windows.reinsOn(oldNode) });
    rmSync(windows.linuxPath(oldNode));

    expect(brokenIn(await doctor())[0].detail).toContain(`${oldNode}, which has been moved or removed`);
    const started = await windows.cmd(`"${HOME}\\host\\reins-host.bat"`, { WINEPATH: 'C:\\test' });
    expect(started.stdout).toContain('"host":"hello"');
    await windows.cli('call', 'tabs');
    expect(launcher()).toContain(NODE);
  });

  test('setup finds Edge under Program Files (x86), and registers with a client that is a .cmd file', async () => {
    write('C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe', '');
    write(
      'C:\\npm\\record.js',
      'require("fs").writeFileSync("C:/npm/args.json", JSON.stringify(process.argv.slice(2)))',
    );
    write('C:\\npm\\codex.cmd', '@"C:\\test\\node.exe" "C:\\npm\\record.js" %*\r\n');

    const said = await windows.must('setup', '--no-wait', '--client', 'codex', { env: { WINEPATH: 'C:\\npm' } });

    expect(said).toMatch(/Registered the native host with .*Microsoft Edge/);
    const args = JSON.parse(readFileSync(windows.linuxPath('C:\\npm\\args.json'), 'utf8'));
    expect(args).toEqual(['mcp', 'add', 'reins', '--env', `REINS_HOME=${HOME}`, '--', NODE, CLI, 'mcp']);
  });

  test('doctor names a policy in the registry', async () => {
    const key = 'HKLM\\Software\\Policies\\Chromium';
    await windows.cmd(`reg add ${key} /v DeveloperToolsAvailability /t REG_DWORD /d 2 /f`);
    const checks = await doctor();
    await windows.cmd(`reg delete ${key} /f`);

    expect(checks[0].detail).toBe(`Chromium: the policy DeveloperToolsAvailability, in ${key}, forbids the debugger.`);
  });
});

describe('with a browser', () => {
  let browser = null;
  let site = null;
  let agent = null;
  beforeAll(async () => {
    site = await serveSite();
    windows.onClose(site.close);
    agent = await windows.connectAgent([]);
    agent.answer = ({ requestedSchema }) =>
      requestedSchema.properties.allow.enum.includes('conversation') ? 'conversation' : 'once';
    browser = await windows.startChromium();
    await until('the browser', async () => (await windows.cli('status')).stdout.includes('Chromium'));
  });

  test('doctor finds every link working', async () => {
    const checks = await doctor('--deep');

    expect(brokenIn(checks)).toEqual([]);
    expect(checks.map(({ name }) => name)).toContain('tool call');
  });

  test('an MCP client orders through the three-page form, and the journal replays', async () => {
    const page = await browser.open(serveOrderForm(site));
    await agent.call('browser_tabs', { action: 'claim', url: page.url() });
    for (const steps of ORDER_STEPS) expect(outcomesOf(await agent.act(...steps))).toEqual(steps.map(() => 'verified'));

    expect(await page.title()).toBe('Thanks');
    expect(agent.asked).toHaveLength(2);
    expect(await windows.cli('replay')).toMatchObject({ ok: true });
  });

  test("no spelling of Reins' home lets a file of it be uploaded, its short name included", async () => {
    const [shortName] = /REIN\S*~\S+/.exec((await windows.cmd(`dir /x ${WORKSPACE}`)).stdout);
    const shortHome = `${WORKSPACE}\\${shortName}`;
    const page = await browser.open(site.page('<input type=file>'));
    await agent.call('browser_tabs', { action: 'claim', url: page.url() });
    const upload = (value) => agent.act({ action: 'upload', target: 'css=input', value });

    for (const home of [HOME, HOME.toUpperCase(), shortHome])
      expect(await upload(`${home}\\broker.log`)).toMatch(/^refused PATH_DENIED/);
    expect(await upload(`${WORKSPACE}\\missing.txt`)).toMatch(/^refused NOT_FOUND/);
  });

  test('uninstall leaves nothing, while the browser still runs the host', async () => {
    await agent.close();

    expect(await windows.cli('uninstall', '--purge')).toMatchObject({ ok: true, stderr: '' });

    expect(existsSync(windows.linuxPath(HOME))).toBe(false);
    expect((await windows.cmd(`reg query ${HOST_KEY}`)).ok).toBe(false);
  });
});
