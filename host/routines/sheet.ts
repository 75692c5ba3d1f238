// Reads a sheet as spreadsheets save it. Where it could mean two things, it is refused.
import { readFileSync, statSync } from 'node:fs';
import { CsvError, parse } from 'csv-parse/sync';
import { quote } from '../../runtime/common/quote.ts';
import { foldName } from '../../runtime/policy/routines/template.ts';

const MAX_BYTES = 20_000_000;
const MAX_ROWS = 100_000;
const DELIMITERS: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs' };
const SAVE_AS = 'Save it as "CSV UTF-8".';

export interface Row {
  /** As the spreadsheet shows it: the header and empty rows count. */
  number: number;
  cells: string[];
}

export interface Sheet {
  delimiter: string;
  headers: string[];
  /** Each input that has a column, with that column's index. */
  columns: Map<string, number>;
  rows: Row[];
}

export interface Wanted {
  /** The routine's inputs. */
  inputs: string[];
  /** Those of them that have a value already. */
  given: string[];
}

const isBlank = (cells: string[]): boolean => cells.every((cell) => cell.trim() === '');
const listed = (names: string[]): string => names.map((name) => quote(name, 40)).join(', ');

function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 4).toString('hex');
  if (mark === '504b0304' || mark === 'd0cf11e0') throw new Error(`It is a workbook, not CSV. ${SAVE_AS}`);
  const encoding = mark.startsWith('fffe') ? 'utf-16le' : mark.startsWith('feff') ? 'utf-16be' : 'utf-8';
  const unknown = `It is not in UTF-8, and any guess at its encoding could change its letters. ${SAVE_AS}`;
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(unknown, { cause });
  }
  if (text.includes('\0')) throw new Error(unknown);
  return text.replace(/\r\n?/g, '\n');
}

function recordsIn(text: string, delimiter: string, to: number): string[][] {
  // A quote inside a cell, as in 5" nail, is left as it is by some programs.
  return parse(text, { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, to });
}

/** The one under which the header names the most inputs, and then has the most cells. */
function delimiterOf(text: string, { inputs }: Wanted, usual: string): string {
  const header = text.replace(/^[\s,;"]*\n/, '');
  const scoreOf = (delimiter: string): number => {
    try {
      const [cells = []] = recordsIn(header, delimiter, 1);
      const named = inputs.filter((input) => cells.some((cell) => foldName(cell) === foldName(input)));
      return named.length * 10_000 + cells.length;
    } catch (error) {
      if (error instanceof CsvError) return 0;
      throw error;
    }
  };
  const scores = new Map(Object.keys(DELIMITERS).map((delimiter) => [delimiter, scoreOf(delimiter)]));
  const top = Math.max(...scores.values());
  const [best = usual, other] = [...scores.keys()].filter((delimiter) => scores.get(delimiter) === top);
  if (other === undefined) return best;
  if (top % 10_000 <= 1) return usual;
  throw new Error(
    `Its header could be parted by ${DELIMITERS[best]} or by ${DELIMITERS[other]}. Use one of them only.`,
  );
}

function columnsOf(headers: string[], { inputs, given }: Wanted): Map<string, number> {
  const columns = new Map<string, number>();
  for (const input of inputs) {
    const [at, again] = headers.flatMap((header, index) => (foldName(header) === foldName(input) ? index : []));
    if (at === undefined) continue;
    if (again !== undefined)
      throw new Error(`Columns ${at + 1} and ${again + 1} are both headed ${quote(input)}. Rename or remove one.`);
    if (given.includes(input)) throw new Error(`${quote(input)} has both a column and a --set. Leave one out.`);
    columns.set(input, at);
  }
  const missing = inputs.filter((input) => !columns.has(input) && !given.includes(input));
  if (missing.length > 0)
    throw new Error(
      `No column is headed ${listed(missing)}; it has ${listed(headers.slice(0, 20))}. Add one, or use --set.`,
    );
  if (columns.size === 0) throw new Error('None of its headers names an input, so every row would do the same.');
  return columns;
}

function checkShape({ number, cells }: Row, { headers, columns, delimiter }: Omit<Sheet, 'rows'>): void {
  if (!isBlank(cells.slice(headers.length)))
    throw new Error(
      `Row ${number} has ${cells.length} cells, and the header has ${headers.length}. Put quotes around a cell that holds ${DELIMITERS[delimiter] ?? quote(delimiter)}.`,
    );
  const lacking = [...columns].find(([, at]) => at >= cells.length);
  if (lacking)
    throw new Error(`Row ${number} ends before the column ${quote(lacking[0])}. Add its cell, even if that is empty.`);
}

export function parseSheet(bytes: Buffer, wanted: Wanted, usualDelimiter = ','): Sheet {
  const whole = decode(bytes);
  // Excel reads this line, and shows no row for it.
  const [declaration = '', declared] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const text = whole.slice(declaration.length);
  const delimiter = declared ?? delimiterOf(text, wanted, usualDelimiter);
  let records: string[][];
  try {
    records = recordsIn(text, delimiter, MAX_ROWS + 2);
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    throw new Error(
      `A quote opens in row ${Number(error.records) + 1} and never closes. Close it, or write it as "" inside quotes.`,
    );
  }
  if (records.length > MAX_ROWS + 1) throw new Error(`It has over ${MAX_ROWS} rows. Split it.`);
  const [header, ...rows] = records
    .map((cells, index) => ({ number: index + 1, cells }))
    .filter(({ cells }) => !isBlank(cells));
  if (!header) throw new Error(`It is empty. Its first row should name the inputs: ${listed(wanted.inputs)}.`);
  const shape = { delimiter, headers: header.cells, columns: columnsOf(header.cells, wanted) };
  for (const row of rows) checkShape(row, shape);
  return { ...shape, rows };
}

export function readSheet(path: string, wanted: Wanted): Sheet {
  try {
    const file = statSync(path, { throwIfNoEntry: false });
    if (!file?.isFile()) throw new Error('There is no such file. Check the path.');
    if (file.size > MAX_BYTES) throw new Error(`It is over ${MAX_BYTES / 1e6} MB. Split it.`);
    return parseSheet(readFileSync(path), wanted, /\.(?:tsv|tab|txt)$/i.test(path) ? '\t' : ',');
  } catch (error) {
    throw new Error(`${path} cannot be used, and no row was sent. ${(error as Error).message}`, { cause: error });
  }
}
