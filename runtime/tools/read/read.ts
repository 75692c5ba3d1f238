import { refuseIf } from '../../common/refusal.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { continueFrom } from '../observe/cursors.ts';
import { readableTab } from '../observe/look.ts';
import type { Call } from '../shared/call.ts';
import { LeasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { readAnswers, readMatches, readPage } from './text.ts';

/** The conversation's other tabs that can be read without a question. */
function otherTabs({ call, id }: LeasedTab): LeasedTab[] {
  return call.tabs.leases.all
    .filter((lease) => lease.scope === call.scope && lease.tab !== id)
    .filter((lease) => lease.is('held') && call.access.allows(lease.url))
    .map((lease) => new LeasedTab(call, lease));
}

export async function run(call: Call, args: ArgumentsOf<'browser_read'>): Promise<Reply> {
  const { query, cursor, across, select, attribute, page, maxChars } = args;
  refuseIf(page && !Number.isInteger(page), 'page is a whole number, from 1.');
  refuseIf(select && query, 'select and query are two ways to read. Leave out one.');
  refuseIf(across && !query && !cursor, 'across needs a query to search the other tabs for.');
  refuseIf(attribute && !select, 'attribute needs select, which names the elements to take it from.');
  const tab = await readableTab(call, args.tab);
  tab.askLate();
  if (cursor) return continueFrom(tab, cursor, maxChars);
  const target = args.target === undefined ? undefined : tab.target(args.target);
  if (select) return readMatches(tab, { css: select.replace(/^css=/, ''), attribute, target }, maxChars);
  if (query) return readAnswers([tab, ...(across ? otherTabs(tab) : [])], query, { target, page }, maxChars);
  return readPage(tab, { target, page }, maxChars);
}
