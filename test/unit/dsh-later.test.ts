// DSH after 0.1.0-rc.8 cannot be installed here, so each call that it changed has a small double.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reinsCommand, withCommand } from '../../adapter/dsh/command.ts';
import { placeColumn } from '../../adapter/dsh/compat.ts';
import { Config, Settings } from '../../adapter/dsh/settings.ts';
import { workingFolders } from '../../adapter/dsh/workspace.ts';
import { ownClientMethods } from '../../runtime/protocol/own-link.ts';
import { serveLaterDsh } from '../harness/later-dsh.ts';
import { scratch } from './support/scratch.ts';

test("the desktop app's calls, streamed with no length, are answered up to the size limit", async () => {
  const stop = vi.fn(() => null);
  const dsh = await serveLaterDsh({ stop });
  onTestFinished(dsh.close);
  const post = (payload, cookie = dsh.cookie) =>
    fetch(`${dsh.url}/api/reins/stop`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie },
      body: new Blob([JSON.stringify({ rpcId: '1', payload })]).stream(),
      duplex: 'half',
    });

  expect((await (await post({ conversation: 'a' })).json()).result.ok).toBe(true);
  expect((await post('x'.repeat(20_000))).status).toBe(413);
  expect((await post({ conversation: 'b' }, '')).status).toBe(401);
  expect(stop.mock.calls).toEqual([[{ conversation: 'a' }]]);
});

test("the side panel is signed in only with DSH's token", async () => {
  const dsh = await serveLaterDsh({});
  onTestFinished(dsh.close);
  expect((await fetch(dsh.panelAddress)).headers.get('set-cookie')).toMatch(/^login=yes;.*HttpOnly.*Partitioned/);
  for (const query of ['', '?token=wrong']) {
    const { status, headers } = await fetch(`${dsh.url}/api/reins/panel${query}`);
    expect([status, headers.get('set-cookie')]).toEqual([401, null]);
  }
});

test('the desktop app may frame the live view, and no other scheme may', () => {
  const accepts = (embedder) =>
    ownClientMethods['view.address'].params.safeParse({ conversation: 'a', embedder }).success;
  expect(['dsh-app://app', 'dsh-app://app;x', 'file:///'].map(accepts)).toEqual([true, false, false]);
});

test('the live view is a tab with a title, and leaving closes that tab only', () => {
  let definition = null;
  let tabs = [];
  const services = {
    sidebarRightTabs: {
      register(given) {
        definition = given;
        return () => {};
      },
    },
    sidebarRight: {
      openTab: (kind) => tabs.push({ id: 'tab2', kind, title: definition.title('sidebar://reins') }),
      active: () => tabs.at(-1),
      close: (closed) => (tabs = tabs.filter(({ id }) => id !== closed)),
    },
  };
  const context = { get: (name) => services[name], slots: { inject: () => () => {} } };

  const leave = placeColumn(context, null, 'Live view');
  expect(tabs).toMatchObject([{ title: 'Live view' }]);
  leave();
  expect(tabs).toEqual([]);

  const leaveAfterSwitch = placeColumn(context, null, 'Live view');
  tabs = [{ id: 'tab2', kind: 'files' }];
  leaveAfterSwitch();
  expect(tabs).toHaveLength(1);
});

test("without settings.register the card's switches outlast a restart, and a damaged file turns the tools off", async () => {
  const home = scratch();
  const start = (row) => {
    const settings = new Settings(Config.parse(row));
    settings.storeIn({ get: (name) => ({ settings: {}, profileContext: { home } })[name], effect() {} }, undefined);
    return settings;
  };
  await start().change({ bridge: false });
  expect(start({ capture: true }).switches).toMatchObject({ bridge: false, capture: true, tools: true });

  writeFileSync(join(home, 'reins.json'), '{"version": 1, "swit');
  const damaged = start();
  expect([damaged.switches.tools, Boolean(damaged.error)]).toEqual([false, true]);
  await damaged.change({ tools: true });
  expect([damaged.error, start().error, start().switches.tools]).toEqual([undefined, undefined, true]);
});

test("files follow a conversation into the project's worktree, and into no other folder", () => {
  const root = scratch();
  const [project, worktree, other] = ['project', 'worktree', 'other'].map((name) => join(root, name));
  for (const folder of [join(project, 'src'), other]) mkdirSync(folder, { recursive: true });
  const git = (...args) =>
    execFileSync('git', ['-C', project, '-c', 'user.name=t', '-c', 'user.email=t@test', ...args]);
  git('init', '-q');
  git('commit', '-q', '--allow-empty', '-m', 'first');
  git('worktree', 'add', '-q', worktree);

  expect(workingFolders(project)).toEqual([project]);
  expect(workingFolders(project, worktree)).toEqual([worktree, project]);
  expect(workingFolders(project, join(project, 'src'))).toEqual([join(project, 'src'), project]);
  for (const folder of [other, root, join(root, 'gone')]) expect(workingFolders(project, folder)).toEqual([project]);
  expect(workingFolders(other, worktree)).toEqual([other]);
});

test('a message names a command that this DSH user can run', () => {
  const installed = { node: process.execPath, platform: 'linux', isDesktop: false };
  const inProfile = reinsCommand({ ...installed, cli: '/dsh/profiles/work/node_modules/dsh-reins/dist/cli.js' });
  expect(withCommand('Run `reins doctor`.', inProfile)).toBe('Run `dsh plugin --profile work exec reins doctor`.');

  const cli = join(scratch(), "it's $HOME.js");
  writeFileSync(cli, 'console.log(process.env.ELECTRON_RUN_AS_NODE, process.argv[2])');
  const inDesktop = reinsCommand({ ...installed, cli, isDesktop: true });
  expect(execFileSync('sh', ['-c', `${inDesktop} doctor`], { encoding: 'utf8' })).toBe('1 doctor\n');
});
