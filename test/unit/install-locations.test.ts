import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseBrands, programPaths } from '../../host/browser/brands.ts';
import { launcherScript, nodeOfLauncher } from '../../host/install/launcher.ts';
import { hostLocations } from '../../host/install/locations.ts';
import { socketPath } from '../../runtime/client/socket.ts';
import { testHome } from '../harness/index.ts';

const HOST = 'io.github.dsh_reins';
const linux = { platform: 'linux', userHome: '/home/小 明', env: {} };
const mac = { platform: 'darwin', userHome: '/Users/小 明', env: {} };
const windows = { platform: 'win32', userHome: 'C:\\Users\\小 明', env: { PROGRAMFILES: 'C:\\Program Files' } };
const home = 'C:\\Users\\小 明\\AppData\\Local\\Reins';
const manifestIn = (directory) => `${directory}/NativeMessagingHosts/${HOST}.json`;

test.each([
  ['chrome', ['google-chrome'], ['Google/Chrome'], ['Google\\Chrome']],
  ['chromium', ['chromium'], ['Chromium'], ['Chromium']],
  ['edge', ['microsoft-edge'], ['Microsoft Edge'], ['Microsoft\\Edge']],
  [
    'brave',
    ['BraveSoftware/Brave-Browser'],
    ['BraveSoftware/Brave-Browser', 'Google/Chrome'],
    ['BraveSoftware\\Brave-Browser', 'Google\\Chrome'],
  ],
  ['vivaldi', ['vivaldi'], ['Vivaldi'], ['Vivaldi', 'Google\\Chrome']],
  ['opera', ['opera', 'google-chrome'], ['com.operasoftware.Opera', 'Google/Chrome'], ['Google\\Chrome']],
])('%s is told of the host where it looks on each platform', (brand, onLinux, onMac, onWindows) => {
  expect(hostLocations(brand, linux, { home })).toEqual({
    manifests: onLinux.map((folder) => manifestIn(`/home/小 明/.config/${folder}`)),
    registryKeys: [],
  });
  expect(hostLocations(brand, mac, { home }).manifests).toEqual(
    onMac.map((folder) => manifestIn(`/Users/小 明/Library/Application Support/${folder}`)),
  );
  expect(hostLocations(brand, windows, { home })).toEqual({
    manifests: [`${home}\\host\\${HOST}.json`],
    registryKeys: onWindows.map((key) => `HKCU\\Software\\${key}\\NativeMessagingHosts\\${HOST}`),
  });
});

test('a moved config directory or profile is followed', () => {
  expect(hostLocations('edge', { ...linux, env: { XDG_CONFIG_HOME: '/x' } }, { home }).manifests).toEqual([
    manifestIn('/x/microsoft-edge'),
  ]);
  expect(hostLocations('chrome', mac, { home, userDataDir: '/p' }).manifests).toEqual([manifestIn('/p')]);
});

test("a browser's program is looked for where its installer puts it", () => {
  expect(programPaths('chrome', mac)).toContain('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  expect(programPaths('edge', windows)).toEqual(['C:\\Program Files\\Microsoft\\Edge\\Application\\msedge.exe']);
  expect(programPaths('opera', { ...linux, env: { PATH: '/usr/bin::.' } })).toEqual(['/usr/bin/opera']);
});

test('a browser may be named as people write it', () => {
  expect([' Chrome', 'Google Chrome', 'google-chrome'].flatMap(parseBrands)).toEqual(['chrome', 'chrome', 'chrome']);
  expect(() => parseBrands('firefox')).toThrow('chrome, chromium, edge, brave, vivaldi, opera or all');
});

test('the shell launcher passes any path on as it is', () => {
  const odd = testHome().scratch(`it's "我的" $HOME \`id\``);
  const script = join(odd, 'host.mjs');
  writeFileSync(script, 'process.stdout.write(process.env.REINS_HOME)');
  const launcher = launcherScript('linux', { node: process.execPath, script, home: odd });

  expect(execFileSync('sh', ['-c', launcher], { encoding: 'utf8' })).toBe(odd);
  expect(nodeOfLauncher(launcherScript('linux', { node: odd, script, home: odd }))).toBe(odd);
});

test('the Windows launcher reads as UTF-8 before its first path, and escapes percent signs', () => {
  const node = 'C:\\100% 节点\\node.exe';
  const launcher = launcherScript('win32', { node, script: `${home}\\host\\native-host.mjs`, home });

  expect(launcher).toMatch(/^@echo off\r\nchcp 65001/);
  expect(launcher).toContain('"C:\\100%% 节点\\node.exe" "%REINS_HOME%\\host\\native-host.mjs"');
  expect(nodeOfLauncher(launcher)).toBe(node);
});

test('each home has a named pipe of its own on Windows', () => {
  expect(socketPath(home, 'win32')).toMatch(/^\\\\\.\\pipe\\reins-[0-9a-f]+$/);
  expect(socketPath(home.toUpperCase(), 'win32')).toBe(socketPath(home, 'win32'));
  expect(socketPath(`${home}2`, 'win32')).not.toBe(socketPath(home, 'win32'));
});
