import type { Since } from '../../../runtime/protocol/seeing-link.ts';
import { type Item, isOnScreen } from './item.ts';
import { nodeAt } from './keys.ts';
import { changedSince } from './mutations.ts';
import type { PageLine, Picks } from './picks.ts';
import { closestOf, parentOf } from './tree.ts';
import { isRendered } from './visibility.ts';
import { walk } from './walk.ts';

const EXTRA_BYTES = 4000;
const TIME_MS = 150;

/** Adds to a window what changed outside it, and tells which of the known lines are no more. */
export function withChanges(
  picks: Picks,
  { stamp, known }: Since,
  whole: boolean,
  modal: Element[] | undefined,
): { lines: PageLine[]; gone: string[] } {
  const changed = new Set(changedSince(stamp));
  const isChanged = (node: Node): boolean =>
    changed.size > 0 && (changed.has(node) || closestOf(parentOf(node), (each) => changed.has(each)) !== undefined);
  const covered = whole || modal !== undefined || takeChanged(picks, changed, known);
  const present = picks.keys();
  const gone = known.filter((key) => {
    if (present.has(key)) return false;
    const node = nodeAt(key);
    if (!node || (whole && !modal) || !isStillThere(node)) return true;
    return !modal && covered && isChanged(node);
  });
  const annotate = (item: Item): Partial<PageLine> => ({
    changed: isChanged(item.node) || (item.last !== undefined && isChanged(item.last)),
    place: isOnScreen(item) ? (item.setting.floating ? 'floating' : 'page') : undefined,
  });
  return { lines: picks.lines(annotate), gone };
}

/** False if there was more than could be taken. */
function takeChanged(picks: Picks, changed: Set<Node>, known: string[]): boolean {
  const present = picks.keys();
  // A field's value changes with no trace in the DOM.
  const fields = known
    .filter((key) => !present.has(key))
    .map(nodeAt)
    .filter((node) => node instanceof Element && node.matches('input, select, textarea')) as Node[];
  const within = [...changed, ...fields.slice(-40)];
  if (within.length === 0) return true;
  const budget = picks.used + EXTRA_BYTES;
  const deadline = performance.now() + TIME_MS;
  for (const item of walk({ within })) {
    if ((item && !picks.take(item, budget)) || performance.now() > deadline) return false;
  }
  return true;
}

function isStillThere(node: Node): boolean {
  const element = node instanceof Element ? node : parentOf(node);
  if (element instanceof HTMLInputElement && element.labels?.[0])
    return isRendered(element.labels[0]) || isRendered(element);
  return element !== null && isRendered(element);
}
