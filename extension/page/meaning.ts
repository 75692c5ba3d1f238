import { changesByItself } from './effects/ambient.ts';
import { type Context, contextOf, type Piece, piecesIn, twinsOf } from './row.ts';
import { hasAtMost } from './see/handlers.ts';
import { collapse, nameOf } from './see/name.ts';
import { ariaRoleOf, roleOf } from './see/role.ts';
import { closestOf } from './see/tree.ts';

/** What an element stood for when it was shown: its role, its name, and the row or group that identifies it. */
export interface Meaning {
  role: string;
  name: string;
  context?: Context;
}

const STATUS = '[role=status], [role=timer], [aria-live], time, progress, [class*=status], [class*=badge]';
const OWN_DOING_MS = 3000;

const COUNTDOWN = /\d+ ?(?:s|secs?|seconds?)\b|\d+ ?秒/gi;
/** Times, amounts and shares, which tick in a row that is still the same row. */
const TICKING =
  /\d+:\d\d(?::\d\d)?|\d+ ?(?:[smh]|secs?|seconds?|mins?|minutes?|hours?)\b|\d+ ?(?:秒|分钟|小时|%)|[-+]?\d[\d,]*\.\d\d\b/gi;
const withoutTicks = (text: string): string => text.replace(TICKING, '#');
const withoutDigits = (text: string): string => text.replace(/\d+(?:[.,]\d+)*/g, '#');

let lastSteps: Array<{ element: Element; at: number }> = [];

/** What our own step then changes around its target is no sign of recycling. */
export function noteStepOn(element: Element): void {
  lastSteps = [...lastSteps.slice(-19), { element, at: performance.now() }];
}

const steppedIn = (container: Element): boolean =>
  lastSteps.some(({ element, at }) => performance.now() - at < OWN_DOING_MS && container.contains(element));

export function meaningOf(element: Element, role = roleOf(element), name = nameOf(element, role)): Meaning {
  return { role, name, context: contextOf(element) };
}

/** What differs, if the element no longer means what it did. */
export function shiftOf(element: Element, before: Meaning, now: Meaning): 'name' | 'context' | undefined {
  // An element with no role turns out to be clickable, or stops looking so, without becoming another thing.
  const plain = [before.role, now.role].includes('clickable') && [before.role, now.role].includes(plainRoleOf(element));
  if (before.role !== now.role && !plain) return 'name';
  if (before.role === now.role && !isSameName(element, before.name, now.name)) return 'name';
  return before.context && !isSameContext(element, before.context) ? 'context' : undefined;
}

const plainRoleOf = (element: Element): string => ariaRoleOf(element).replace('none', 'generic');

function isSameName(element: Element, before: string, now: string): boolean {
  if (before === now || isHoverLabel(element, before, now)) return true;
  if (!mayBeTicking(element, before, now)) return false;
  const countsDown =
    /\p{L}{2}/u.test(now.replace(COUNTDOWN, '')) && before.replace(COUNTDOWN, '') === now.replace(COUNTDOWN, '');
  return countsDown || changesByItself(element) || steppedIn(element);
}

/** An icon is named by its `title`, and may show the first words of that as a label while the pointer is near. */
function isHoverLabel(element: Element, before: string, now: string): boolean {
  const title = collapse(element.getAttribute('title') ?? '');
  const isShortFor = (label: string, name: string): boolean => name === title && title.startsWith(`${label} `);
  return isShortFor(now, before) || isShortFor(before, now);
}

/** Only its numbers differ, they are no price, and they are not what tells it from its neighbours. */
export function mayBeTicking(element: Element, before: string, now: string): boolean {
  if (before === now || withoutDigits(before) !== withoutDigits(now) || /[$€£¥]|\d\.\d\d\b/.test(now)) return false;
  const cousins = twinsOf(element.parentElement ?? element).flatMap((twin) =>
    hasAtMost(20, twin) ? [...twin.children] : [],
  );
  return ![...twinsOf(element), ...cousins].some((other) => withoutDigits(nameOf(other)) === withoutDigits(now));
}

function isSameContext(element: Element, { group, pieces, beside }: Context): boolean {
  const holder = !beside && isWithin(element, group) ? group : contextOf(element)?.group;
  const now = holder ? piecesIn(holder, element).map(({ text }) => text) : [];
  const missing = pieces.filter((piece) => !now.includes(piece.text) && !isOurTyping(piece));
  if (missing.length === 0) return true;
  if (!holder) return false;
  if (missing.every((piece) => isCountOfOurTicks(piece, now))) return true;

  const blurFor = ({ holder: each }: Piece) => (changesByItself(each) ? withoutDigits : withoutTicks);
  const isStill = (piece: Piece): boolean => now.map(blurFor(piece)).includes(blurFor(piece)(piece.text));
  const neighbours = twinsOf(holder).flatMap((twin) => piecesIn(twin).map(({ text }) => text));
  const identifying = pieces.find((piece) => {
    const blurred = blurFor(piece)(piece.text);
    return /\p{L}/u.test(blurred) && !neighbours.map(blurFor(piece)).includes(blurred);
  });
  if (!identifying || !isStill(identifying)) return false;
  // After a press on this very element, a changed row may be the next one moved up.
  const ourDoing = steppedIn(holder) && !steppedIn(element);
  return ourDoing || missing.every((piece) => isStill(piece) || piece.holder.closest(STATUS));
}

/** A title such as "Selected (2)" counts the boxes that our own steps have just ticked. */
function isCountOfOurTicks({ text }: Piece, now: string[]): boolean {
  const withoutCount = (title: string): string => title.replace(/\(\d+\)/, '(#)');
  const last = lastSteps.at(-1);
  if (!last?.element.isConnected || performance.now() - last.at > OWN_DOING_MS) return false;
  return roleOf(last.element) === 'checkbox' && now.map(withoutCount).includes(withoutCount(text));
}

const isOurTyping = ({ holder }: Piece): boolean => holder instanceof HTMLInputElement && steppedIn(holder);
const isWithin = (element: Element, group: Element): boolean => Boolean(closestOf(element, (each) => each === group));
