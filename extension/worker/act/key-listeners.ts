// Whether the page listens for keys at the field with the focus. Only the debugger can list an element's listeners.
import type { LeasedTab } from '../leased-tab.ts';

/**
 * `only keys`: the field listens for keys and not for text, and so may build its value from them.
 * `no keys`: surely nothing would hear a key there. `maybe keys`: anything else.
 */
export type Hearing = 'only keys' | 'maybe keys' | 'no keys';

/** `getEventListeners` is the DevTools console's, unless the page has one of its own. */
const HEARING = `(() => {
  if (!/native code|Command Line API/.test(getEventListeners)) return;
  const KEYS = /^key(?:down|press|up)$/;
  const hears = (target, pattern) => Object.keys(getEventListeners(target)).some((type) => pattern.test(type));
  let field = document.activeElement;
  for (let inner = field; inner; inner = (inner.shadowRoot ?? inner.contentDocument)?.activeElement) field = inner;
  if (hears(field, KEYS)) return hears(field, /^(?:before)?input$/) ? 'maybe keys' : 'only keys';
  if (field.getRootNode() !== document || !field.matches('input, textarea')) return;
  for (let node = field; node; node = node.parentNode) {
    // A key also passes through the shadow tree of an element around the field.
    if (hears(node, KEYS) || node.shadowRoot || node.localName?.includes('-')) return;
  }
  return hears(window, KEYS) ? 'maybe keys' : 'no keys';
})()`;

export async function hearingOfField(tab: LeasedTab): Promise<Hearing> {
  const request = { expression: HEARING, includeCommandLineAPI: true, silent: true };
  const { value } = (await tab.cdp('Runtime.evaluate', request)).result;
  return value === 'only keys' || value === 'no keys' ? value : 'maybe keys';
}
