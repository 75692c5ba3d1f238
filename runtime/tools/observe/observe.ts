import { refuseIf } from '../../common/refusal.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import type { Call } from '../shared/call.ts';
import type { Reply } from '../shared/reply.ts';
import { continueFrom } from './cursors.ts';
import { find } from './find.ts';
import { headerOf } from './lines.ts';
import { readableTab } from './look.ts';
import { changesIn, firstWindow, frameList } from './windows.ts';

/** The address at which the model last asked for full windows, which then outweighs the site's memory. */
const createPreference = (): { fullAt?: string } => ({});

export async function run(call: Call, args: ArgumentsOf<'browser_observe'>): Promise<Reply> {
  const { query, target, cursor, diff, mode } = args;
  refuseIf(
    diff && (query || target || mode === 'dom' || mode === 'frames'),
    'diff covers the whole page in ax mode. Leave out query, target and mode, or diff.',
  );
  refuseIf(query && mode === 'frames', 'query does not apply to the list of frames. Leave out one of query and mode.');
  const tab = await readableTab(call, args.tab);
  tab.askLate();
  if (cursor) return continueFrom(tab, cursor);
  const preference = tab.memory(createPreference);
  if (mode === 'ax') preference.fullAt = tab.url;
  let lines: string[];
  if (query) lines = await find(tab, query, target);
  else if (diff) lines = await changesIn(tab, 'as a diff');
  else if (mode === 'frames') lines = await frameList(tab);
  else lines = await firstWindow(tab, { target, dom: mode === 'dom', byHabit: !mode && preference.fullAt !== tab.url });
  return { lines: [headerOf(tab), ...lines] };
}
