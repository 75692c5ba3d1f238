import { Refusal } from '../../../runtime/common/refusal.ts';
import type { tableMethods } from '../../../runtime/protocol/table-link.ts';
import { UNBUFFERED } from '../dev/capture.ts';
import { captures } from '../dev/captures.ts';
import type { LeasedTab, TabCommands } from '../leased-tab.ts';
import { startOf } from '../locate.ts';
import { findTable, GivenPager, noTable } from './finding.ts';
import { TableReading } from './reading.ts';

const readings = new WeakMap<LeasedTab, TableReading>();

function readingIn(tab: LeasedTab): TableReading {
  const reading = readings.get(tab);
  if (reading) return reading;
  throw new Refusal('UNAVAILABLE', 'The place in the table was lost. Call again.');
}

export function closeTable(tab: LeasedTab | undefined): void {
  if (!tab) return;
  readings.get(tab)?.close();
  readings.delete(tab);
}

export const tableCommands: TabCommands<typeof tableMethods> = {
  async 'table.open'(tab, { target, shape, next }) {
    closeTable(tab);
    const given = next && (await GivenPager.find(tab, next));
    const { frame, region } = await startOf(tab, target);
    const { found, unread } = await findTable(frame, { region, shape });
    if (!found && shape) throw new Refusal('NOT_FOUND', `The page has no ${shape.kind} like the one that was saved.`);
    if (!found) throw noTable(target !== undefined, unread);
    // Requests tell whether more rows are coming. A capture has Chrome report them already, with their bodies.
    if (!captures.runningIn(tab.id)) await tab.cdp('Network.enable', UNBUFFERED);
    await found.frame.call('openTable', given !== undefined);
    readings.set(tab, new TableReading(tab, found, given));
    return { shape: found.shape, others: found.others, next: given?.control };
  },
  'table.take': (tab, { mode, limit }, signal) => readingIn(tab).take(mode, limit, signal),
  'table.pager': (tab, { patient }, signal) => readingIn(tab).pager(patient, signal),
  'table.follow': (tab, { wasSeen }, signal) => readingIn(tab).follow(wasSeen, signal),
};
