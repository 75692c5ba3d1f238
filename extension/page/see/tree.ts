import { onceWhileStill } from './still.ts';

/** Besides custom elements, only these can have a shadow root. Asking Chrome about the others would be wasted. */
const HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

export const shadowOf = onceWhileStill((element: Element): ShadowRoot | null => {
  const tag = element.localName;
  if (!(HOSTS.has(tag) || tag.includes('-')) || !(element instanceof HTMLElement)) return null;
  return element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element) ?? null;
});

/** A node's children as they are laid out: a host shows its shadow tree, and a slot what is assigned to it. */
export function childrenOf(node: Node): ArrayLike<Node> & Iterable<Node> {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return ((node instanceof Element && shadowOf(node)) || node).childNodes;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const shadow = shadowOf(parent);
  if (!shadow) return parent;
  // `assignedSlot` is null under a closed root.
  const slot = (node as Element | Text).assignedSlot;
  return slot ?? [...shadow.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node)) ?? parent;
}

/** The nearest of the element and its flat-tree ancestors that passes the test. */
export function closestOf(start: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  if (!ids || !element.isConnected) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/, 20).flatMap((id) => root.getElementById(id) ?? []);
}

/** Chrome's own `labels` searches the whole document for each field. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element)) return [];
  const around = element.closest<HTMLLabelElement>('label:not([for])');
  return [...(around ? [around] : []), ...labelsFor(element)].filter(({ control }) => control === (element as Element));
}

/** The labels whose `for` is this element's id, whether or not it is of a kind that can have one. */
export function labelsFor(element: Element): HTMLLabelElement[] {
  if (!element.id || !element.isConnected) return [];
  return labelsByTarget(element.getRootNode() as ParentNode).get(element.id) ?? [];
}

const labelsByTarget = onceWhileStill((root: ParentNode) =>
  Map.groupBy(root.querySelectorAll('label'), ({ htmlFor }) => htmlFor),
);

/** A root and the shadow roots under it. */
export function allRoots(root: Document | Element): ParentNode[] {
  const roots: ParentNode[] = [root];
  for (const each of roots) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_ELEMENT);
    for (let node: Node | null = each; node; node = walker.nextNode()) {
      const shadow = node instanceof Element && node.localName !== 'reins-presence' && shadowOf(node);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}
