import { refuseIf } from '../../common/refusal.ts';
import { MAX_TABLE_ROWS } from '../../protocol/tools/table.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { readableTab } from '../observe/look.ts';
import type { Call } from '../shared/call.ts';
import type { Reply } from '../shared/reply.ts';
import { formatOf } from './formats.ts';
import { saveTable } from './save.ts';
import { linesFor } from './wording.ts';

export async function run(call: Call, args: ArgumentsOf<'browser_table'>): Promise<Reply> {
  const { maxRows = MAX_TABLE_ROWS } = args;
  const file = args.file?.trim() || 'table.csv';
  formatOf(file);
  const isCount = Number.isInteger(maxRows) && maxRows >= 1 && maxRows <= MAX_TABLE_ROWS;
  refuseIf(!isCount, `maxRows must be a whole number from 1 to ${MAX_TABLE_ROWS}. Leave it out for the most.`);
  const tab = await readableTab(call, args.tab);
  return tab.lease.enqueue(async () => {
    const [target, next] = [args.target, args.next].map((written) => (written ? tab.target(written) : undefined));
    call.notes.push(...(await tab.lateLines()));
    const table = await saveTable(tab, { target, next, file, maxRows });
    // What the presses on the pager led to is in the file.
    await tab.lateLines();
    const beside = table.pager?.total === undefined ? table.pager?.beside : undefined;
    return { lines: linesFor(table, beside && tab.say([beside])) };
  });
}
