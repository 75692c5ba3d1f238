// The results sheet: the sheet's own columns, then how each row went.
import { stringify } from 'csv-stringify/sync';
import { foldName } from '../../runtime/policy/routines/template.ts';
import type { Routine } from '../../runtime/protocol/routine.ts';
import type { RowResult } from './each-row.ts';
import type { Sheet } from './sheet.ts';

/** A spreadsheet may trim a cell first, and may take the full-width signs too. */
const FORMULA = /^(?:[\t\r]|[\s\p{Cf}]*[=+\-@＝＋－＠])/u;

const asText = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

export const resultsPathFor = (sheet: string): string =>
  sheet.replace(/(?:\.(csv|tsv|tab|txt))?$/i, (_, kind = 'csv') => `.results.${kind}`);

export function resultsText(sheet: Sheet, results: RowResult[], { inputs, steps }: Routine): string {
  const hidden = new Set([...sheet.columns].flatMap(([input, at]) => (inputs[input]?.hidden ? at : [])));
  const shown = sheet.headers.flatMap((_, at) => (hidden.has(at) ? [] : at));
  const outputs = steps.flatMap((step) => (step.action === 'read' ? step.name : []));
  const isTaken = (name: string): boolean => sheet.headers.some((header) => foldName(header) === foldName(name));
  const added = ['outcome', ...outputs, 'detail'].map((name) => (isTaken(name) ? `${name} (run)` : name));
  const byRow = new Map(results.map((result) => [result.row, result]));
  const records = sheet.rows.flatMap(({ number, cells }) => {
    const result = byRow.get(number);
    if (!result) return [];
    const detail = result.outcome === 'pending' ? 'Not sent when this was written.' : result.detail;
    const found = outputs.map((name) => result.values?.[name]);
    return [[...shown.map((at) => cells[at]), result.outcome, ...found, detail]];
  });
  const table = [[...shown.map((at) => sheet.headers[at]), ...added], ...records];
  // A cell with any delimiter is quoted, since the program that opens it may part cells by another than ours.
  return stringify(
    table.map((cells) => cells.map((cell) => asText(cell ?? ''))),
    { bom: true, delimiter: sheet.delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\n\r]/ },
  );
}
