// Whether anything in a small top document listens for some events. Only the debugger can list listeners.
import { logUnless } from '../../../runtime/common/log.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';

export const EVENTS = {
  keys: /^key(?:down|press|up)$/,
  hovering: /^(?:mouse|pointer)(?:over|out|enter|leave|move|rawupdate)$/,
};
type Kind = keyof typeof EVENTS;

/** With more than this, listing them for each step costs more than it saves. */
const MAX_LISTENERS = 200;

/** The debugger's ids of a window and its document. They hold only while `attachment` is the tab's `ready`. */
interface Roots {
  attachment: unknown;
  ids: string[];
}

const rootsOf = new WeakMap<Frame, Roots>();
/** A document that has once had such listeners is not asked again. */
const mayHear: Record<Kind, WeakSet<Frame>> = { keys: new WeakSet(), hovering: new WeakSet() };

async function findRoots(tab: LeasedTab, frame: Frame): Promise<Roots> {
  const attachment = tab.ready;
  const known = rootsOf.get(frame);
  if (known?.attachment === attachment) return known;
  const found = await Promise.all(
    ['window', 'document'].map((expression) => tab.cdp('Runtime.evaluate', { expression, silent: true })),
  );
  const roots = { attachment, ids: found.map(({ result }) => result.objectId ?? '') };
  rootsOf.set(frame, roots);
  return roots;
}

/** False when in doubt. Listeners inside shadow trees are not seen, so the caller rules those out. */
export async function hearsNo(kind: Kind, tab: LeasedTab, frame: Frame): Promise<boolean> {
  if (frame.parent || mayHear[kind].has(frame)) return false;
  const { ids } = await findRoots(tab, frame);
  const lists = await Promise.all(
    ids.map((objectId) =>
      tab
        .cdp('DOMDebugger.getEventListeners', { objectId, depth: -1 })
        .catch(logUnless(['pageGone', 'refused'], "list the document's listeners")),
    ),
  );
  const hearsNone = lists.every(
    (list) =>
      list && list.listeners.length <= MAX_LISTENERS && !list.listeners.some(({ type }) => EVENTS[kind].test(type)),
  );
  if (!hearsNone) mayHear[kind].add(frame);
  return hearsNone;
}
