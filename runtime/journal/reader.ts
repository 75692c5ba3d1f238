import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { follows } from './chain.ts';
import { type Entry, FORMAT, Header, isObject, JournalRecord, MAGIC, Trailer } from './format.ts';
import { Lines } from './lines.ts';
import { type Head, listSegments, readHead, segmentPath } from './segments.ts';

/** An exported page begins with this line, and holds an incident file's lines straight after it. */
export const HTML_OPENING = '<!doctype html><meta charset="utf-8"><script type="application/x-ndjson" id="journal">';

/** How often a follower looks for more. Unlike a watcher, this works on every file system and before there is a journal. */
export const FOLLOW_MS = 100;

export class NotAJournal extends Error {}

/**
 * Reads a journal's directory, one segment, or an incident file, and checks the chain as it goes.
 * What is wrong with the history comes as notices among the records, so that the rest can still be seen.
 */
export class JournalReader {
  /** The `seq` of the step due next, and the hash of the last line. */
  seq = 1;
  hash = '';
  /** A segment ended in the middle of a record. */
  torn = false;
  readonly #path: string;
  readonly #isDirectory: boolean;
  #lines: Lines | undefined;
  #segment = 0;
  #header: Header | undefined;
  #first: Header | undefined;
  /** The last line was unreadable, so the next one cannot be checked against it. */
  #adrift = false;
  #ended = false;
  #inHtml = false;

