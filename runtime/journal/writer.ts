import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import type { Step, SystemState } from '../../machines/step.ts';
import { VERSION } from '../protocol/version.ts';
import { seal } from './chain.ts';
import { checkpointOf } from './checkpoint.ts';
import { drawCharts } from './drawing.ts';
import { FORMAT, MAGIC } from './format.ts';
import { DAY_MS, expiredSegments } from './retention.ts';
import { listSegments, segmentPath, writeHead } from './segments.ts';

export interface Journal {
  /** Writes the steps of one event as one record, or throws. `before` is the state that they started from. */
  append(steps: Step[], options: { sync: boolean; before: SystemState }): void;
}

export interface WriterOptions {
  /** Start-up reads one segment, so this bounds it. */
  segmentBytes: number;
  now: () => number;
  warn: (message: string) => void;
}

/** Where the chain stands. */
export interface Position {
  segment: number;
  oldest: number;
  seq: number;
  hash: string;
  /** What the next header has to own up to. */
  gap?: string;
}

const HEAD_DELAY_MS = 1000;
const DELETED = "The journal's files were deleted or moved while the broker ran, so it starts again here.";

interface Segment {
  file: number;
  path: string;
  inode: bigint;
  bytes: number;
  openedAt: number;
  /** Whether the directory's entry for it is on disk. */
  listed: boolean;
}

export class JournalWriter implements Journal {
  readonly #directory: string;
  readonly #options: WriterOptions;
  readonly #charts = drawCharts();
  #position: Position;
  #segment: Segment | undefined;
  #synced: Position | undefined;
  #headTimer: NodeJS.Timeout | undefined;
  #lost = 0;
  #closed = false;

  constructor(directory: string, position: Position, state: SystemState, options: WriterOptions) {
    this.#directory = directory;
    this.#position = position;
    this.#options = options;
    this.#attempt('start a segment', () => this.#roll(state));
  }

  append(steps: Step[], { sync, before }: { sync: boolean; before: SystemState }): void {
    if (this.#closed) throw new Error('The journal is closed.');
    const at = this.#options.now();
    try {
      this.#leaveIfDeleted();
      let segment = this.#segment;
      if (!segment || segment.bytes >= this.#options.segmentBytes || at - segment.openedAt > DAY_MS)
        segment = this.#roll(before);
      const { line, hash } = seal(this.#position.hash, { seq: this.#position.seq, at, steps });
      writeFileSync(segment.file, line);
      if (sync) this.#sync(segment);
      segment.bytes += Buffer.byteLength(line);
      this.#position.seq += steps.length;
      this.#position.hash = hash;
      if (sync) this.#markHeadSoon();
    } catch (error) {
      this.#abandonSegment(error);
      throw error;
    }
  }

  close(): void {
    if (this.#segment) this.#markHead();
    this.#closeSegment();
    this.#closed = true;
  }

  /** A file that has been deleted or replaced still takes writes, which nobody could ever read. */
  #leaveIfDeleted(): void {
    const segment = this.#segment;
    if (!segment || statSync(segment.path, { bigint: true, throwIfNoEntry: false })?.ino === segment.inode) return;
    this.#options.warn(DELETED);
    this.#position.gap = DELETED;
    this.#closeSegment();
  }

  /** The caller may go on without the record, so the next one starts a segment, from a checkpoint that is true. */
  #abandonSegment(error: unknown): void {
    if (this.#lost++ === 0) this.#options.warn(`The journal cannot be written, so no input is sent: ${error}`);
    const segment = this.#segment;
    if (segment) this.#attempt('take back a record', () => ftruncateSync(segment.file, segment.bytes));
    this.#closeSegment();
  }

  #roll(state: SystemState): Segment {
    this.#closeSegment();
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    const at = this.#options.now();
    const { seq, hash: prev, segment: last } = this.#position;
    const number = Math.max(last, listSegments(this.#directory).at(-1) ?? 0) + 1;
    const expired = this.#attempt('apply retention', () => expiredSegments(this.#directory, at)) ?? [];
    const oldest = Math.max(this.#position.oldest, (expired.at(-1) ?? 0) + 1);
    const lost = this.#lost > 0 && `${this.#lost} record(s) were lost here, because the journal could not be written.`;
    const { line, hash } = seal(prev, {
      kind: MAGIC,
      format: FORMAT,
      version: VERSION,
      at,
      seq,
      prev,
      segment: { number, oldest },
      gap: [this.#position.gap, lost].filter(Boolean).join(' ') || undefined,
      checkpoint: checkpointOf(state),
      charts: this.#charts,
    });

    const path = segmentPath(this.#directory, number);
    const file = openSync(path, 'wx', 0o600);
    try {
      writeFileSync(file, line);
    } catch (error) {
      closeSync(file);
      rmSync(path);
      throw error;
    }
    const inode = fstatSync(file, { bigint: true }).ino;
    this.#segment = { file, path, inode, bytes: Buffer.byteLength(line), openedAt: at, listed: false };
    this.#position = { segment: number, oldest, seq, hash };
    this.#lost = 0;
    this.#markHead();
    for (const old of expired) this.#attempt('delete a segment', () => rmSync(segmentPath(this.#directory, old)));
    return this.#segment;
  }

  #sync(segment: Segment): void {
    fdatasyncSync(segment.file);
    // Windows cannot open a directory, and needs no such step.
    if (segment.listed || process.platform === 'win32') return;
    const directory = openSync(this.#directory, 'r');
    try {
      fsyncSync(directory);
    } finally {
      closeSync(directory);
    }
    segment.listed = true;
  }

  /** Later, so that no input waits for it, and only as far as what is synced, which a power cut cannot take back. */
  #markHeadSoon(): void {
    this.#synced = { ...this.#position };
    this.#headTimer ??= setTimeout(() => this.#markHead(this.#synced), HEAD_DELAY_MS).unref();
  }

  #markHead({ segment, seq, hash } = this.#position): void {
    clearTimeout(this.#headTimer);
    this.#headTimer = undefined;
    this.#attempt('write head.json', () => writeHead(this.#directory, { version: 1, segment, seq, hash }));
  }

  #closeSegment(): void {
    const segment = this.#segment;
    this.#segment = undefined;
    if (segment) this.#attempt('close a segment', () => closeSync(segment.file));
  }

  /** Housekeeping that fails must not cost a record. */
  #attempt<Result>(what: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.#options.warn(`The journal could not ${what}: ${error}`);
      return undefined;
    }
  }
}
