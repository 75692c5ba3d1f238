// A fresh Windows under Wine, with Node for Windows and the built package in it.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellQuote } from '../../host/install/launcher.ts';
import { NATIVE_HOST_NAME } from '../../runtime/protocol/version.ts';
import { createHome, ROOT, run, startBrowser } from '../harness/index.ts';

const NODE_FOLDER = join(ROOT, '.cache/windows-node');
const OUTSIDE = join(ROOT, 'test/windows/outside.mjs');

export const NODE = 'C:\\Program Files (x86)\\nodejs\\node.exe';
export const CLI = 'C:\\Program Files (x86)\\reins\\dist\\cli.js';
export const WORKSPACE = 'C:\\work';
export const HOME = `${WORKSPACE}\\Reins home`;
export const HOST_KEY = `HKCU\\Software\\Chromium\\NativeMessagingHosts\\${NATIVE_HOST_NAME}`;

async function must(program, args, options) {
  const { ok, code, stderr } = await run(program, args, options);
  if (code === 'ENOENT') throw new Error(`These tests need ${program}. CONTRIBUTING.md says where to get it.`);
  if (!ok) throw new Error(`${program} failed (${code}):\n${stderr}`);
}

export async function startWindows() {
  if (!existsSync(join(NODE_FOLDER, 'node.exe')))
    await must('micromamba', [
      'create',
      '-y',
      '-p',
      NODE_FOLDER,
      '--platform',
      'win-64',
      '--no-deps',
      '-c',
      'conda-forge',
      'nodejs=22',
    ]);
  const windows = createHome({ bin: OUTSIDE });
  const { env } = windows;
  const prefix = join(windows.root, 'wine');
  const linuxPath = (path) => join(prefix, 'drive_c', path.slice(3).replaceAll('\\', '/'));
  const program = (command, args, options) => ({ WINDOWS_PROGRAM: JSON.stringify({ command, args, options }) });
  const reinsOn = (node) => program(node, [CLI], { cwd: WORKSPACE });
  Object.assign(env, reinsOn(NODE), {
    REINS_HOME: HOME,
    LANG: 'C.UTF-8',
    DISPLAY: '',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // Wine would offer to download Mono and Gecko, and add to the desktop's menus.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=d',
  });
  // This ends the programs of this prefix, and no others.
  windows.onClose(() => run('wineserver', ['--kill'], { env }));
  // Wine's services outlive the program that starts them, and would hold its pipes open.
  await must('sh', ['-c', 'wine winecfg -v win10 >/dev/null 2>&1'], { env });

  function placeNode(path) {
    mkdirSync(dirname(linuxPath(path)), { recursive: true });
    cpSync(join(NODE_FOLDER, 'node.exe'), linuxPath(path));
  }
  for (const path of [NODE, 'C:\\test\\node.exe']) placeNode(path);
  for (const name of ['dist', 'package.json'])
    cpSync(join(ROOT, name), join(linuxPath(CLI), '../..', name), { recursive: true });
  mkdirSync(linuxPath(WORKSPACE));

  /** Runs a line as cmd.exe does. */
  const cmd = (line, more) => windows.cli({ env: { ...program(line, [], { shell: true }), ...more } });

  /** Linux Chromium, whose native host is what Chromium for Windows would find through the registry. */
  async function startChromium() {
    const manifestPath = /REG_SZ +(.*)/.exec((await cmd(`reg query ${HOST_KEY} /ve`)).stdout)[1];
    const manifest = JSON.parse(readFileSync(linuxPath(manifestPath), 'utf8'));
    const host = program(`"${manifest.path}"`, [], { shell: true, cwd: `${HOME}\\host` });
    const profile = windows.scratch('profile');
    const path = join(profile, 'host.sh');
    const command = [`WINDOWS_PROGRAM=${host.WINDOWS_PROGRAM}`, process.execPath, OUTSIDE].map(shellQuote).join(' ');
    writeFileSync(path, `#!/bin/sh\nexec env -u REINS_HOME -u DISPLAY ${command} "$@"\n`, { mode: 0o700 });
    mkdirSync(join(profile, 'NativeMessagingHosts'));
    writeFileSync(
      join(profile, `NativeMessagingHosts/${NATIVE_HOST_NAME}.json`),
      JSON.stringify({ ...manifest, path }),
    );
    return startBrowser(windows, { profile, install: false, storeCopy: linuxPath(`${HOME}\\extension`) });
  }

  return Object.assign(windows, { linuxPath, placeNode, reinsOn, cmd, startChromium });
}
