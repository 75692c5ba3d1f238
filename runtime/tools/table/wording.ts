// What the model is told of a saved table. The rows are in the file, so this stays small whatever the table's size.
import { quote } from '../../common/quote.ts';
import type { SavedTable } from './save.ts';

const HEADER_BYTES = 500;
const ROW_BYTES = 220;
/** Leaves room under 2 kB for the notes that any reply may get. */
const REPLY_BYTES = 1700;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** As many of the texts as fit, and how many are left. */
function listed(texts: string[], bytes: number): string {
  const shown: string[] = [];
  for (const text of texts) {
    if (Buffer.byteLength([...shown, quote(text, 40)].join(', ')) > bytes) break;
    shown.push(quote(text, 40));
  }
  return [...shown, ...(shown.length < texts.length ? [`and ${texts.length - shown.length} more`] : [])].join(', ');
}

/** All of the first line but its first word. */
export function summaryOf({ ending, count, headers, pages, path }: SavedTable): string {
  const from = pages > 1 ? `, from ${pages} pages,` : '';
  return `${counted(count, 'row')} of ${counted(headers.length, 'column')}${from} in ${quote(path, 400)}. ${ending.why}`;
}

/** `beside` names the control after a table that has no known pager. */
export function linesFor(table: SavedTable, beside: string | undefined): string[] {
  const { ending, headers, sample, pager, others } = table;
  const lines = [`${ending.isComplete ? 'complete' : 'partial'} ${summaryOf(table)}`];
  const notes = [
    beside && `note: if ${beside} brings more rows, call again with it as next.`,
    others > 0 && `note: the page has ${counted(others, 'other table')}. Give one as target to save it.`,
    pager?.footer.length && `footer, not in the file: ${listed(pager.footer, ROW_BYTES)}`,
  ].filter((note) => typeof note === 'string');
  const shown = [
    `columns: ${listed(headers, HEADER_BYTES)}`,
    ...sample.map((cells, at) => `row ${at + 1}: ${listed(cells, ROW_BYTES)}`),
  ];
  for (const line of shown)
    if (Buffer.byteLength([...lines, line, ...notes].join('\n')) <= REPLY_BYTES) lines.push(line);
  return [...lines, ...notes];
}
