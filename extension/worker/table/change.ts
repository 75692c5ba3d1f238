// Tells from two glances at a table what a press on its pager has done.
import type { Glance } from '../../page/table/api.ts';

export type Change = 'grew' | 'redrawn longer' | 'all rows' | 'some rows';

const linesOf = ({ rows }: Glance): string[] => rows.map((cells) => cells.join('\t').trim());

/** Only numbers differ, as prices and times do by themselves, and the column that tells the rows apart is as it was. */
function hasOnlyTicked(before: Glance, now: Glance): boolean {
  const withoutNumbers = (glance: Glance): string =>
    linesOf(glance)
      .join('\n')
      .replace(/[-+]?[\d.,]+/g, '');
  if (before.count !== now.count || withoutNumbers(before) !== withoutNumbers(now)) return false;
  const column = ({ rows }: Glance, at: number): Array<string | undefined> => rows.map((cells) => cells[at]);
  const key = before.rows[0]?.findIndex((_, at) => new Set(column(before, at)).size === before.rows.length) ?? -1;
  return key >= 0 && column(before, key).join('\n') === column(now, key).join('\n');
}

/** Nothing, while it may still show the rows from before. `wasSeen`: the press itself had an effect. */
export function changeBetween(before: Glance, now: Glance, wasSeen: boolean): Change | undefined {
  if (now.hasGrown) return 'grew';
  const [earlier, lines] = [linesOf(before), linesOf(now)];
  if (lines.every((line) => line === '')) return undefined;
  if (now.count > before.count && earlier.every((line, at) => line === lines[at])) return 'redrawn longer';
  const differing = lines.filter((line, at) => line !== earlier[at]).length;
  if ((differing === 0 && now.count === before.count) || hasOnlyTicked(before, now)) return undefined;

  const isAllNew = differing === lines.length;
  if (now.position === undefined) {
    if (wasSeen) return isAllNew ? 'all rows' : 'some rows';
    return differing > lines.length / 2 ? 'some rows' : undefined;
  }
  if (now.position !== before.position) return isAllNew ? 'all rows' : 'some rows';
  // What was taken for the page's number may be something else.
  return wasSeen && isAllNew && now.isRedrawn ? 'some rows' : undefined;
}
