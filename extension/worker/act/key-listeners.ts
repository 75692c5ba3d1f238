// Whether the page listens for keys at the field with the focus. Only the debugger can list an element's listeners.
import type { ArmedText } from '../../page/act/typing.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { EVENTS, hearsNo } from './document-listeners.ts';

/**
 * `only keys`: the field listens for keys and not for text, and so may build its value from them.
 * `no keys`: nothing in the document would hear a key. `maybe keys`: anything else.
 */
export type Hearing = 'only keys' | 'maybe keys' | 'no keys';

const TEXT = /^(?:before)?input$/;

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
  return hears(EVENTS.keys) && !hears(TEXT);
}

export async function hearingOfField(tab: LeasedTab, frame: Frame, { inSmallTree }: ArmedText): Promise<Hearing> {
  // One trip, where asking about the field and then waking it with a key takes three.
  if (inSmallTree && (await hearsNo('keys', tab, frame))) return 'no keys';
  return (await hearsOnlyKeys(tab)) ? 'only keys' : 'maybe keys';
}
