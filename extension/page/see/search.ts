import { type Line, NAME_LIMIT } from '../../../runtime/common/element-line.ts';
import { quote } from '../../../runtime/common/quote.ts';
import type { Query } from '../../../runtime/protocol/seeing-link.ts';
import { slotFor } from '../frame-slots.ts';
import { elementFor, idFor } from '../refs.ts';
import { intersect } from './box.ts';
import { type Description, describe, optionsMark } from './describe.ts';
import { hiddenRoots } from './hidden-root.ts';
import { boxOfItem, type Item, isOnScreen } from './item.ts';
import { keyOf } from './keys.ts';
import { type Matcher, matcherFor } from './matcher.ts';
import { findLayers } from './modal.ts';
import { collapse, nameOf, seenTextOf } from './name.ts';
import { Pace } from './pace.ts';
import { handlesOf } from './picks.ts';
import { regionOf } from './route.ts';
import { maskText } from './secrets.ts';
import { shortlist } from './shortlist.ts';
import { shownValueOf } from './state.ts';
import { allRoots, closestOf, parentOf } from './tree.ts';
import { isMostlyUndrawn, PARTLY_DRAWN, undrawnRowsIn } from './undrawn.ts';
import { isSeen } from './visibility.ts';
import { walk } from './walk.ts';

export interface Match {
  /** The line that matched, then the controls of its row. */
  lines: Line[];
  /** 1 or more when every word is there. */
  score: number;
  point?: { x: number; y: number };
  away?: string;
}

export interface Findings {
  matches: Match[];
  /** How many lines have every word. */
  total: number;
  slots: { slot: number; away?: string }[];
  complete: boolean;
  /** The lists that have drawn only some of their rows. */
  undrawn: string[];
  loading?: boolean;
}

interface Hit {
  item: Item;
  description: Description;
  score: number;
}

const TIME_MS = 6000;
const LARGE = 2500;
const KEPT = 40;
/** With no more matches than this, there is room for the cells of their rows. */
const FEW = 3;
const MAX_CELLS = 20;
const SNIPPET = 160;
const VALUE_CHARACTERS = 16_000_000;

export async function search({ query, region }: { query: Query; region?: number }): Promise<Findings> {
  const matcher = matcherFor(query);
  const pace = new Pace(TIME_MS);
  const within = region === undefined ? undefined : regionOf(elementFor(region));
  const findings = await (within ? searchIn(within, matcher, pace) : searchPage(matcher, pace));
  const wholePage = findings.total === 0 ? allRoots(document) : [document];
  const counted = undrawnRowsIn(within?.filter((node) => node instanceof Element) ?? wholePage);
  const loading = findings.total === 0 && hiddenRoots().length > 0;
  return { ...findings, undrawn: counted.length > 0 ? counted : findings.undrawn, loading };
}

async function searchPage(matcher: Matcher, pace: Pace): Promise<Findings> {
  const isLarge = document.getElementsByTagName('*')[LARGE] !== undefined;
  const likely = isLarge ? await shortlist(matcher.words, pace) : undefined;
  const early = likely && (await searchIn(likely, matcher, pace));
  if (early?.total) return early;
  // A word may be split between elements, or drawn by a style sheet.
  const thorough = await searchIn(undefined, matcher, pace);
  return early && !thorough.complete && thorough.total === 0 ? { ...early, complete: false } : thorough;
}

async function searchIn(within: Node[] | undefined, matcher: Matcher, pace: Pace): Promise<Findings> {
  const findings: Findings = { matches: [], total: 0, slots: [], complete: true, undrawn: [] };
  let hits: Hit[] = [];
  const best = (): Hit[] => hits.sort((one, other) => other.score - one.score).slice(0, KEPT);
  for (const item of walk({ skim: true, within })) {
    if (pace.isDue) await pace.rest();
    if (pace.isOver || item?.truncated) findings.complete = false;
    if (pace.isOver) break;
    if (item?.scrolls && isMostlyUndrawn(item.node as Element)) findings.undrawn = [PARTLY_DRAWN];
    if (item?.role === 'iframe') findings.slots.push({ slot: slotFor(item.node as Element), away: awayOf(item) });
    const hit = item && hitOn(item, matcher);
    if (!hit) continue;
    if (hit.score >= 1) findings.total++;
    if (hits.push(hit) > 10 * KEPT) hits = best();
  }
  const { modal } = findLayers();
  findings.matches = best()
    .filter(({ score, item }) => item.node.isConnected && (score >= 1 || findings.total === 0))
    .map((hit) => {
      const match = matchOf(hit, matcher, modal);
      if (hit.score >= 1 && findings.total <= FEW) match.lines.push(...gridCellsOf(hit.item));
      return match;
    });
  return findings;
}

