import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';

/** Gives the next part of an answer, on a later call. */
export type Continuation = (tab: LeasedTab, maxChars?: number) => Promise<Reply> | Reply;

const KEPT = 12;

const createCursors = (): { last: number; open: Map<string, Continuation> } => ({ last: 1, open: new Map() });

/** The line that offers the rest of an answer. */
export function moreLine(tab: LeasedTab, what: string, continuation: Continuation): string {
  const cursors = tab.memory(createCursors);
  const cursor = `c${++cursors.last}`;
  cursors.open.set(cursor, continuation);
  cursors.open.delete(`c${cursors.last - KEPT}`);
  return `more: cursor=${cursor} (${what})`;
}

export async function continueFrom(tab: LeasedTab, written: string, maxChars?: number): Promise<Reply> {
  const cursor = written
    .trim()
    .toLowerCase()
    .replace(/^cursor=/, '');
  const continuation = tab.memory(createCursors).open.get(cursor);
  if (continuation) return continuation(tab, maxChars);
  throw new Refusal(
    'INVALID_ARGUMENT',
    `${quote(written)} is not a current cursor of ${tab.id}. Use one from a recent "more:" line, or start again without it.`,
  );
}
