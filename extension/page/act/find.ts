import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { quote } from '../../../runtime/common/quote.ts';
import type { Point } from '../../../runtime/protocol/page-link.ts';
import type { Locator, Named } from '../../../runtime/protocol/target.ts';
import { isChanging } from '../effects/changing.ts';
import { focused, isField } from '../focus.ts';
import { isFrame, mapped, placementOf, shownSlotsIn, slotFor } from '../frame-slots.ts';
import { named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { withMeaning } from '../routine/match.ts';
import { contextOf } from '../row.ts';
import { hitAt } from '../see/box.ts';
import { hasAtMost } from '../see/handlers.ts';
import { refuseIfProbing } from '../see/held-secrets.ts';
import { isLegible } from '../see/legibility.ts';
import { findLayers } from '../see/modal.ts';
import { collapse, nameOf } from '../see/name.ts';
import { Pace } from '../see/pace.ts';
import { isControl, roleOf } from '../see/role.ts';
import { maskText } from '../see/secrets.ts';
import { whileStill } from '../see/still.ts';
import { allRoots, closestOf, labelsOf } from '../see/tree.ts';
import { undrawnRowsIn } from '../see/undrawn.ts';
import { isRendered, isSeen } from '../see/visibility.ts';

export interface Matches {
  /** The best few, all of one rank. A lower rank is a closer match. */
  found: Named[];
  /** The words around each, which tell the model which is which. */
  places: string[];
  count: number;
  rank: number;
  /** The frames that are still to be searched. */
  slots: number[];
  /** Nothing matches, and the page shows that it is still changing. */
  passing: boolean;
  /** False when time ran out before every element was looked at. */
  complete: boolean;
  /** When nothing matches: the lists that have more rows than they have drawn. */
  undrawn: string[];
}

/** An element of this document, or the frame that the search goes on in. */
export type Lead = { found: Named | null } | { slot: number; point: Point };

const LISTED = 6;
const TIME_MS = 4000;
const LABELLED = `input, select, textarea, button, [contenteditable], [role], [aria-label], [aria-labelledby], [title],
  fieldset:has([type=radio])`;
const NO_MATCH = 99;

const TYPOGRAPHIC = /[‘’ʼ“”„‐‑–—]/g;
const asTyped = (mark: string): string => ('‘’ʼ'.includes(mark) ? "'" : '“”„'.includes(mark) ? '"' : '-');

/** Without capitals, and with quotes and dashes as a keyboard has them, which is how models write them. */
export const folded = (text: string): string => collapse(text).toLowerCase().replace(TYPOGRAPHIC, asTyped);

/** Exact, then but for case and a label's trailing marks, then in part. */
export function rankOf(text: string, wanted: string): number {
  if (collapse(text) === collapse(wanted)) return 0;
  if (folded(text).replace(/[\s:*：]+$/, '') === folded(wanted)) return 1;
  return folded(text).includes(folded(wanted)) ? 2 : NO_MATCH;
}

function select(roots: ParentNode[], css: string): Element[] {
  refuseIfProbing(css);
  try {
    return roots.flatMap((root) => [...root.querySelectorAll(css)]);
  } catch {
    throw new PageRefusal('INVALID_ARGUMENT', `${quote(css)} is not a CSS selector. Correct it and call again.`);
  }
}

/** The innermost elements whose text has these words. */
export function holdersOf(root: ParentNode, wanted: string, holders: Element[] = []): Element[] {
  for (const child of root.children) {
    if (child.matches('head, script, style, textarea') || !folded(child.textContent).includes(wanted)) continue;
    const before = holders.length;
    if (holdersOf(child, wanted, holders).length === before) holders.push(child);
  }
  return holders;
}

/** Text inside a control, or in its label, stands for that control. */
function controlAround(element: Element): Element {
  const control = closestOf(element, (each) => each instanceof HTMLLabelElement || isControl(each));
  if (control instanceof HTMLLabelElement) return control.control ?? control;
  return control && hasAtMost(30, control) && !(control as HTMLElement).isContentEditable ? control : element;
}

function rankByName(elements: Element[], name: string, pace: Pace): Array<[Element, number]> {
  return elements.map((element) => [element, pace.isOver ? NO_MATCH : rankOf(nameOf(element), name)]);
}

function candidatesFor(locator: Locator, roots: ParentNode[], pace: Pace): Array<[Element, number]> {
  if (locator.by === 'css') return select(roots, locator.value).map((element) => [element, 0]);
  if (locator.by === 'meaning')
    return withMeaning(locator.meaning, (css) => select(roots, css), pace).map((element) => [element, 0]);
  if (locator.by === 'role') {
    const { role, name } = locator;
    const withRole = select(roots, '*').filter((element) => roleOf(element) === role);
    return name === undefined ? withRole.map((element) => [element, 0]) : rankByName(withRole, name, pace);
  }
  const { by, value } = locator;
  const byText = (by === 'text' ? roots.flatMap((root) => holdersOf(root, folded(value))) : [])
    .filter(isRendered)
    .map((holder): [Element, number] => [controlAround(holder), rankOf(maskKnown(holder.textContent), value)]);
  if (byText.some(([, rank]) => rank === 0)) return byText;
  return [...byText, ...rankByName(select(roots, `${LABELLED}, img[alt]`), value, pace)];
}

function placeOf(element: Element): string {
  const shown = contextOf(element)?.pieces.filter(
    ({ holder }) => isSeen(holder) && isLegible(holder, getComputedStyle(holder)) && !closestOf(holder, isField),
  );
  return maskText(shown?.map(({ text }) => text).join(' ') ?? '');
}

export function find(locator: Locator): Matches {
  return whileStill(() => matchesOf(locator));
}

function matchesOf(locator: Locator): Matches {
  const pace = new Pace(TIME_MS);
  const roots = allRoots(document);
  const matching = candidatesFor(locator, roots, pace).filter(([, rank]) => rank < NO_MATCH);
  const modal = matching.length > 1 ? findLayers().modal : undefined;
  const ranks = new Map<Element, number>();
  for (const [element, closeness] of matching) {
    if (pace.isOver) break;
    const shown = [element, ...labelsOf(element)].some(isSeen);
    const behind = modal && !closestOf(element, (each) => modal.includes(each));
    // What a person could use comes first, and a control before mere text that reads alike.
    const rank =
      (shown ? 0 : 40) + (behind ? 10 : 0) + 2 * closeness + (locator.by === 'css' || isControl(element) ? 0 : 1);
    ranks.set(element, Math.min(rank, ranks.get(element) ?? NO_MATCH));
  }
  const complete = !pace.isOver;
  const rank = Math.min(NO_MATCH, ...new Set(ranks.values()));
  const best = [...ranks.keys()].filter((element) => ranks.get(element) === rank);
  const listed = best.slice(0, LISTED);
  return {
    found: listed.map(named),
    places: best.length > 1 ? listed.map(placeOf) : [],
    count: best.length,
    rank,
    slots: shownSlotsIn(roots),
    complete,
    undrawn: best.length === 0 ? undrawnRowsIn(roots) : [],
    passing: best.length === 0 && isChanging(),
  };
}

export function findAt(point: Point): Lead {
  const hit = hitAt(point.x, point.y);
  if (isFrame(hit)) return { slot: slotFor(hit), point: mapped(placementOf(hit).inverse(), point) };
  return { found: hit && named(controlAround(hit)) };
}

export function findFocus(): Lead {
  const element = focused();
  return isFrame(element) ? { slot: slotFor(element), point: { x: 0, y: 0 } } : { found: element && named(element) };
}
