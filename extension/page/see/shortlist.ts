import { hasAtMost } from './handlers.ts';
import type { Pace } from './pace.ts';
import { isRole } from './role.ts';
import { referencedBy, shadowOf } from './tree.ts';

const MAX_PLACES = 500;
/** These can be on an element's line without being anywhere in the page. */
const STATES = new Set(
  'checked selected pressed expanded collapsed current disabled required readonly invalid iframe scrollable hidden'.split(
    ' ',
  ),
);
const SPOKEN = ['aria-label', 'title', 'placeholder', 'alt', 'aria-valuetext'];
const ROW = 'tr, li, [role=row], [role=listitem]';

export function fold(text: string): string {
  return (/^[\0-~]*$/.test(text) ? text : text.normalize('NFKD').replace(/\p{M}/gu, '')).toLowerCase();
}

/**
 * The places that have the rarest of some words, and the frames. Reading the markup takes a tenth of the time of
 * working out what is seen, so a search of a large page starts here. Undefined if that narrows nothing down.
 */
export async function shortlist(words: string[], pace: Pace): Promise<Node[] | undefined> {
  const places = new Map(
    words.filter((word) => !isRole(word) && !STATES.has(word)).map((word) => [word, [] as Node[]]),
  );
  const frames: Node[] = [];
  const roots: Node[] = [document];
  let steps = 0;
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (++steps % 256 === 0 && pace.isDue) await pace.rest();
      if (places.size === 0 || (steps % 256 === 0 && pace.isOver)) return undefined;
      if (node instanceof Element) {
        const shadow = shadowOf(node);
        if (shadow) roots.push(shadow);
        if (node.matches('iframe, frame, object, embed')) frames.push(node);
      }
      const text = fold(node instanceof Element ? wordsOn(node) : (node as Text).data);
      if (!text) continue;
      for (const [word, found] of places) if (text.includes(word) && found.push(node) > MAX_PLACES) places.delete(word);
    }
  }
  const [rarest] = [...places.values()]
    .filter(({ length }) => length > 0)
    .sort((one, other) => one.length - other.length);
  return rarest && [...rarest.flatMap(withWhatItNames), ...frames];
}

function wordsOn(element: Element): string {
  const value = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : '';
  if (!element.hasAttributes()) return value;
  const labels = referencedBy(element, 'aria-labelledby').map(({ textContent }) => textContent);
  return [value, ...labels, ...SPOKEN.map((name) => element.getAttribute(name))].filter(Boolean).join(' ');
}

/** A match is shown with the rest of its row, and a label's text is on its field's line. */
function withWhatItNames(node: Node): Node[] {
  const element = node instanceof Element ? node : node.parentElement;
  return [node, element?.closest('label')?.control].flatMap((each) => {
    const row = (each instanceof Element ? each : each?.parentElement)?.closest(ROW);
    return (row && hasAtMost(150, row) ? row : each) ?? [];
  });
}
