// Finds the tables and lists of a document, and picks the one that is meant.
import type { Shape } from '../../../runtime/protocol/table-link.ts';
import { findLayers } from '../see/modal.ts';
import { rectOf } from '../see/still.ts';
import { bodyTableOf } from '../see/tables.ts';
import { allRoots, childrenOf, closestOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import { Cards, cardsUnder } from './cards.ts';
import { Grid } from './grid.ts';
import { linesOf, TABLES } from './grid-lines.ts';
import { boxOfRow, type Source } from './source.ts';

export interface Candidate {
  source: Source;
  /** Roughly, how many cells it has. */
  score: number;
}

const FURNITURE = 'nav, aside, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=listbox]';
const PAGE_EDGES =
  'body > header, body > footer, body > * > header, body > * > footer, [role=banner], [role=contentinfo]';
const MAX_ELEMENTS = 30_000;
const MAX_COUNTED_COLUMNS = 8;
/** Markup that says it is a table is surer to be data than elements that only look alike. */
const TABLE_WEIGHT = 3;

export const isWithin = (element: Element, holder: Element): boolean =>
  closestOf(element, (each) => each === holder) !== undefined;

export const precedes = (one: Element, other: Element): boolean =>
  Boolean(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);

/** The tables that hold data. One that holds other tables and has no header only lays out the page. */
export function shownTables(): Element[] {
  return allRoots(document)
    .flatMap((root) => [...root.querySelectorAll(TABLES)])
    .filter((table) => isSeen(table) && !bodyTableOf(table))
    .filter((table) => !table.querySelector(TABLES) || linesOf(table).headers.length > 0);
}

/** Pinned columns in a table of their own: it touches the other, and their rows are level. */
function isPinnedBeside(table: Element, other: Element): boolean {
  const [box, otherBox] = [rectOf(table), rectOf(other)];
  const touches = box.left <= otherBox.right + 2 && otherBox.left <= box.right + 2;
  if (table === other || !touches || Math.abs(box.top - otherBox.top) > 2 || isWithin(other, table)) return false;
  const [rows, otherRows] = [new Grid(table).rows(), new Grid(other).rows()];
  const [last, otherLast] = [rows.at(-1), otherRows.at(-1)];
  if (!last || !otherLast || rows.length !== otherRows.length) return false;
  const { top, height } = boxOfRow(last.element);
  return Math.abs(top - boxOfRow(otherLast.element).top) < 0.75 * height;
}

function grids(): Candidate[] {
  const widestFirst = (one: Element, other: Element): number => rectOf(other).width - rectOf(one).width;
  const tables = shownTables();
  const pinned = new Map<Element, Element[]>();
  for (const table of tables.toSorted(widestFirst)) {
    const main = [...pinned.keys()].find((other) => isPinnedBeside(other, table));
    if (main) pinned.get(main)?.push(table);
    else pinned.set(table, []);
  }
  return tables
    .filter((table) => pinned.has(table))
    .map((table) => {
      const source = new Grid(table, pinned.get(table));
      const rows = source.rows();
      const sample = source.read(rows.slice(0, 3));
      const columns = Math.max(sample.headers.length, ...sample.rows.map(({ cells }) => cells.length));
      const count = Math.max(source.declared() ?? 0, rows.length, sample.headers.length > 0 ? 1 : 0);
      return { source, score: TABLE_WEIGHT * count * Math.min(columns, MAX_COUNTED_COLUMNS) };
    });
}

function lists(start: Element, tables: Set<Element>): Candidate[] {
  const found: Candidate[] = [];
  const queue = [start];
  for (const element of queue) {
    if (queue.length > MAX_ELEMENTS) break;
    const isAside = element !== start && element.matches(`${FURNITURE}, ${PAGE_EDGES}, reins-presence, svg`);
    if (isAside || tables.has(element)) continue;
    const cards = cardsUnder(element);
    const width = cards && isSeen(element) ? cards.width() : 0;
    const count = cards?.rows().length ?? 0;
    // A list of single words or links is more often a menu than data.
    const weight = width < 1.5 ? 0.2 : Math.min(width, MAX_COUNTED_COLUMNS);
    if (cards && width > 0) found.push({ source: cards, score: Math.max(count, cards.declared() ?? 0) * weight });
    if (width > 0 && count > 8) continue;
    for (const child of childrenOf(element)) if (child instanceof Element && child.firstChild) queue.push(child);
  }
  return found;
}

const best = (candidates: Candidate[]): Candidate | undefined =>
  candidates.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score)[0];

