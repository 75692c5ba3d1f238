import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makePrivateDirectory } from '../../runtime/client/home.ts';
import { isNewer } from '../../runtime/client/succession.ts';
import { DIRECT_FILE } from '../../runtime/protocol/direct-link.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import { distFile } from '../package-files.ts';
import { idOfExtension, readManifest } from './extension-manifest.ts';
import { launcherName, launcherScript, nodeOfLauncher, stableNode } from './launcher.ts';

const HOST_SCRIPT = 'native-host.mjs';

// The browser is pointed at copies in the home, because the package itself moves with each upgrade or npx run.
export const extensionDirectory = (home: string): string => join(home, 'extension');
export const hostDirectory = (home: string): string => join(home, 'host');
const hostScript = (home: string): string => join(hostDirectory(home), HOST_SCRIPT);
export const launcherPath = (home: string): string => join(hostDirectory(home), launcherName(process.platform));

export const extensionId = (): string => idOfExtension(distFile('extension'));

export function placeExtension(home: string): string {
  makePrivateDirectory(home);
  const source = distFile('extension');
  const target = extensionDirectory(home);
  const files = filesUnder(source);
  const kept = [...files, DIRECT_FILE];
  for (const file of files) writeIfChanged(join(target, file), readFileSync(join(source, file)));
  for (const file of filesUnder(target)) {
    // A numeric suffix marks a draft that another process is about to rename.
    if (!kept.includes(file.replace(/\.\d+$/, ''))) rmSync(join(target, file), { force: true });
  }
  return target;
}

export function placeHost(home: string): void {
  makePrivateDirectory(home);
  writeIfChanged(hostScript(home), readFileSync(distFile(HOST_SCRIPT)));
  placeLauncher(home, stableNode());
}

function placeLauncher(home: string, node: string): void {
  const script = launcherScript(process.platform, { node, script: hostScript(home), home });
  writeIfChanged(launcherPath(home), Buffer.from(script), 0o700);
}

/** An upgrade or a version manager removes the Node that the launcher names. This process runs on one that is there. */
function renewLauncher(home: string): void {
  if (!existsSync(launcherPath(home))) return;
  const node = nodeOfLauncher(readFileSync(launcherPath(home), 'utf8'));
  if (node) placeLauncher(home, existsSync(node) ? node : stableNode());
}

/** Brings whatever is installed up to this release. It installs nothing new, and never goes back a version. */
export function refreshInstalled(home: string): void {
  if (isNewer(placedVersion(home) ?? '0', VERSION)) return;
  if (existsSync(extensionDirectory(home))) placeExtension(home);
  if (existsSync(hostDirectory(home))) writeIfChanged(hostScript(home), readFileSync(distFile(HOST_SCRIPT)));
  renewLauncher(home);
}

/** The installed files that are missing, or differ from this release's. */
export function outdatedExtensionFiles(home: string): string[] {
  const source = distFile('extension');
  return filesUnder(source).filter(
    (file) => !holds(join(extensionDirectory(home), file), readFileSync(join(source, file))),
  );
}

export function hostIsCurrent(home: string): boolean {
  return holds(hostScript(home), readFileSync(distFile(HOST_SCRIPT)));
}

export function placedVersion(home: string): string | undefined {
  try {
    return readManifest(extensionDirectory(home)).version;
  } catch {
    return undefined;
  }
}

/** Replaces the file in one step, so that a running browser never reads half of it. */
export function writeIfChanged(path: string, content: Buffer, mode = 0o600): void {
  if (holds(path, content) && (process.platform === 'win32' || (statSync(path).mode & mode) === mode)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { mode, fsync: false });
}

function holds(path: string, content: Buffer): boolean {
  return existsSync(path) && readFileSync(path).equals(content);
}

function filesUnder(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(directory, name), { throwIfNoEntry: false })?.isFile(),
  );
}
