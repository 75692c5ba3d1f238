import { quote } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { isForeign } from '../foreign-frames.ts';
import { hasAtMost } from '../see/handlers.ts';
import { collapse } from '../see/name.ts';
import { parentOf } from '../see/tree.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { attributeEffect, wasRevealed } from './attributes.ts';
import { isMarkedAsError } from './complaints.ts';
import { mention, textNodesIn, textOf } from './shown-text.ts';
import { tellsOfWaiting } from './wording.ts';

const SUBSTANCE = 'a[href], button, canvas, dialog, iframe, img, input, select, svg, textarea, video, [role]';
const UNSHOWN = 'script, style, link, meta, template, noscript';
const BUSY_SIGN = '[role=progressbar], [aria-busy=true], [class*=spinner i]';
const MAX_KEPT = 600;

interface Removal {
  node: Node;
  after: Node | null;
  markup: string;
}

function markupOf(node: Node): string {
  if (!(node instanceof Element)) return collapse(node.textContent ?? '');
  return hasAtMost(300, node) ? node.outerHTML : node.textContent.slice(0, 20_000);
}

/** Whether a person would notice it come or go: not a ripple, a tracking pixel, a script or another extension's menu. */
function hasSubstance(node: Node): boolean {
  if (!(node instanceof Element)) return node instanceof Text && node.data.trim() !== '';
  if (node.matches(`${UNSHOWN}, [hidden], [class*=ripple i], [class*=wave i]`) || isForeign(node)) return false;
  if (!node.isConnected)
    return node.textContent.trim() !== '' || node.matches(SUBSTANCE) || !!node.querySelector(SUBSTANCE);
  if (!isSeen(node)) return false;
  if (textOf(node)) return true;
  const { width, height } = node.getBoundingClientRect();
  return width > 4 && height > 4 && (node.matches(SUBSTANCE) || getComputedStyle(node).pointerEvents !== 'none');
}

function isOutOfSight(box: Element): boolean {
  const holders = textNodesIn(box, 10).flatMap((text) => parentOf(text) ?? []);
  const isInSight = (holder: Element): boolean => {
    const { left, right } = holder.getBoundingClientRect();
    return isSeen(holder) && left >= 0 && right <= innerWidth + 1;
  };
  const rendered = holders.filter(isRendered);
  return rendered.length > 0 && !rendered.some(isInSight);
}

/** Mutations, reduced to what differs in the end. Whatever was undone or redrawn alike is no change. */
export class DomChanges {
  readonly #texts = new Map<Node, string>();
  readonly #attributes = new Map<Element, Map<string, string | null>>();
  readonly #children = new Map<Node, { added: Set<Node>; removed: Removal[] }>();
  #kept = 0;

  get isEmpty(): boolean {
    return this.#kept === 0;
  }

  add(records: MutationRecord[]): void {
    for (const record of records) {
      if (this.#kept++ > MAX_KEPT) return;
      const { type, target, attributeName, oldValue } = record;
      if (type === 'childList') this.#addChildren(record);
      else if (type === 'characterData') this.#texts.set(target, this.#texts.get(target) ?? oldValue ?? '');
      else {
        const before = this.#attributes.get(target as Element) ?? new Map();
        this.#attributes.set(target as Element, before);
        if (!before.has(attributeName)) before.set(attributeName, oldValue);
      }
    }
  }

  #addChildren({ target, addedNodes, removedNodes, previousSibling }: MutationRecord): void {
    const change = this.#children.get(target) ?? { added: new Set(), removed: [] };
    this.#children.set(target, change);
    let after = previousSibling;
    for (const node of [...removedNodes].slice(0, 200)) {
      if (!change.added.delete(node)) change.removed.push({ node, after, markup: markupOf(node) });
      after = node;
    }
    for (const node of [...addedNodes].slice(0, 200)) change.added.add(node);
  }