function hitOn(item: Item, matcher: Matcher): Hit | undefined {
  const { node, role, text } = item;
  // Most of a large page is plain text, links and buttons, which can be ruled out without describing them.
  const isPlain =
    (node instanceof HTMLAnchorElement || node instanceof HTMLButtonElement) &&
    !node.firstElementChild &&
    !node.matches('[aria-label], [aria-labelledby], [title], :disabled, [aria-expanded], [aria-pressed]');
  const plain = text ?? (isPlain ? collapse(node.textContent) || undefined : undefined);
  // A role matches only as a whole word, or "Bob" would find every combobox.
  const roleWord = role && (matcher.words.length === 0 || matcher.words.includes(role)) ? role : '';
  if (plain !== undefined && !matcher.share(plain) && !(roleWord && matcher.share(`${roleWord} ${plain}`)))
    return undefined;
  const description = describe(item);
  const { name, marks = '' } = description;
  const whole = role ? `${roleWord} ${name} ${marks.replace(/\w+=/g, '')}` : '';
  let score = Math.max(matcher.share(name), whole ? Math.min(1, matcher.share(whole)) : 0);
  if (node instanceof HTMLSelectElement) {
    const options = [...node.options].filter(({ label }) => matcher.share(maskText(label)) >= 1);
    if (options.length > 0) {
      description.marks = marks.replace(
        / options=.*"(?: and \d+ more)?/,
        () => ` matching ${optionsMark(options, 200)}`,
      );
      score = Math.max(score, 2);
    }
  }
  const passage = score < 1 && role && node instanceof Element && matchPastTheCut(item, node, matcher);
  if (passage) {
    description.marks = `${description.marks} matching ${quote(passage, 2 * SNIPPET)}`.trim();
    score = 1;
  }
  if (score === 0) return undefined;
  const bonus = (item.hasRef ? 0.02 : 0) + (isOnScreen(item) ? 0.01 : 0);
  return { item, description, score: score < 1 ? score * 0.9 + bonus : score + bonus };
}

/** A line shows only the start of a long value or name. This is the passage of the rest that matches. */
function matchPastTheCut({ role, spelledOut, hasRef }: Item, element: Element, matcher: Matcher): string | undefined {
  const name = hasRef && !spelledOut && role !== 'row' ? nameOf(element, role) : '';
  const whole = [shownValueOf(element, VALUE_CHARACTERS) ?? '', name].find(
    (text) => text.length > NAME_LIMIT && matcher.share(text) >= 1,
  );
  return whole && snippet(whole, matcher.indexIn(whole));
}

function matchOf({ item, description, score }: Hit, matcher: Matcher, modal: Element[] | undefined): Match {
  const lineOf = (each: Item, described: Description, depth: number): Line => ({
    key: keyOf(each.node, each.part),
    depth,
    ...described,
    id: handlesOf(each).id,
  });
  const others = (item.group ?? []).filter((each) => each !== item);
  const line = lineOf(item.role === 'heading' ? { ...item, hasRef: true } : item, description, 0);
  if (item.text) line.name = snippet(item.text, matcher.indexIn(item.text));
  const context = item.role && others.flatMap(({ text }) => text ?? []).join(' ');
  if (context) line.marks = `${line.marks} in ${quote(context, 60)}`.trim();
  const controls = others.filter((each) => each.hasRef && (!item.role || each.role !== item.role)).slice(0, 4);
  const lines = [line, ...controls.map((each) => lineOf(each, describe(each), 1))];
  const element = item.node instanceof Element ? item.node : parentOf(item.node);
  if (modal && !closestOf(element, (each) => modal.includes(each))) return { lines, score, away: 'behind the dialog' };
  const away = awayOf(item);
  return { lines, score, away, point: !away && line.id === undefined ? pointOf(item, matcher) : undefined };
}

/** The cells of a grid can be edited or chosen, and one that is empty or says what others do has no other handle. */
function gridCellsOf(item: Item): Line[] {
  const row = [item, item.parent].find((each) => each?.role === 'row')?.node;
  const grid = row instanceof Element && row.closest('[role=grid], [role=treegrid]');
  if (!grid) return [];
  const headers = [...grid.querySelectorAll('th, [role=columnheader]')];
  const cells = [...row.querySelectorAll('td, [role=gridcell]')].filter(isSeen).slice(0, MAX_CELLS);
  return cells.map((cell) => {
    const column = cell.getAttribute('aria-colindex');
    const header = column
      ? headers.findLast((each) => each.getAttribute('aria-colindex') === column)
      : headers[[...row.children].indexOf(cell)];
    const marks = header && `column=${quote(seenTextOf(header), 40)}`;
    return { key: keyOf(cell), depth: 1, role: 'gridcell', name: seenTextOf(cell), marks, id: idFor(cell) };
  });
}

function snippet(text: string, index: number): string {
  if (text.length <= 1.5 * SNIPPET) return text;
  const start = Math.max(0, index - SNIPPET / 3) | 0;
  return `${start > 0 ? '…' : ''}${text.slice(start, start + SNIPPET)}${start + SNIPPET < text.length ? '…' : ''}`;
}

function awayOf(item: Item): string | undefined {
  if (isOnScreen(item)) return undefined;
  const [box, { clip }] = [boxOfItem(item), item.setting];
  if (box.bottom <= clip.top) return 'off screen, above';
  if (box.top >= clip.bottom) return 'off screen, below';
  return box.right <= clip.left ? 'off screen, left' : 'off screen, right';
}

/** A point on the matching words themselves where they can be found, since the middle of a wrapped text may be blank. */
function pointOf(item: Item, matcher: Matcher): { x: number; y: number } {
  const texts = document.createTreeWalker(item.node.getRootNode(), NodeFilter.SHOW_TEXT);
  texts.currentNode = item.node;
  let box = boxOfItem(item);
  let text = item.node instanceof Text ? item.node : texts.nextNode();
  for (let left = 200; item.text && text instanceof Text && left > 0; left--, text = texts.nextNode()) {
    const data = text.substringData(0, 20_000);
    if (matcher.share(data) > 0) {
      const range = new Range();
      const start = Math.min(Math.max(0, matcher.indexIn(data)), text.length);
      range.setStart(text, start);
      range.setEnd(text, Math.min(text.length, start + 4));
      const words = range.getClientRects()[0];
      if (words && words.bottom > item.setting.clip.top && words.top < item.setting.clip.bottom) box = words;
      break;
    }
    if (text === item.last) break;
  }
  const { left, right, top, bottom } = intersect(box, item.setting.clip);
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}
