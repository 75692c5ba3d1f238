// The record of which rows a routine has sent.
import { appendFileSync, closeSync, existsSync, fsyncSync, openSync, readFileSync, truncateSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { foldName } from '../../runtime/policy/routines/template.ts';

const Header = z.object({ version: z.literal(1), inputs: z.array(z.string()) });

const Entry = z.object({
  key: z.string(),
  looseKey: z.string().optional(),
  /** `sending` is written before the row may leave. One that nothing follows was cut short. */
  state: z.enum(['sending', 'verified', 'uncertain', 'unsent']),
  cause: z.string().optional(),
  values: z.record(z.string(), z.string()).optional(),
});
export type Entry = z.infer<typeof Entry>;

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

  /** Of every row that may have been sent. */
  looseKeys(): Set<string | undefined> {
    return new Set([...this.#entries.values()].map(({ looseKey }) => looseKey));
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
