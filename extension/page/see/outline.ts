import { bytesOf, type Line } from '../../../runtime/common/element-line.ts';
import { idFor } from '../refs.ts';
import { keyOf, wasKeyed } from './keys.ts';
import { nameOf } from './name.ts';
import { firstIndex } from './order.ts';
import { ariaRoleOf } from './role.ts';
import { levelOf } from './route.ts';
import { isSeen } from './visibility.ts';

const LANDMARKS = new Set('banner complementary contentinfo form main navigation region search'.split(' '));
const SIGNPOSTS = `h1, h2, h3, h4, main, nav, aside, header, footer, search, form[aria-label], section[aria-label],
  [role]:is(${['heading', ...LANDMARKS].map((role) => `[role=${role}]`)})`;
const CONTROLS = 'a[href], button, input, select, textarea, summary';
const MAX_CANDIDATES = 600;

/** At most `count` of them, evenly spread, with the first and the last. */
function spread<Each>(all: ArrayLike<Each>, count: number): Each[] {
  if (all.length <= count) return Array.from(all);
  const step = (all.length - 1) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, rank) => all[Math.round(rank * step)] as Each);
}

/** The headings and landmarks that are not among the lines shown: the most important that fit. */
export function outline(shown: Set<string>, budget: number): { entries: Line[]; bytes: number; omitted: number } {
  const found = document.querySelectorAll(SIGNPOSTS);
  const candidates = spread(found, MAX_CANDIDATES).flatMap((element) => {
    const role = ariaRoleOf(element);
    if ((role !== 'heading' && !LANDMARKS.has(role)) || wasKeyed(element, shown) || !element.checkVisibility())
      return [];
    return [{ element, role, rank: role === 'heading' ? levelOf(element) : 1 }];
  });
  const room = Math.floor(budget / 24);
  const upTo = (rank: number): typeof candidates => candidates.filter((each) => each.rank <= rank);
  const deepest = [6, 3, 2].find((rank) => upTo(rank).length <= room) ?? 2;
  const wanted = upTo(deepest).length < room / 4 ? upTo(deepest + 1) : upTo(deepest);
  const named = spread(wanted, room)
    .filter(({ element }) => isSeen(element))
    .map(({ element, role, rank }) => {
      const name = nameOf(element, role).replace(/\s*[¶#]$/, '');
      const clipped = name.length > 48 ? `${name.slice(0, 47).toWellFormed()}…` : name;
      const marks = role === 'heading' ? `h${rank}` : role;
      return { element, role, name: clipped, marks, cost: bytesOf(marks + JSON.stringify(clipped)) + 11 };
    });
  const costOf = (some: typeof named): number => some.reduce((sum, { cost }) => sum + cost, 0);
  let chosen = named;
  while (costOf(chosen) > budget) chosen = spread(named, chosen.length - 1);
  return {
    entries: chosen.map(({ element, role, name, marks }) => ({
      key: keyOf(element),
      depth: 0,
      role,
      name,
      marks,
      id: idFor(element),
    })),
    bytes: costOf(chosen),
    omitted: candidates.length - chosen.length + Math.max(0, found.length - MAX_CANDIDATES),
  };
}

/** About how many native controls remain to be shown, on each side of the top of the screen. */
export function controlsLeft(shown: Set<string>): { above: number; below: number } {
  const controls = document.querySelectorAll(CONTROLS);
  const sample = spread(controls, 400);
  const left = sample.filter((each) => !wasKeyed(each, shown) && each.checkVisibility());
  const above = firstIndex(left.length, (index) => (left[index]?.getBoundingClientRect().bottom ?? 0) > 0);
  const scale = controls.length / Math.max(1, sample.length);
  return { above: Math.round(above * scale), below: Math.round((left.length - above) * scale) };
}
