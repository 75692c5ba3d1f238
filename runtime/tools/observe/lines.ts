import { bytesOf, formatLine } from '../../common/element-line.ts';
import { describeFrames } from '../../common/unread.ts';
import type { Gaps, SeenLine } from '../../protocol/seeing-link.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';

export function refOf(tab: LeasedTab, { role, name, document, id }: SeenLine): string | undefined {
  return role === undefined || id === undefined ? undefined : tab.ref({ role, name, handle: { document, id } });
}

/** The line as the model reads it, without its indentation. */
export function textOf(tab: LeasedTab, line: SeenLine): string {
  return formatLine(line, refOf(tab, line));
}

/** As many of the first entries as fit, counting a line break for each. */
export function fitting(entries: string[], bytes: number): string[] {
  let used = 0;
  const end = entries.findIndex((entry) => {
    used += bytesOf(entry) + 1;
    return used > bytes;
  });
  return end < 0 ? entries : entries.slice(0, end);
}

export function clipBytes(text: string, bytes: number): string {
  if (bytesOf(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - 3)));
  return `${text.slice(0, read)}…`;
}

/** An address can be longer than a whole answer. */
export function headerOf(tab: LeasedTab): string {
  return clipBytes(tab.tabLine(), 600);
}

export const LOADING = 'note: the page is still loading, and keeps its content hidden. Wait, then look again.';

/** Says what a search did not cover, so that finding nothing is not taken for absence. */
export function gapNotes({ unread, undrawn, loading }: Gaps): string[] {
  const lists = [...new Set(undrawn)].slice(0, 3);
  return [
    ...(loading ? [LOADING] : []),
    ...(lists.length > 0 ? [`note: only ${lists.join('; ')}. Scroll or filter to reach the rest.`] : []),
    ...(unread.length > 0 ? [`note: not searched: ${describeFrames(unread)}.`] : []),
  ];
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
