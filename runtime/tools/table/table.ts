import { refuseIf } from '../../common/refusal.ts';
import { parseTarget } from '../../common/targets.ts';
import { MAX_TABLE_ROWS } from '../../protocol/tools/table.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { readableTab } from '../observe/look.ts';
import type { Call } from '../shared/call.ts';
import { noteDone } from '../shared/job.ts';
import type { Reply } from '../shared/reply.ts';
import { formatOf } from './formats.ts';
import { type SavedTable, saveTable } from './save.ts';
import { linesFor } from './wording.ts';

/** For a routine, where a ref or a point would mean nothing. A count in a name will be another next time. */
function lastingTarget(written: string | undefined, { next }: SavedTable): string | undefined {
  if (!written || !next || !['ref', 'point'].includes(parseTarget(written).by)) return written;
  return `role=${next.role} ${JSON.stringify(next.name.replace(/\s*[(（]?\d.*/, ''))}`;
}

export async function run(call: Call, args: ArgumentsOf<'browser_table'>): Promise<Reply> {
  const { maxRows = MAX_TABLE_ROWS } = args;
  const file = args.file?.trim() || 'table.csv';
  formatOf(file);
  const isCount = Number.isInteger(maxRows) && maxRows >= 1 && maxRows <= MAX_TABLE_ROWS;
  refuseIf(!isCount, `maxRows must be a whole number from 1 to ${MAX_TABLE_ROWS}. Leave it out for the most.`);
  const tab = await readableTab(call, args.tab);
  return tab.lease.enqueue(async () => {
    const { url } = tab;
    const [target, next] = [args.target, args.next].map((written) => (written ? tab.target(written) : undefined));
    call.notes.push(...(await tab.lateLines()));
    const table = await saveTable(tab, { target, next, file, maxRows });
    // What the presses on the pager led to is in the file.
    await tab.lateLines();
    if (table.ending.isComplete || table.ending.isAtMaxRows) {
      const step = {
        action: 'table',
        file,
        table: table.shape,
        next: lastingTarget(args.next, table),
        maxRows: args.maxRows,
      } as const;
      noteDone(tab, step, { url });
    }
    const beside = table.pager?.total === undefined ? table.pager?.beside : undefined;
    return { lines: linesFor(table, beside && tab.say([beside])) };
  });
}
