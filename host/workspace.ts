import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandTilde } from '../runtime/client/home.ts';
import { Refusal } from '../runtime/common/refusal.ts';

/** The folder that `--workspace` names, as a full path. */
export function parseWorkspace(typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const folder = resolve(expandTilde(typed));
  // An unset variable in a client's config arrives as nothing, and would mean the directory that it started us in.
  if (typed.trim() && statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Refusal('INVALID_ARGUMENT', `--workspace ${JSON.stringify(typed)} is not a folder. Name one that exists.`);
}
