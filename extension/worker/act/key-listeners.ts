// Whether the page listens for keys at the field with the focus. Only the debugger can list an element's listeners.
import { logUnless } from '../../../runtime/common/log.ts';
import type { ArmedText } from '../../page/act/typing.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';

/**
 * `only keys`: the field listens for keys and not for text, and so may build its value from them.
 * `no keys`: nothing in the document would hear a key. `maybe keys`: anything else.
 */
export type Hearing = 'only keys' | 'maybe keys' | 'no keys';

const KEYS = /^key(?:down|press|up)$/;
const TEXT = /^(?:before)?input$/;
const MAX_LISTENERS = 200;

const FOCUSED_FIELD = `(() => {
  let field = document.activeElement;
  for (let inner = field; inner; inner = (inner.shadowRoot ?? inner.contentDocument)?.activeElement) field = inner;
  return field;
})()`;

export async function hearsOnlyKeys(tab: LeasedTab): Promise<boolean> {
  const objectGroup = 'reins-field';
  const [, { result }] = await Promise.all([
    tab.cdp('Runtime.releaseObjectGroup', { objectGroup }),
    tab.cdp('Runtime.evaluate', { expression: FOCUSED_FIELD, objectGroup, silent: true }),
  ]);
  if (!result.objectId) return false;
  const { listeners } = await tab.cdp('DOMDebugger.getEventListeners', { objectId: result.objectId });
  const hears = (pattern: RegExp): boolean => listeners.some(({ type }) => pattern.test(type));
  return hears(KEYS) && !hears(TEXT);
}

/** The debugger's ids of a window and its document. They hold only while `attachment` is the tab's `ready`. */
interface Roots {
  attachment: unknown;
  ids: string[];
}

/** `null` for a document that has key listeners, or too many listeners to list for each field. */
const rootsOf = new WeakMap<Frame, Roots | null>();

async function findRoots(tab: LeasedTab): Promise<Roots> {
  const attachment = tab.ready;
  const found = await Promise.all(
    ['window', 'document'].map((expression) => tab.cdp('Runtime.evaluate', { expression, silent: true })),
  );
  return { attachment, ids: found.map(({ result }) => result.objectId ?? '') };
}

/** One trip, where asking about the field and then waking it with a key takes three. */
async function hearsNoKeys(tab: LeasedTab, frame: Frame): Promise<boolean> {
  const known = rootsOf.get(frame);
  if (known === null) return false;
  const roots = known?.attachment === tab.ready ? known : await findRoots(tab);
  const lists = await Promise.all(
    roots.ids.map((objectId) =>
      tab
        .cdp('DOMDebugger.getEventListeners', { objectId, depth: -1 })
        .catch(logUnless(['pageGone', 'refused'], "list the document's listeners")),
    ),
  );
  const isPlain = lists.every(
    (list) => list && list.listeners.length <= MAX_LISTENERS && !list.listeners.some(({ type }) => KEYS.test(type)),
  );
  rootsOf.set(frame, isPlain ? roots : null);
  return isPlain;
}

export async function hearingOfField(tab: LeasedTab, frame: Frame, { inSmallTree }: ArmedText): Promise<Hearing> {
  if (inSmallTree && !frame.parent && (await hearsNoKeys(tab, frame))) return 'no keys';
  return (await hearsOnlyKeys(tab)) ? 'only keys' : 'maybe keys';
}
