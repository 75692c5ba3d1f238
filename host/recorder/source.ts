import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { reinsHome } from '../../runtime/client/home.ts';
import { viaCommand } from '../../runtime/client/via.ts';
import type { Entry } from '../../runtime/journal/format.ts';
import { NotAJournal } from '../../runtime/journal/reader.ts';
import { listSegments } from '../../runtime/journal/segments.ts';
import { printable } from './text.ts';

export const journalDirectory = (): string => join(reinsHome(), 'journal');

/** The path to read: what was named, or else the journal in `$REINS_HOME`, which need not exist yet. */
export function sourcePath(file: string | undefined): string {
  if (file === undefined && viaCommand())
    throw new NotAJournal(
      "REINS_VIA is set, so the journal is on the browser's machine. Run this there, or name a file.",
    );
  if (file === undefined) return journalDirectory();
  if (!existsSync(file)) throw new NotAJournal(`${file} does not exist. Give a file from "reins journal export".`);
  const stats = statSync(file);
  if (stats.isDirectory() ? listSegments(file).length === 0 : !stats.isFile())
    throw new NotAJournal(`${file} is not a Reins journal: it is neither a file nor a directory of segments.`);
  return file;
}

/** Passes the entries on, and tells the person of each notice among them. */
export function* warning(entries: Iterable<Entry>): Generator<Entry> {
  for (const entry of entries) {
    if (entry.kind === 'notice') console.error(`reins: ${printable(entry.notice.message)}`);
    yield entry;
  }
}
