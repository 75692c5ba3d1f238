import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

function isWithin(path: string, folder: string): boolean {
  if (!existsSync(path) || !existsSync(folder)) return false;
  const way = relative(realpathSync(folder), realpathSync(path));
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A linked worktree has a `.git` file at its top, which names a folder in the main checkout. */
function isInWorktreeOf(folder: string, project: string): boolean {
  const mark = join(folder, '.git');
  if (!existsSync(mark)) return dirname(folder) !== folder && isInWorktreeOf(dirname(folder), project);
  const gitFolder = statSync(mark).isFile() && /^gitdir: (.+)/.exec(readFileSync(mark, 'utf8'))?.[1];
  return gitFolder ? isWithin(resolve(folder, gitFolder), project) : false;
}

/**
 * The folders for a conversation's files, the one that it works in first. The model can change that one to any folder,
 * so it counts only inside the project that the person chose, or in a worktree of it.
 */
export function workingFolders(project: string | undefined, current = project): string[] {
  if (!project || !current) return [];
  if (current === project || !existsSync(current)) return [project];
  const belongs = isWithin(current, project) || isInWorktreeOf(realpathSync(current), project);
  return belongs ? [current, project] : [project];
}
