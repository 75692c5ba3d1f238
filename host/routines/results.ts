// The results sheet: the sheet's own columns, then how each row went.
import { BYTE_ORDER_MARK, sheetLines } from '../../runtime/client/sheet-text.ts';
import { foldName } from '../../runtime/policy/routines/template.ts';
import type { Routine } from '../../runtime/protocol/routine.ts';
import type { RowResult } from './each-row.ts';
import type { Sheet } from './sheet.ts';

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
  const texts = table.map((cells) => cells.map((cell) => cell ?? ''));
  return BYTE_ORDER_MARK + sheetLines(texts, sheet.delimiter);
}
