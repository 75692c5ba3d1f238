import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../../host/browser/find.ts';
import { ROOT } from '../../harness/home.ts';

export const VERSIONS = {
  'agent-browser': '0.41.2',
  '@playwright/mcp': '0.0.86',
  'chrome-devtools-mcp': '1.13.0',
};

const FOLDER = join(ROOT, '.cache/peers');
export const peerFile = (path) => join(FOLDER, 'node_modules', path);
export const AGENT_BROWSER = peerFile(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
/** The browser that Reins uses, with the same switches, so that no tool reaches beyond loopback. */
export const CHROME = join(FOLDER, 'chrome');

export function installPeers() {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: VERSIONS }));
  if (!Object.keys(VERSIONS).every((name) => existsSync(peerFile(name)))) {
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: FOLDER, stdio: 'inherit' });
  }
  chmodSync(AGENT_BROWSER, 0o755);
  const flags = [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    '--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync',
    '"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"',
  ];
  writeFileSync(CHROME, `#!/bin/sh\nexec "${findBrowser()}" ${flags.join(' ')} "$@"\n`, { mode: 0o755 });
}