  /** The fields that the page has just marked as wrong. */
  markedInvalid(): Element[] {
    const isNewlyMarked = (element: Element, before: Map<string, string | null>): boolean => {
      if (before.has('aria-invalid') && element.ariaInvalid === 'true') return true;
      if (!before.has('class') || !element.matches('input, select, textarea')) return false;
      return isMarkedAsError(element.className) && !isMarkedAsError(before.get('class') ?? '');
    };
    return [...this.#attributes]
      .filter(([element, before]) => isNewlyMarked(element, before) && isRendered(element))
      .map(([element]) => element);
  }

  /** The nodes that were added and are still there, other than those that were only drawn again. */
  addedNodes(): Node[] {
    return [...this.#children.values()].flatMap(({ added, removed }) => {
      const old = new Set(removed.map(({ markup }) => markup));
      return [...added].filter((node) => node.isConnected && !old.has(markupOf(node)));
    });
  }

  /** The nodes that were added, rewritten or revealed, and are still in the page. */
  freshNodes(): Node[] {
    const added = [...this.#children.values()].flatMap((change) => [...change.added]);
    const revealed = [...this.#attributes].filter(([element, before]) => wasRevealed(element, before));
    return [...added, ...this.#texts.keys(), ...revealed.map(([element]) => element)].filter(
      (node) => node.isConnected,
    );
  }

  /** The boxes that were added or revealed, and whose text is still to fade or slide into view. */
  entering(): Element[] {
    return this.freshNodes()
      .slice(0, 20)
      .filter((node): node is Element => node instanceof Element && isRendered(node) && isOutOfSight(node));
  }

  /** Whether these changes put up a label such as "Saving…", or a spinner, that is still there. */
  showsWaiting(): boolean {
    const isBusy = ([element, before]: [Element, Map<string, string | null>]): boolean =>
      before.has('aria-busy') && element.ariaBusy === 'true' && element.isConnected;
    const isSign = (node: Node): boolean => {
      const holder = node instanceof Element ? node : parentOf(node);
      if (!holder || !hasAtMost(10, holder)) return false;
      return (holder.matches(BUSY_SIGN) || tellsOfWaiting(textOf(node))) && isSeen(holder);
    };
    return [...this.#attributes].some(isBusy) || this.freshNodes().slice(0, 20).some(isSign);
  }

  /** The most telling change, if there is one. */
  effect(target: Element | undefined): Phrase | undefined {
    let lesser: Phrase | undefined;
    for (const [parent, { added, removed }] of this.#children) {
      const holder = parent instanceof ShadowRoot ? parent.host : parent;
      if (!(holder instanceof Element) || holder.matches(UNSHOWN) || !isRendered(holder)) continue;
      const moved = removed.find(
        ({ node, after }) => added.has(node) && node.previousSibling !== after && hasSubstance(node),
      );
      if (moved) lesser ??= ['items changed places, ', ...mention(moved.node), ' among them'];
      if ([...added].map(markupOf).join('') === removed.map(({ markup }) => markup).join('')) continue;
      const old = new Set(removed.map(({ markup }) => markup));
      const fresh = [...added].find((node) => node.isConnected && !old.has(markupOf(node)) && hasSubstance(node));
      if (fresh && isSeen(fresh instanceof Element ? fresh : holder)) {
        const text = textOf(fresh);
        if (/[\p{L}\p{N}]/u.test(text)) return [`${quote(text, 60)} appeared`];
        lesser ??= [...mention(fresh), ' appeared'];
      }
      const gone = lesser ? undefined : removed.find(({ node }) => hasSubstance(node));
      if (gone && isSeen(holder)) lesser = [...mention(gone.node), gone.node.isConnected ? ' moved' : ' went away'];
    }
    for (const [node, before] of this.#texts) {
      const holder = parentOf(node);
      if (!(node instanceof Text) || collapse(node.data) === collapse(before) || !holder || !isSeen(holder)) continue;
      return [textOf(node) ? `${quote(textOf(node), 60)} appeared` : 'text was removed'];
    }
    return lesser ?? attributeEffect(new Map([...this.#attributes].filter(([element]) => !isForeign(element))), target);
  }
}
