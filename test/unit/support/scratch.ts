import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { eventsOf } from '../../../runtime/journal/format.ts';
import { JournalReader } from '../../../runtime/journal/reader.ts';
import { replay } from '../../../runtime/journal/replay.ts';

export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'reins-journal-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export const segmentsIn = (directory) =>
  readdirSync(directory)
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => join(directory, name));

export const entriesIn = (path) => new JournalReader(path).all();
export const eventsIn = (path) => [...entriesIn(path)].flatMap(({ record }) => (record ? eventsOf(record) : []));
export const replayed = (path) => replay(entriesIn(path));

export function editLines(file, edit) {
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  writeFileSync(file, `${edit(lines).join('\n')}\n`);
}
