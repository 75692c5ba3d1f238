// Which files an agent may upload, open or write. The rules run where the workspace is: in the broker or a far client.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { quote } from '../common/quote.ts';
import { Refusal } from '../common/refusal.ts';
import type { CallerPolicy } from '../protocol/client-link.ts';

/** The system's own call, because Node's leaves a Windows short name such as `REINS~1` as it is. */
export const realPath = (path: string): string => realpathSync.native(path);

function isInside(folder: string, path: string): boolean {
  if (!existsSync(folder)) return false;
  const way = relative(realPath(folder), path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A disk, the person's home, a folder above it, or Windows' own: where a desktop client starts a server. */
function isTooWide(folder: string): boolean {
  const real = realPath(folder);
  const holdsHome = existsSync(homedir()) && isInside(real, realPath(homedir()));
  const { SystemRoot } = process.env;
  return dirname(real) === real || holdsHome || (SystemRoot !== undefined && isInside(SystemRoot, real));
}

/** The conversation's folders, the main one first. One that the person did not name must not be too wide. */
export function workspacesOf({ workspace, workingFolders = [] }: CallerPolicy): string[] {
  if (workspace) return [workspace];
  return workingFolders.filter((folder) => existsSync(folder) && !isTooWide(folder));
}

/** Whether a path leads, links followed, into one of these folders and not into Reins' home. Throws if it leads nowhere. */
function liesIn(path: string, folders: string[], home: string): boolean {
  const real = realPath(path);
  return !isInside(home, real) && folders.some((folder) => isInside(folder, real));
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

const NO_WORKSPACE =
  'This conversation has no workspace, because it was started in the home directory or at the top of a disk. ' +
  'The person can name one with --workspace, or start it in a project folder.';

/** The real path of a file that may be uploaded. Links are followed first, so none leads out of an allowed folder. */
export function uploadPath(
  path: string,
  { workspace, uploadFolders }: { workspace: string | undefined; uploadFolders: string[] },
  home: string,
  advice = 'Ask the person to put it there, or to add its folder to uploadFolders in the settings.',
): string {
  const given = resolve(workspace ?? sep, path);
  // A missing file is judged by its folder, so that the answer does not tell which files exist elsewhere.
  const nearest = nearestExisting(given);
  if (!existsSync(nearest) || !liesIn(nearest, uploadFolders, home)) {
    const folders = uploadFolders.map((folder) => quote(folder, 300)).join(', ') || 'none';
    const next = workspace ? advice : NO_WORKSPACE;
    throw new Refusal(
      'PATH_DENIED',
      `${quote(path, 300)} is outside the folders that uploads may come from (${folders}). ${next}`,
    );
  }
  if (nearest !== given || !statSync(given).isFile())
    throw new Refusal('NOT_FOUND', `There is no file at ${quote(given, 300)}. Check the path.`);
  return realPath(given);
}

/** The full path for a new file. Its folder, links followed, must lie in the workspace. */
export function writablePath(path: string, workspace: string | undefined, home: string): string {
  if (!workspace) throw new Refusal('PATH_DENIED', NO_WORKSPACE);
  const given = resolve(workspace, path);
  if (liesIn(nearestExisting(dirname(given)), [workspace], home)) return given;
  throw new Refusal(
    'PATH_DENIED',
    `${quote(path, 300)} is no place for a file in the workspace (${quote(workspace, 300)}). Name one inside it.`,
  );
}

/** Whether a file: address leads, links followed, into one of these folders and not into Reins' own. */
export function isFileIn(url: string, folders: string[], home: string): boolean {
  try {
    return liesIn(fileURLToPath(url), folders, home);
  } catch {
    // Not this machine's, or not there.
    return false;
  }
}

/** The addresses that a workspace's files begin with, as it is named and with its links followed. */
export function addressesOf(workspace: string | undefined): string[] {
  if (!workspace || !existsSync(workspace)) return [];
  return [workspace, realPath(workspace)].map((folder) => pathToFileURL(join(folder, sep)).href);
}

export function refuseOutsideWorkspace(url: string, workspace: string | undefined, home: string): void {
  if (!workspace) {
    const remote = 'An agent on another machine cannot open files at all. Otherwise:';
    throw new Refusal('ORIGIN_DENIED', `Only files in the workspace can be opened. ${remote} ${NO_WORKSPACE}`);
  }
  if (isFileIn(url, [workspace], home)) return;
  const [folder = workspace] = addressesOf(workspace);
  throw new Refusal(
    'ORIGIN_DENIED',
    `That is no file inside this conversation's workspace (${folder}). Check the path, or copy the file there.`,
  );
}
