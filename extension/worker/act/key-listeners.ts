// Whether the page listens for keys at the field with the focus. Only the debugger can list an element's listeners.
import type { LeasedTab } from '../leased-tab.ts';

/**
 * `only keys`: the field listens for keys and not for text, and so may build its value from them.
 * `no keys`: nothing in the document would hear a key. `maybe keys`: anything else.
 */
export type Hearing = 'only keys' | 'maybe keys' | 'no keys';

const KEYS = /^key(?:down|press|up)$/;
const TEXT = /^(?:before)?input$/;

const FOCUSED_FIELD = `(() => {
  let field = document.activeElement;
  for (let inner = field; inner; inner = (inner.shadowRoot ?? inner.contentDocument)?.activeElement) field = inner;
  return field;
})()`;

async function hearsOnlyKeys(tab: LeasedTab): Promise<boolean> {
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

export async function hearingOfField(tab: LeasedTab): Promise<Hearing> {
  return (await hearsOnlyKeys(tab)) ? 'only keys' : 'maybe keys';
}