  /** `after` passes over a directory's segments up to that number. */
  constructor(path: string, { after = 0 } = {}) {
    this.#path = path;
    this.#segment = after;
    this.#isDirectory = !existsSync(path) || statSync(path).isDirectory();
    if (!this.#isDirectory) this.#lines = new Lines(path);
  }

  /** Everything that is there, and then what can be said of how it ends. */
  *all(): Generator<Entry> {
    // Read first, so that a broker which is still writing can only be ahead of it.
    const head = this.#isDirectory ? readHead(this.#path) : undefined;
    yield* this.more();
    yield* this.#leaveFile();
    if (head) yield* this.#checkHead(head);
    if (this.#header?.incident && !this.#ended)
      yield this.#damage('The incident file stops before its last line, so records are missing from its end.');
  }

  /** What has been written since the last call. */
  *more(): Generator<Entry> {
    const later = this.#isDirectory ? listSegments(this.#path).filter((number) => number > this.#segment) : [];
    yield* this.#readFile();
    if (!this.#header && !this.#isDirectory) throw this.#notAJournal();
    for (const number of later) {
      yield* this.#leaveFile();
      this.#segment = number;
      this.#lines = new Lines(segmentPath(this.#path, number));
      yield* this.#readFile();
    }
  }

  *#readFile(): Generator<Entry> {
    // Retention may have deleted it since it was listed.
    if (!this.#lines || !existsSync(this.#lines.path)) return;
    for (const line of this.#lines.read()) {
      if (this.#lines.number === 1 && line === HTML_OPENING) this.#inHtml = true;
      else if (this.#inHtml && line === '</script>') return;
      else yield* this.#readLine(line);
    }
  }

  *#leaveFile(): Generator<Entry> {
    const rest = this.#lines?.rest;
    // An incident file is written whole, so all that it can have lost is its last newline.
    if (rest && this.#header?.incident && !this.#inHtml) yield* this.#readLine(rest);
    else if (rest && !this.#inHtml) {
      this.torn = true;
      yield this.#note(`${this.#name} ends in a torn record, which was skipped. No input was sent for it.`);
    }
  }

  *#readLine(line: string): Generator<Entry> {
    const value = parseObject(line);
    const header = value?.kind === MAGIC ? Header.safeParse(value).data : undefined;
    if (!header && !this.#header && !this.#isDirectory) throw this.#notAJournal(value);
    const record = value && !header ? JournalRecord.safeParse(value).data : undefined;
    const trailer = value?.kind === 'end' ? Trailer.safeParse(value).data : undefined;
    const fromTheFuture = typeof value?.kind === 'string' && (this.#header?.format ?? 0) > FORMAT;
    if (!value || !(header || record || trailer || fromTheFuture)) {
      if (!this.#adrift) yield this.#damage(`${this.#place} is not a record: the file is corrupt or was altered.`);
      this.#adrift = true;
      return;
    }

    const sound = follows(header?.prev ?? this.hash, line);
    if (header) yield* this.#readHeader(header, sound);
    else if (!this.#adrift) yield* this.#checkOrder(record?.seq, sound);
    this.#adrift = false;
    this.hash = String(value.hash);
    if (record) {
      this.seq = record.seq + record.steps.length;
      yield { kind: 'record', record };
    } else if (trailer) {
      this.#ended = true;
      for (const message of trailer.damage) yield this.#damage(`In the journal that this came from: ${message}`);
    }
  }

  *#readHeader(header: Header, sound: boolean): Generator<Entry> {
    if (!sound) yield this.#damage(`${this.#place}, a header, was altered.`);
    else if (this.#header && !this.#adrift && header.prev !== this.hash)
      yield this.#damage(
        header.seq > this.seq
          ? `Steps ${this.seq} to ${header.seq - 1} are missing before ${this.#name}: a segment was cut or removed.`
          : `${this.#place} does not follow from the line before it: a segment was replaced, moved or removed.`,
      );
    this.seq = header.seq;
    if (header.format > FORMAT && header.format !== this.#header?.format)
      yield this.#note(`${this.#name} is in format ${header.format}, from Reins ${header.version}; some may not show.`);
    if (header.gap) yield this.#note(header.gap);
    this.#first ??= header;
    this.#header = header;
    yield { kind: 'header', header };
  }

  *#checkOrder(seq: number | undefined, sound: boolean): Generator<Entry> {
    // One conversation's records keep the numbers that they had among everyone's.
    const sparse = this.#header?.incident?.conversation !== undefined;
    if (this.#ended) yield this.#damage(`${this.#place} was added after the end of the incident file.`);
    else if (seq !== undefined && seq < this.seq)
      yield this.#damage(`${this.#place} (seq ${seq}) is out of order or repeated.`);
    else if (seq !== undefined && seq > this.seq && !sparse)
      yield this.#damage(`Steps ${this.seq} to ${seq - 1} are missing or out of order before ${this.#place}.`);
    else if (!sound)
      yield this.#damage(
        `${this.#place}${seq === undefined ? '' : ` (seq ${seq})`} does not match its hash: it was altered, or the line before it is missing.`,
      );
  }

  *#checkHead(head: Head): Generator<Entry> {
    if (head.segment > this.#segment) yield this.#damage(`The newest segment, number ${head.segment}, was removed.`);
    else if (head.seq > this.seq && !this.#lines?.rest)
      yield this.#damage(`Steps ${this.seq} to ${head.seq - 1} were cut from the end of ${this.#name}.`);
    const kept = this.#header?.segment?.oldest ?? 0;
    const found = listSegments(this.#path)[0] ?? 0;
    // Not damage: what is left replays alone, and deleting old history is the person's right.
    if (found > kept && kept > 0)
      yield this.#note(`Segments ${kept} to ${found - 1} were deleted, and not by retention.`, this.#first?.seq);
  }

  get #name(): string {
    return basename(this.#lines?.path ?? this.#path);
  }

  get #place(): string {
    return `${this.#name} line ${this.#lines?.number}`;
  }

  #note(message: string, seq = this.seq): Entry {
    return { kind: 'notice', notice: { damage: false, message, seq } };
  }

  #damage(message: string): Entry {
    return { kind: 'notice', notice: { damage: true, message, seq: this.seq } };
  }

  #notAJournal(first?: Record<string, unknown>): NotAJournal {
    if (first?.kind === MAGIC && Number(first.format) > FORMAT)
      return new NotAJournal(`${this.#path} is in journal format ${Number(first.format)}. Update Reins to read it.`);
    return new NotAJournal(
      `${this.#path} is not a Reins journal: it does not begin with a journal's header. ` +
        'Give a segment, or a file written by "reins journal export".',
    );
  }
}

function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
