import { createReadStream } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { knownIn, knownSecrets } from '../../common/known-secrets.ts';
import { reportedToCaller } from '../../common/log.ts';

/** More than the longest password takes, however it is escaped. */
const OVERLAP = 16_384;

/** One-time codes do not count: among a snapshot's millions of numbers, every code turns up. */
async function holdsPassword(path: string): Promise<boolean> {
  const file = createReadStream(path, { highWaterMark: 2 ** 20 });
  // A failure also ends the loop below, with its error.
  const contents = path.endsWith('.gz') ? pipeline(file, createGunzip(), reportedToCaller) : file;
  let tail = '';
  for await (const chunk of contents.setEncoding('utf8')) {
    const text = tail + chunk;
    if (knownIn(text).some(({ isCode }) => !isCode)) return true;
    tail = text.slice(-OVERLAP);
  }
  return false;
}

/** A heap or a trace may keep a password from an earlier page. Deletes the new files that do, and says so. */
export async function deleteFilesWithSecrets(folder: string, since: number): Promise<string[]> {
  if (knownSecrets().length === 0) return [];
  const notes: string[] = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    const file = await stat(path);
    if (!file.isFile() || file.mtimeMs < since || !(await holdsPassword(path))) continue;
    await rm(path);
    notes.push(
      `note: ${basename(path)} held a named secret, so it was deleted. Load the page in a new tab and try again.`,
    );
  }
  return notes;
}
