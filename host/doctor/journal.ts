import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { JournalReader } from '../../runtime/journal/reader.ts';
import { listSegments } from '../../runtime/journal/segments.ts';
import { forShell } from '../install/client-lines.ts';
import { brokerListens } from '../with-broker.ts';
import { broken, type Finding, fine, note } from './finding.ts';

const NAME = 'journal';

/** Whether steps are being recorded, and whether the latest segment tells of any that are lost. */
export async function checkJournal(home: string): Promise<Finding> {
  const directory = join(home, 'journal');
  if (existsSync(directory) && !isWritableFolder(directory)) {
    const fix = `Move it away, or run \`chmod 700 ${forShell(directory)}\`.`;
    return broken(NAME, `${directory} is no folder that Reins can write in, so no input is sent.`, fix);
  }
  const segments = listSegments(directory);
  if (segments.length === 0) {
    if (!(await brokerListens(home))) return fine(NAME, 'Nothing is recorded yet.');
    const detail = `${directory} was deleted or emptied while the broker ran, so the earlier steps are lost.`;
    return broken(NAME, detail, 'Restore it from a backup if you need them. The next tool call starts a new journal.');
  }
  try {
    const entries = [...new JournalReader(directory, { after: segments.at(-2) }).all()];
    const notices = entries.flatMap((entry) => (entry.kind === 'notice' ? entry.notice.message : []));
    if (notices.length === 0) return fine(NAME, directory);
    return note(NAME, notices.slice(0, 3).join(' '), '`reins replay` checks all that is left.');
  } catch (error) {
    return broken(NAME, `It cannot be read: ${(error as Error).message}`, `Check the permissions in ${directory}.`);
  }
}

function isWritableFolder(directory: string): boolean {
  try {
    accessSync(directory, constants.W_OK);
    return statSync(directory).isDirectory();
  } catch {
    return false;
  }
}
