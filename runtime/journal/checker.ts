// Checks a journal's lines against their chain. It needs nothing from Node, so an exported page checks itself with it.
import { type Entry, FORMAT, Header, isObject, JournalRecord, MAGIC, Trailer } from './format.ts';

export const HASH_LENGTH = 32;
const SEAL_LENGTH = ',"hash":""}'.length + HASH_LENGTH;

interface Source {
  /** In hex. */
  sha256(text: string): string;
  /** The file that is being read, and the line in it, as a notice names them. */
  name(): string;
  place(): string;
}

/** Turns lines into entries. What is wrong comes as notices among the records, so that the rest can still be seen. */
export class ChainChecker {
  /** The `seq` of the step due next, and the hash of the last line. */
  seq = 1;
  hash = '';
  /** The latest one. */
  header: Header | undefined;
  readonly #source: Source;
  /** The last line was unreadable, so the next one cannot be checked against it. */
  #adrift = false;
  #ended = false;

  constructor(source: Source) {
    this.#source = source;
  }

  *read(line: string): Generator<Entry> {
    const value = parseObject(line);
    const header = value?.kind === MAGIC ? Header.safeParse(value).data : undefined;
    const record = value && !header ? JournalRecord.safeParse(value).data : undefined;
    const trailer = value?.kind === 'end' ? Trailer.safeParse(value).data : undefined;
    const fromTheFuture = typeof value?.kind === 'string' && (this.header?.format ?? 0) > FORMAT;
    if (!value || !(header || record || trailer || fromTheFuture)) {
      if (!this.#adrift)
        yield this.damage(`${this.#source.place()} is not a record: the file is corrupt or was altered.`);
      this.#adrift = true;
      return;
    }

    const sound = this.#follows(header?.prev ?? this.hash, line);
    if (header) yield* this.#readHeader(header, sound);
    else if (!this.#adrift) yield* this.#checkOrder(record?.seq, sound);
    this.#adrift = false;
    this.hash = String(value.hash);
    if (record) {
      this.seq = record.seq + record.steps.length;
      yield { kind: 'record', record };
    } else if (trailer) {
      this.#ended = true;
      for (const message of trailer.damage) yield this.damage(`In the journal that this came from: ${message}`);
    }
  }

  /** What can be said once there are no more lines. */
  *finish(): Generator<Entry> {
    if (this.header?.incident && !this.#ended)
      yield this.damage('The incident file stops before its last line, so records are missing from its end.');
  }

  note(message: string, seq = this.seq): Entry {
    return { kind: 'notice', notice: { damage: false, message, seq } };
  }

  damage(message: string): Entry {
    return { kind: 'notice', notice: { damage: true, message, seq: this.seq } };
  }

  #follows(prev: string, line: string): boolean {
    const digest = this.#source.sha256(prev + line.slice(0, -SEAL_LENGTH)).slice(0, HASH_LENGTH);
    return line.endsWith(`,"hash":"${digest}"}`);
  }

  *#readHeader(header: Header, sound: boolean): Generator<Entry> {
    if (!sound) yield this.damage(`${this.#source.place()}, a header, was altered.`);
    else if (!this.header && header.incident && header.prev !== '')
      yield this.damage('The incident file does not begin with its first line, so records are missing from its start.');
    else if (this.header && !this.#adrift && header.prev !== this.hash)
      yield this.damage(
        header.seq > this.seq
          ? `Steps ${this.seq} to ${header.seq - 1} are missing before ${this.#source.name()}: a segment was cut or removed.`
          : `${this.#source.place()} does not follow from the line before it: a segment was replaced, moved or removed.`,
      );
    this.seq = header.seq;
    if (header.format > FORMAT && header.format !== this.header?.format)
      yield this.note(
        `${this.#source.name()} is in format ${header.format}, from Reins ${header.version}; some may not show.`,
      );
    if (header.gap) yield this.note(header.gap);
    this.header = header;
    yield { kind: 'header', header };
  }

  *#checkOrder(seq: number | undefined, sound: boolean): Generator<Entry> {
    // One conversation's records keep the numbers that they had among everyone's.
    const sparse = this.header?.incident?.conversation !== undefined;
    if (this.#ended) yield this.damage(`${this.#source.place()} was added after the end of the incident file.`);
    else if (seq !== undefined && seq < this.seq)
      yield this.damage(`${this.#source.place()} (seq ${seq}) is out of order or repeated.`);
    else if (seq !== undefined && seq > this.seq && !sparse)
      yield this.damage(`Steps ${this.seq} to ${seq - 1} are missing or out of order before ${this.#source.place()}.`);
    else if (!sound)
      yield this.damage(
        `${this.#source.place()}${seq === undefined ? '' : ` (seq ${seq})`} does not match its hash: it was altered, or the line before it is missing.`,
      );
  }
}

export function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