/** The table that the target is, holds or lies in. A heading stands for the table after it. */
function meantBy(target: Element, tables: Candidate[], all: Candidate[]): Candidate | undefined {
  const table = closestOf(target, (each) => each.matches(TABLES));
  const region = (table && bodyTableOf(table)) ?? target;
  const roots = new Set(tables.map(({ source }) => source.root));
  const own = tables.find(({ source }) => source.root === region);
  const inside = best([...tables.filter(({ source }) => isWithin(source.root, region)), ...lists(region, roots)]);
  const holds = ({ source }: Candidate): boolean => source.root !== region && isWithin(region, source.root);
  const around = tables.findLast(holds) ?? all.filter(({ score }) => score >= 6).findLast(holds);
  const isOneCard =
    around?.source.rows().some(({ element }) => element === region) && around.score > (inside?.score ?? 0);
  const after = all
    .filter(({ source, score }) => score >= 4 && precedes(region, source.root))
    .sort((one, other) => (precedes(one.source.root, other.source.root) ? -1 : 1))[0];
  const isHeading = region.closest('h1, h2, h3, h4, h5, h6, [role=heading], legend') !== null;
  return own ?? (isOneCard ? around : inside) ?? around ?? (isHeading ? after : undefined);
}

/** With no target: the largest, in the dialog that is in front if that has one. */
export function choose(target: Element | undefined): (Candidate & { others: number }) | undefined {
  const tables = grids();
  const all = [...tables, ...lists(document.documentElement, new Set(tables.map(({ source }) => source.root)))];
  const { modal = [] } = findLayers();
  const inFront = all.filter(({ source, score }) => score >= 6 && modal.some((layer) => isWithin(source.root, layer)));
  const chosen = target ? meantBy(target, tables, all) : (best(inFront) ?? best(all));
  return chosen && { ...chosen, others: target ? 0 : tables.filter((table) => table !== chosen).length };
}

function sourcesLike({ kind, words }: Omit<Shape, 'nth'>): Source[] {
  if (kind === 'list') {
    const holders = allRoots(document).flatMap((root) => [...root.querySelectorAll(words[0] ?? '')]);
    return holders.map((holder) => Cards.from(holder, words)).filter((cards) => cards.rows().length > 0);
  }
  // Which columns are drawn may depend on how far the table is scrolled.
  const isAlike = (own: string[]): boolean => own.filter((word) => words.includes(word)).length >= 0.7 * own.length;
  return grids().flatMap(({ source }) => (isAlike(source.words()) ? source : []));
}

export function shapeOf(source: Source): Shape {
  const shape = { kind: source.kind, words: source.words() };
  return {
    ...shape,
    nth: Math.max(
      0,
      sourcesLike(shape).findIndex(({ root }) => root === source.root),
    ),
  };
}

export function findAgain(shape: Shape): Source | undefined {
  const alike = sourcesLike(shape);
  if (shape.kind === 'table') return alike[shape.nth];
  // Bare elements such as `div` are everywhere, and their number before the list may change from page to page.
  const isBare = !/[.#]/.test(shape.words.join(''));
  return isBare ? alike.sort((one, other) => sizeOf(other) - sizeOf(one))[0] : alike[shape.nth];
}

const sizeOf = (source: Source): number => (source instanceof Cards ? source.width() * source.rows().length : 0);
