// Writes rows as CSV that Excel opens rightly, and in which no cell can become a formula.
import { stringify } from 'csv-stringify/sync';

/** Without it, Excel reads the file in the system's own encoding. */
export const BYTE_ORDER_MARK = '\ufeff';

/** A spreadsheet may trim a cell first, and may take the full-width signs too. */
const FORMULA = /^(?:[\t\r]|[\s\p{Cf}]*[=+\-@＝＋－＠])/u;
/** A signed amount, such as -5, -1,234.50, +3%, -$4 or -1 234,5 €. A lone dash is no formula either. */
const SIGNED_NUMBER =
  /^(?:-|[+-]\p{Sc}?(?:\d+(?:[,.']\d+)*|\d{1,3}(?:[ \u00a0\u202f]\d{3})+[,.]\d+|[.,]\d+)(?:e[+-]?\d+)?(?: ?[%\p{Sc}])?|-\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?: ?\p{Sc})?)$/iu;

/** An apostrophe makes a spreadsheet take the rest as text. */
const asData = (cell: string): string => (FORMULA.test(cell) && !SIGNED_NUMBER.test(cell) ? `'${cell}` : cell);

export function sheetLines(rows: string[][], delimiter = ','): string {
  // A cell with any delimiter is quoted, since the program that opens it may part cells by another than ours.
  // So is a lone empty cell, whose line would otherwise be skipped.
  const quoted_empty = rows[0]?.length === 1 || undefined;
  return stringify(
    rows.map((cells) => cells.map(asData)),
    { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\n\r]/, quoted_empty },
  );
}
