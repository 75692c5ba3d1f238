// `reins run --each`: checks the whole sheet, sends its rows, and says how each went.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { expandTilde, reinsHome } from '../../runtime/client/home.ts';
import { quote } from '../../runtime/common/quote.ts';
import { RoutineStore } from '../../runtime/policy/routines/store.ts';
import { type Routine, RunReport } from '../../runtime/protocol/routine.ts';
import { checkValues } from '../../runtime/tools/routine/bind.ts';
import { type KeyedRow, type Sender, SheetRun } from './each-row.ts';
import { Ledger } from './ledger.ts';
import { progressLine, summaryLines } from './progress.ts';
import { resultsPathFor, resultsText } from './results.ts';
import { keysOf, type RowKeys } from './row-keys.ts';
import type { Runner } from './runner.ts';
import { readSheet, type Sheet } from './sheet.ts';

export interface SheetOptions {
  each: string;
  again?: boolean;
  row?: string[];
  results?: string;
  json?: boolean;
}

interface Job {
  runner: Runner;
  name: string;
  routine: Routine;
  /** The values from `--set`. */
  given: ReadonlyMap<string, string>;
  /** Where the paths of uploads start. */
  folder: string;
}

const LISTED_FAULTS = 10;
const SAVE_RESULTS_MS = 2000;
/** A killed run's lock is free after this long, and a new run waits a little longer for it. */
const LOCK = { realpath: false, stale: 5000, update: 1000, retries: { retries: 28, factor: 1, minTimeout: 250 } };

const keyedInputs = ({ inputs }: Routine): string[] => Object.keys(inputs).filter((name) => !inputs[name]?.hidden);

function faultOf({ inputs }: KeyedRow, { routine, folder }: Job): string | undefined {
  try {
    const files = checkValues(routine, inputs).flatMap((step) => (step.action === 'upload' && step.value) || []);
    const missing = files.find((file) => !existsSync(resolve(folder, file)));
    return missing && `There is no file at ${quote(missing, 300)}.`;
  } catch (error) {
    return (error as Error).message.replace(' No input was sent.', '');
  }
}

function rowsOf(sheet: Sheet, job: Job): KeyedRow[] {
  const values = sheet.rows.map(
    ({ cells }) =>
      new Map([...job.given, ...[...sheet.columns].map(([input, at]) => [input, cells[at] ?? ''] as const)]),
  );
  const keys = keysOf(values, keyedInputs(job.routine));
  return sheet.rows.map(({ number }, index) => ({
    number,
    ...(keys[index] as RowKeys),
    inputs: values[index] ?? new Map(),
  }));
}

function chosenOf(all: KeyedRow[], only: string[] | undefined): KeyedRow[] {
  const wanted = only?.flatMap((list) => list.split(',')).map((number) => number.trim());
  const unknown = wanted?.find((number) => !all.some((row) => String(row.number) === number));
  if (unknown !== undefined)
    throw new Error(`--row ${quote(unknown)}: the sheet has no such row. Its header is a row too.`);
  return wanted ? all.filter(({ number }) => wanted.includes(String(number))) : all;
}

function checkRows(rows: KeyedRow[], job: Job, path: string): void {
  const faults = rows.flatMap((row) => {
    const fault = faultOf(row, job);
    return fault ? `Row ${row.number}: ${fault}` : [];
  });
  if (faults.length === 0) return;
  const more = faults.length > LISTED_FAULTS ? [`And ${faults.length - LISTED_FAULTS} more rows.`] : [];
  throw new Error(
    [`${path} cannot be used, and no row was sent.`, ...faults.slice(0, LISTED_FAULTS), ...more].join('\n'),
  );
}

