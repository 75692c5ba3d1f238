// Copies of the files that an agent on another machine uploads. Chrome reads a chosen file only when the form is sent,
// which the person may do after the agent has gone, so a copy is kept for a day rather than for a call.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

export const MAX_STAGED_BYTES = 2 ** 30;
const KEPT_MS = 24 * 60 * 60_000;

const stagingFolder = (home: string): string => join(home, 'run', 'uploads');

/** An empty folder for a file of this size. Its name holds the size, so that files still on their way count too. */
export async function stagingPlace(home: string, bytes: number): Promise<string> {
  await mkdir(stagingFolder(home), { recursive: true, mode: 0o700 });
  await pruneStaged(home, bytes);
  return mkdtemp(join(stagingFolder(home), `${Date.now()}-${bytes}-`));
}

/** Removes the copies that are a day old, and the oldest of the others until `wantedBytes` more would fit. */
export async function pruneStaged(home: string, wantedBytes = 0): Promise<void> {
  const folder = stagingFolder(home);
  if (!existsSync(folder)) return;
  let total = wantedBytes;
  for (const name of (await readdir(folder)).sort().reverse()) {
    const [madeAt = 0, bytes = 0] = name.split('-', 2).map(Number);
    total += bytes || 0;
    if (total > MAX_STAGED_BYTES || Date.now() - madeAt > KEPT_MS)
      await rm(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
