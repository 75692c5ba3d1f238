import type { Line } from '../../../runtime/common/element-line.ts';
import type { Resume, Since } from '../../../runtime/protocol/seeing-link.ts';
import { elementFor } from '../refs.ts';
import { withChanges } from './changes.ts';
import { hiddenRoots } from './hidden-root.ts';
import { boxOfItem, type Item } from './item.ts';
import { keyOf, nodeAt } from './keys.ts';
import { findLayers, type Layers } from './modal.ts';
import { stampLook } from './mutations.ts';
import { controlsLeft, outline } from './outline.ts';
import { type PageLine, Picks } from './picks.ts';
import { type Route, regionOf } from './route.ts';
import { walk } from './walk.ts';

/** Paging shows what is on screen, then the rest from there to the end, then from the top back to there. */
const LEGS = ['screen', 'onward', 'top'] as const;

export interface LookRequest {
  budget: number;
  /** How deep its frame lies in the answer. */
  depth: number;
  /** The id of the element to stay in. */
  region?: number;
  dom?: boolean;
  resume?: Resume;
  shown?: string[];
  /** Whether to outline what is left out; `mostly` makes that the larger part, on a large page that is at its top. */
  outline?: 'too' | 'mostly';
  since?: Since;
  /** Ends the window with the screen. What changed beyond it is still found, by `since`. */
  screenOnly?: boolean;
}

export interface Look {
  lines: PageLine[];
  stamp: number;
  /** Absent when nothing is left. */
  resume?: Resume;
  folded?: boolean;
  scroll: number;
  large?: boolean;
  outlined?: boolean;
  outline?: { entries: Line[]; bytes: number; omitted: number };
  left?: { above: number; below: number };
  gone?: string[];
  /** It shows nothing because it is keeping its content hidden. */
  loading?: boolean;
}

const TIME_MS = 1500;
const SCREEN_ITEMS = 1500;
const OUTLINE_BYTES = { too: 1500, mostly: 2000 };
const BYTES_BESIDE_OUTLINE = 900;

/** One window of this document. */
export function look(request: LookRequest): Look {
  const stamp = stampLook();
  const subject = request.region === undefined ? undefined : elementFor(request.region);
  const layers = findLayers();
  const route: Route = { dom: request.dom, within: subject ? regionOf(subject) : layers.modal };
  const picks = new Picks(request.shown ?? [], { dom: request.dom, subject }, request.depth);
  const legOf = new Map<Item, Resume['leg']>();
  const resume = fill(picks, request, route, layers, legOf);
  const result: Look = { lines: [], stamp, resume, folded: !subject && Boolean(layers.modal), scroll: scrollY };
  if (picks.used === 0 && !request.resume && !subject) result.loading = hiddenRoots().length > 0;
  if (request.since) return { ...result, ...withChanges(picks, request.since, !resume, layers.modal) };
  if (resume && !route.within) {
    if (request.outline) {
      result.large = isLarge();
      result.outlined = request.outline === 'mostly' && result.large && scrollY === 0;
      const giveBack = (budget: number): void => {
        // The earliest of them is where the next window starts. A container comes back with its content.
        const first = picks.shrinkTo(budget).findLast((item) => legOf.has(item));
        if (first) Object.assign(resume, { leg: legOf.get(first), next: keyOf(first.node, first.part) });
      };
      const room = OUTLINE_BYTES[result.outlined ? 'mostly' : 'too'];
      giveBack(result.outlined ? BYTES_BESIDE_OUTLINE : request.budget - room / 3);
      result.outline = outline(picks.keys(), room);
      giveBack(request.budget - result.outline.bytes);
    }
    result.left = controlsLeft(picks.keys());
  }
  return { ...result, lines: picks.lines() };
}

function fill(
  picks: Picks,
  { budget, screenOnly, resume = { leg: 'screen' } }: LookRequest,
  route: Route,
  { pinned }: Layers,
  legOf: Map<Item, Resume['leg']>,
): Resume | undefined {
  const deadline = performance.now() + TIME_MS;
  let { anchor, next } = resume;
  const covered = new Set<Element>();
  for (const leg of LEGS.slice(LEGS.indexOf(resume.leg))) {
    if (leg === 'onward' && screenOnly && !route.within) return { leg, anchor };
    let items: Iterable<Item | undefined>;
    if (leg === 'screen') {
      const onScreen = gather(walk({ ...route, screen: { pinned }, covered }), deadline);
      anchor ??= anchorAmong(onScreen);
      items = floatingFirst(onScreen);
    } else {
      const from = (next && nodeAt(next)) || (leg === 'onward' && anchor ? nodeAt(anchor) : undefined);
      if (leg === 'onward' && !from) anchor = undefined;
      // With no anchor, the leg onward has been through the whole page.
      if (leg === 'top' && !anchor) break;
      items = walk({ ...route, from, covered: leg === 'onward' ? covered : undefined });
    }
    next = undefined;
    for (const item of items) {
      if (!item) continue;
      const key = keyOf(item.node, item.part);
      if (leg === 'top' && key === anchor) break;
      const late = picks.used > 0 && performance.now() > deadline;
      if (late || !picks.take(item, budget)) return { leg, anchor, next: key };
      legOf.set(item, leg);
    }
  }
  return undefined;
}

function gather(items: Iterable<Item | undefined>, deadline: number): Item[] {
  const gathered: Item[] = [];
  for (const item of items) {
    if (item) gathered.push(item);
    if (gathered.length >= SCREEN_ITEMS || (!item && performance.now() > deadline)) break;
  }
  return gathered;
}

/** Popups come last in the tree, and a crowded screen must not push them out. */
function floatingFirst(items: Item[]): Item[] {
  return [...items.filter(({ setting }) => setting.floating).slice(-30), ...items];
}

/** Reading goes on from the middle column, not from a sidebar. */
function anchorAmong(items: Item[]): string | undefined {
  const inPage = items.filter(
    ({ setting, node }) => !setting.floating && !(node instanceof Element && node.clientHeight > innerHeight),
  );
  const isCentral = (item: Item): boolean => {
    const { left, right, top } = boxOfItem(item);
    return left < 0.6 * innerWidth && right > 0.3 * innerWidth && top > 0.2 * innerHeight;
  };
  const anchor = inPage.find(isCentral) ?? inPage[0];
  return anchor && keyOf(anchor.node);
}

function isLarge(): boolean {
  const root = document.documentElement;
  return root.scrollHeight > 8 * innerHeight || root.getElementsByTagName('*')[3000] !== undefined;
}