/** The first Ctrl-C lets a row that is on its way finish, so that it does not become uncertain. */
function senderFor({ runner }: Job, rows: KeyedRow[], onRow: Sender['onRow']): Sender {
  const stopping = new AbortController();
  const cancelling = new AbortController();
  const places = new Map(rows.map((row, index) => [row, index + 1]));
  let isSending = false;
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => {
      if (isSending && !stopping.signal.aborted)
        console.error('Stopping after this row. Press Ctrl-C again to stop now.');
      else cancelling.abort();
      stopping.abort();
    });
  return {
    stopping: stopping.signal,
    onRow,
    async send(row, noteSending) {
      const onSending = (): void => {
        noteSending();
        isSending = true;
      };
      const sheet = { row: places.get(row) ?? 0, rows: rows.length, onSending };
      const { data, text, steps } = await runner.run(row.inputs, { signal: cancelling.signal, sheet });
      isSending = false;
      if (data) return RunReport.parse(data);
      return {
        values: {},
        cause: text.replace(/^(?:refused \w+|uncertain) /, ''),
        code: steps[0]?.code ?? 'UNAVAILABLE',
      };
    },
  };
}

async function withLedger<Result>(job: Job, again: boolean, use: (ledger: Ledger) => Promise<Result>): Promise<Result> {
  const path = new RoutineStore(reinsHome()).statePath(job.name, 'rows.jsonl');
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const release = await lockfile.lock(path, LOCK).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ELOCKED') throw cause;
    throw new Error(`Another \`reins run\` is sending rows with ${quote(job.name)}. Wait for it to end.`, { cause });
  });
  let ledger: Ledger | undefined;
  try {
    ledger = new Ledger(path, keyedInputs(job.routine), again);
    return await use(ledger);
  } finally {
    ledger?.close();
    await release();
  }
}

/** Gives whether every row is verified. */
export async function runSheet(job: Job, { each, again = false, row, results, json }: SheetOptions): Promise<boolean> {
  const path = resolve(expandTilde(each));
  const sheet = readSheet(path, { inputs: Object.keys(job.routine.inputs), given: [...job.given.keys()] });
  const all = rowsOf(sheet, job);
  const rows = chosenOf(all, row);
  checkRows(rows, job, path);
  const resultsPath = resolve(expandTilde(results ?? resultsPathFor(path)));
  if (existsSync(resultsPath) && realpathSync(resultsPath) === realpathSync(path))
    throw new Error('--results names the sheet itself. Name another file.');

  return withLedger(job, again, async (ledger) => {
    const cannotWrite = (error: unknown): string =>
      `The results cannot be written to ${resultsPath} (${(error as NodeJS.ErrnoException).code}). Close it, or use --results.`;
    // The results keep the rows that --row leaves out.
    const before = new SheetRun(all, ledger, false).results;
    const write = (latest: SheetRun['results']): string | undefined => {
      try {
        writeFileAtomic.sync(resultsPath, resultsText(sheet, [...before, ...latest], job.routine), { fsync: false });
        return undefined;
      } catch (error) {
        return cannotWrite(error);
      }
    };
    const unwritable = write([]);
    if (unwritable) throw new Error(`${unwritable} No row was sent.`);

    const run = new SheetRun(rows, ledger, again);
    const startedAt = performance.now();
    let savedAt = startedAt;
    let sent = 0;
    const onRow: Sender['onRow'] = (result, left) => {
      console.error(progressLine(result, { sent: ++sent, left, elapsedMs: performance.now() - startedAt }));
      if (performance.now() - savedAt < Math.max(SAVE_RESULTS_MS, rows.length)) return;
      // A spreadsheet may have it open just now. The last write reports that.
      write(run.results);
      savedAt = performance.now();
    };
    const stopped = await run.run(senderFor(job, rows, onRow));
    const unwritten = write(run.results);
    if (unwritten) console.error(unwritten);
    const summary = { routine: job.name, stopped, results: unwritten ? undefined : resultsPath, rows: run.results };
    console.log(json ? JSON.stringify(summary) : summaryLines(summary).join('\n'));
    return run.results.every(({ outcome }) => outcome === 'verified');
  });
}
