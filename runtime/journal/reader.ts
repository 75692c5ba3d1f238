import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { sha256 } from './chain.ts';
import { ChainChecker, parseObject } from './checker.ts';
import { type Entry, FORMAT, Header, MAGIC } from './format.ts';
import { Lines } from './lines.ts';
import { type Head, listSegments, readHead, segmentPath } from './segments.ts';

/** An exported page's first line ends with this, and an incident file's lines come straight after it. */
export const JOURNAL_TAG = '<script type="application/x-ndjson" id="journal">';

/** How often a follower looks for more. Unlike a watcher, this works on every file system and before there is a journal. */
export const FOLLOW_MS = 100;

export class NotAJournal extends Error {}

/**
 * Reads a journal's directory, one segment, or an incident file, and checks the chain as it goes.
 * What is wrong with the history comes as notices among the records, so that the rest can still be seen.
 */
export class JournalReader {
  /** A segment ended in the middle of a record. */
  torn = false;
  readonly #checker = new ChainChecker({
    sha256,
    name: () => this.#name,
    place: () => `${this.#name} line ${this.#lines?.number}`,
  });
  readonly #path: string;
  readonly #isDirectory: boolean;
  #lines: Lines | undefined;
  #segment = 0;
  #first: Header | undefined;
  #inHtml = false;

  /** `after` passes over a directory's segments up to that number. */
  constructor(path: string, { after = 0 } = {}) {
    this.#path = path;
    this.#segment = after;
    this.#isDirectory = !existsSync(path) || statSync(path).isDirectory();
    if (!this.#isDirectory) this.#lines = new Lines(path);
  }

  /** The `seq` of the step due next. */
  get seq(): number {
    return this.#checker.seq;
  }

  /** The hash of the last line. */
  get hash(): string {
    return this.#checker.hash;
  }

  /** Everything that is there, and then what can be said of how it ends. */
  *all(): Generator<Entry> {
    // Read first, so that a broker which is still writing can only be ahead of it.
    const head = this.#isDirectory ? readHead(this.#path) : undefined;
    yield* this.more();
    yield* this.#leaveFile();
    if (head) yield* this.#checkHead(head);
    yield* this.#checker.finish();
  }

  /** What has been written since the last call. */
  *more(): Generator<Entry> {
    const later = this.#isDirectory ? listSegments(this.#path).filter((number) => number > this.#segment) : [];
    yield* this.#readFile();
    if (!this.#checker.header && !this.#isDirectory) throw this.#notAJournal();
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
      if (this.#lines.number === 1 && line.endsWith(JOURNAL_TAG)) this.#inHtml = true;
      else if (this.#inHtml && line === '</script>') return;
      else yield* this.#readLine(line);
    }
  }

  *#leaveFile(): Generator<Entry> {
    const rest = this.#lines?.rest;
    // An incident file is written whole, so all that it can have lost is its last newline.
    if (rest && this.#checker.header?.incident && !this.#inHtml) yield* this.#readLine(rest);
    else if (rest && !this.#inHtml) {
      this.torn = true;
      yield this.#checker.note(`${this.#name} ends in a torn record, which was skipped. No input was sent for it.`);
    }
  }

  *#readLine(line: string): Generator<Entry> {
    if (!this.#checker.header && !this.#isDirectory) {
      const first = parseObject(line);
      if (!Header.safeParse(first).success) throw this.#notAJournal(first);
    }
    yield* this.#checker.read(line);
    this.#first ??= this.#checker.header;
  }

  *#checkHead(head: Head): Generator<Entry> {
    if (head.segment > this.#segment)
      yield this.#checker.damage(`The newest segment, number ${head.segment}, was removed.`);
    else if (head.seq > this.seq && !this.#lines?.rest)
      yield this.#checker.damage(`Steps ${this.seq} to ${head.seq - 1} were cut from the end of ${this.#name}.`);
    const kept = this.#checker.header?.segment?.oldest ?? 0;
    const found = listSegments(this.#path)[0] ?? 0;
    // Not damage: what is left replays alone, and deleting old history is the person's right.
    if (found > kept && kept > 0)
      yield this.#checker.note(
        `Segments ${kept} to ${found - 1} were deleted, and not by retention.`,
        this.#first?.seq,
      );
  }

  get #name(): string {
    return basename(this.#lines?.path ?? this.#path);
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
