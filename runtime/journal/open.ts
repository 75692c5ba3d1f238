import { mkdirSync } from 'node:fs';
import { emptyState, type SystemState } from '../../machines/step.ts';
import { Actors } from './actors.ts';
import { restore } from './checkpoint.ts';
import type { Checkpoint, Header } from './format.ts';
import { JournalReader } from './reader.ts';
import { listSegments, readHead } from './segments.ts';
import { type Journal, JournalWriter, type Position, type WriterOptions } from './writer.ts';

const DEFAULTS: WriterOptions = {
  segmentBytes: 4 * 2 ** 20,
  now: Date.now,
  warn: (message) => console.error(`reins: ${message}`),
};

export interface Recovery {
  /** The actors that go on. After damage there are none. */
  recovered: SystemState;
  /** The actors as the records that could be read left them. */
  lastKnown: Checkpoint;
  /** `torn`: the last record was cut short. `damaged`: the records cannot be trusted. */
  condition: 'whole' | 'torn' | 'damaged';
}

/** Starts a new segment, and gives back the actors that were live when the last one stopped. One writer at a time. */
export function openJournal(
  directory: string,
  overrides: Partial<WriterOptions> = {},
): Recovery & { journal: Journal & { close(): void } } {
  const options = { ...DEFAULTS, ...overrides };
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const { position, ...recovery } = recover(directory, listSegments(directory), options.warn);
  if (position.gap) options.warn(position.gap);
  return { journal: new JournalWriter(directory, position, recovery.recovered, options), ...recovery };
}

/** Reads outcomes and runs no chart, so it makes no difference which version wrote them. */
function recover(
  directory: string,
  segments: number[],
  warn: WriterOptions['warn'],
): Recovery & { position: Position } {
  const reader = new JournalReader(directory, { after: segments.at(-2) });
  const actors = new Actors();
  const notes: string[] = [];
  let header: Header | undefined;
  let damage: string | undefined;
  let seq = 1;
  try {
    for (const entry of reader.all()) {
      if (entry.kind === 'header') {
        header = entry.header;
        actors.reset(header.checkpoint);
      } else if (entry.kind === 'record') for (const step of entry.record.steps) actors.apply(step);
      else if (entry.notice.damage) damage ??= entry.notice.message;
      else notes.push(entry.notice.message);
      seq = Math.max(seq, reader.seq);
    }
  } catch (error) {
    damage ??= `${error}.`;
  }
  // A crash while a segment was being started leaves it without a header.
  if (!header && !damage && segments.length > 1) return recover(directory, segments.slice(0, -1), warn);
  for (const note of notes) if (note !== header?.gap) warn(note);

  const head = readHead(directory);
  const position: Position = {
    segment: head?.segment ?? 0,
    oldest: header?.segment?.oldest ?? segments[0] ?? 1,
    seq,
    hash: reader.hash,
  };
  if (damage) {
    // Going on from the head keeps a cut in the chain, where replay will find it.
    if (head && head.seq >= seq) {
      position.seq = head.seq;
      position.hash = head.hash;
    }
    position.gap = `The journal was damaged, so the broker started with no actors and kept the files. ${damage}`;
    return { position, recovered: emptyState, lastKnown: actors.checkpoint(), condition: 'damaged' };
  }
  const { state, dropped } = restore(actors.checkpoint());
  if (dropped.length > 0)
    position.gap = `Closed on start, because Reins ${header?.version} left them in states unknown here: ${dropped.join(', ')}.`;
  return { position, recovered: state, lastKnown: actors.checkpoint(), condition: reader.torn ? 'torn' : 'whole' };
}
