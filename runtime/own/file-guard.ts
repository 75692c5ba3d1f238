import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as z from 'zod';
import { liesIn, NO_WORKSPACE, realPath } from '../policy/folders.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { DevTools } from './devtools.ts';

const Paused = z.object({ requestId: z.string(), request: z.object({ url: z.string() }) });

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
  if (!workspace) throw new Refusal('ORIGIN_DENIED', `Only files in the workspace can be opened. ${NO_WORKSPACE}`);
  if (isFileIn(url, [workspace], home)) return;
  const [folder = workspace] = addressesOf(workspace);
  throw new Refusal(
    'ORIGIN_DENIED',
    `That is no file inside this conversation's workspace (${folder}). Check the path, or copy the file there.`,
  );
}

/** A file: page could otherwise show any file on the machine, in a frame or an image. */
export async function guardFiles(devTools: DevTools, home: string, folders: () => string[]): Promise<void> {
  devTools.listen(({ method, params, sessionId }) => {
    if (method !== 'Fetch.requestPaused' || sessionId) return;
    const { requestId, request } = Paused.parse(params);
    const answer = isFileIn(request.url, folders(), home)
      ? devTools('Fetch.continueRequest', { requestId })
      : devTools('Fetch.failRequest', { requestId, errorReason: 'AccessDenied' });
    answer.catch(() => {});
  });
  await devTools('Fetch.enable', { patterns: [{ urlPattern: 'file://*' }] });
}
