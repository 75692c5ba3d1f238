// The record of which rows a routine has sent. A row is known by its values, so a sheet may be sorted, added to or renamed.
import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, fsyncSync, openSync, readFileSync, truncateSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { foldName } from '../../runtime/policy/routines/template.ts';

const Header = z.object({ version: z.literal(1), inputs: z.array(z.string()) });

const Entry = z.object({
  key: z.string(),
  /** `sending` is written before the row may leave. One that nothing follows was cut short. */
  state: z.enum(['sending', 'verified', 'uncertain', 'unsent']),
  cause: z.string().optional(),
  values: z.record(z.string(), z.string()).optional(),
});
export type Entry = z.infer<typeof Entry>;

/** Saving a sheet again may change these, and a results sheet has the apostrophe. */
const comparable = (value: string): string =>
  value
    .replace(/^'(?=\s*[=+\-@])/, '')
    .normalize('NFC')
    .trim();

/** A key for each row. Rows that are alike are counted, so the second is not taken for the first. */
export function keysOf(rows: Array<ReadonlyMap<string, string>>, inputs: string[]): string[] {
  const names = inputs.toSorted((one, other) => (foldName(one) < foldName(other) ? -1 : 1));
  const seen = new Map<string, number>();
  return rows.map((values) => {
    const text = JSON.stringify(names.map((name) => comparable(values.get(name) ?? '')));
    const digest = createHash('sha256').update(text).digest('base64url').slice(0, 27);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return `${digest}#${seen.get(digest)}`;
  });
}

function parseLine<Schema extends z.ZodType>(schema: Schema, line: string, where: string): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(line));
  } catch (cause) {
    const next = 'To start over, take the rows that were sent out of the sheet, and delete that file.';
    throw new Error(`${where} is damaged or from a later Reins, so it is not known which rows were sent. ${next}`, {
      cause,
    });
  }
}

export class Ledger {
  readonly #file: number;
  readonly #entries = new Map<string, Entry>();

  /** Only one process may have it open. `startsOver` accepts that the routine's inputs have changed. */
  constructor(path: string, inputs: string[], startsOver: boolean) {
    const header = { version: 1, inputs: inputs.map(foldName).sort() };
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    // A line with no end was cut off by a crash, before the row that it speaks of could leave.
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    const [first, ...lines] = whole.toString().split('\n').slice(0, -1);
    const fits = first !== undefined && parseLine(Header, first, path).inputs.join() === header.inputs.join();
    for (const [index, line] of lines.entries()) this.#apply(parseLine(Entry, line, `Line ${index + 2} of ${path}`));
    if (!fits && this.#entries.size > 0 && !startsOver)
      throw new Error(
        "The routine's inputs have changed since it last sent rows, so those rows cannot be recognised. " +
          'Take them out of the sheet, and run it with --again.',
      );
    if (fits) truncateSync(path, whole.length);
    else {
      this.#entries.clear();
      writeFileAtomic.sync(path, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    }
    this.#file = openSync(path, 'a');
  }

  /** Nothing, for a row that was never sent. */
  get(key: string): Entry | undefined {
    return this.#entries.get(key);
  }

  note(entries: Entry[]): void {
    appendFileSync(this.#file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    // Losing any other line can only make a row seem uncertain.
    if (entries.some(({ state }) => state === 'sending')) fsyncSync(this.#file);
    for (const entry of entries) this.#apply(entry);
  }

  close(): void {
    closeSync(this.#file);
  }

  #apply(entry: Entry): void {
    if (entry.state === 'unsent') this.#entries.delete(entry.key);
    else this.#entries.set(entry.key, entry);
  }
}
