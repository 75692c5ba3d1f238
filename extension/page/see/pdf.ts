// Finding the PDF that an element stands for, and getting a page ready to be printed to one.
import { frameIn } from '../frame-slots.ts';
import { elementFor } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { showsSecret, veil } from './shot.ts';
import { parentOf } from './tree.ts';
import { walk } from './walk.ts';

const SAYS_PDF = /(?<![a-z])pdf(?![a-z])/i;

/** The address of the PDF that the element embeds, or that it links to by every sign. Any link may do something. */
export function pdfAddressOf(id: number): { url: string; isLink: boolean } | null {
  const element = elementFor(id);
  if (element instanceof HTMLEmbedElement || element instanceof HTMLObjectElement) {
    const url = element instanceof HTMLEmbedElement ? element.src : element.data;
    return SAYS_PDF.test(`${element.type} ${url}`) ? { url, isLink: false } : null;
  }
  const link = element.closest('a[href]');
  if (!(link instanceof HTMLAnchorElement) || !/^(?:https?|blob|file):/.test(link.href)) return null;
  const signs = [link.pathname, link.search, link.type, link.download, link.title, link.ariaLabel, link.textContent];
  return SAYS_PDF.test(signs.join(' ')) ? { url: link.href, isLink: true } : null;
}

/** What is only transparent would still be in the file. */
function hide(element: Element): void {
  veil(element, { visibility: ['hidden', 'hidden'] });
  if (getComputedStyle(element).visibility === 'hidden') return;
  throw new PageRefusal(
    'ORIGIN_DENIED',
    "The page's style keeps showing a secret, or a frame that is not allowed, so it is not printed. Use browser_read.",
  );
}

/** Hides these frames and each element that shows a secret, until the veils are lifted. Gives the number of the latter. */
export function hideForPrint(slots: number[]): number {
  const holders = new Set<Element>();
  for (const item of walk({ skim: true })) {
    if (!item || !showsSecret(item)) continue;
    const holder = item.node instanceof Element ? item.node : parentOf(item.node);
    if (holder) holders.add(holder);
  }
  for (const element of [...holders, ...slots.map(frameIn)]) hide(element);
  return holders.size;
}
