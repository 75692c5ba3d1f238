import { bytesOf, indent } from '../../common/element-line.ts';
import { quote } from '../../common/quote.ts';
import type { View } from '../../protocol/seeing-link.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { moreLine } from './cursors.ts';
import { clipBytes, counted, fitting, headerOf, LOADING, refOf, textOf } from './lines.ts';
import { type Change, Observation, type Shown } from './observation.ts';
import { SiteMemory } from './site-memory.ts';

const WINDOW_BYTES = 6000;
/** Kept free for the cursor and the notes. */
const FOOTER_BYTES = 350;
const ACTION_BYTES = 2500;
const FOLDED = 'note: a modal dialog is open, and the page behind it is folded away.';

const LISTENERS_UNKNOWN = 'note: not all text was checked for click listeners; text=… clicks any.';

const createObservation = (): Observation => new Observation();

function budgetOf(tab: LeasedTab): number {
  return WINDOW_BYTES - FOOTER_BYTES - bytesOf(headerOf(tab));
}

function shownOf(tab: LeasedTab, { lines }: View): Shown[] {
  return lines.map((line) => ({ ...line, text: textOf(tab, line) }));
}

/** A first window: of the page, or of one region. With `byHabit`, what is known of the site may shape it. */
export async function firstWindow(
  tab: LeasedTab,
  options: { target?: string; dom?: boolean; byHabit?: boolean },
): Promise<string[]> {
  const { dom } = options;
  const target = options.target === undefined ? undefined : tab.target(options.target);
  const sites = SiteMemory.at(tab.call.access.home);
  const outline = options.byHabit && sites.runsLarge(tab.url) ? 'mostly' : 'too';
  const view = await tab.send('see.look', { budget: budgetOf(tab), target, dom, outline });
  const lines = shownOf(tab, view);
  if (view.large) sites.noteLarge(tab.url);
  if (!dom && !target) tab.memory(createObservation).restart(view, lines);
  else if (!dom) tab.memory(createObservation).add(view, lines);
  return windowText(tab, view, lines, dom);
}

function windowText(tab: LeasedTab, view: View, lines: Shown[], dom: boolean | undefined): string[] {
  const text = lines.map((line) => indent(line.depth) + line.text);
  if (view.loading) text.push(LOADING);
  else if (lines.length === 0 && view.unfinished.length === 0) text.push('note: there is nothing more to see here.');
  if (view.folded) text.push(FOLDED);
  if (view.listenersUnknown) text.push(LISTENERS_UNKNOWN);
  if (view.outlined)
    text.push('note: opened as an outline, as pages on this site proved large. mode "ax" gives a full window.');
  if (view.outline?.entries.length) {
    const entries = view.outline.entries.map((entry) => `${entry.marks} ${quote(entry.name)} [${refOf(tab, entry)}]`);
    text.push(`outline: ${entries.join('; ')}${view.outline.omitted > 0 ? `; and ${view.outline.omitted} more` : ''}`);
  }
  const { unfinished, document } = view;
  if (unfinished.length === 0) return text;
  const more = moreLine(tab, whatIsLeft(view), async (later) => {
    const next = await later.send('see.look', { budget: budgetOf(later), unfinished, dom });
    const nextLines = shownOf(later, next);
    if (!dom) later.memory(createObservation).add(next, nextLines);
    const inFrame = next.lines[0] && next.lines[0].document !== document ? ['note: this goes on inside a frame.'] : [];
    return { lines: [headerOf(later), ...inFrame, ...windowText(later, next, nextLines, dom)] };
  });
  return [...text, more];
}

function whatIsLeft({ left, unfinished: [next], document }: View): string {
  if (next?.document !== document) return 'more in a frame';
  const { above = 0, below = 0 } = left ?? {};
  const sides = [below > 0 && `${counted(below, 'control')} below`, above > 0 && `${counted(above, 'control')} above`];
  return sides.filter(Boolean).join(', ') || (next.resume.leg === 'top' ? 'more above' : 'more below');
}

/** Picks out the changes that the rest of the reply tells already. It is known only once the steps are over. */
export type Told = Promise<(change: Change) => boolean>;

/** What changed since this scope last looked, or a first window if it has not seen this document. */
export async function changesIn(
  tab: LeasedTab,
  asked: 'after an action' | 'as a diff',
  told?: Told,
): Promise<string[]> {
  const observation = tab.memory(createObservation);
  const quick = asked === 'after an action';
  const screenOnly = quick && observation.isOfLongPage;
  const view =
    observation.document &&
    (await tab.send('see.look', { budget: budgetOf(tab), since: observation.since(), quick, screenOnly }));
  if (!view || view.document !== observation.document) {
    const lines = await firstWindow(tab, { byHabit: asked === 'after an action' });
    return asked === 'after an action' ? [headerOf(tab), ...lines] : lines;
  }
  const shown = shownOf(tab, view);
  const { changes: all, scrolledIn, newlyFolded } = observation.advance(view, shown);
  const isTold = await told;
  const changes = all.filter((change) => !isTold?.(change));
  const text = asked === 'as a diff' ? asPatch(changes, budgetOf(tab)) : inBrief(withRows(changes, shown));
  if (view.loading) text.push(LOADING);
  if (newlyFolded) text.push(FOLDED);
  if (scrolledIn > 0) text.push(`scrolled: ${scrolledIn} other lines came into view. Observe to see them.`);
  return text.length === 0 && asked === 'as a diff' ? ['note: no change since the last look.'] : text;
}

/** A new control in an old row comes with that row's text, or it would be taken for part of the change above it. */
function withRows(changes: Change[], lines: Shown[]): Change[] {
  const added = new Set(changes.filter(({ mark }) => mark === '+').map(({ line }) => line));
  return changes.map((change) => {
    const { line } = change;
    if (!added.has(line) || line.id === undefined) return change;
    const [row, ...content] = rowAround(line, lines);
    const texts = content.filter(({ role }) => role === undefined || role === 'link').filter((each) => each !== line);
    if (!row || texts.length === 0 || [row, ...texts].every((each) => added.has(each))) return change;
    const words = texts.map(({ name }) => name).join(' ');
    return { ...change, line: { ...line, text: `${line.text} in ${quote(words, 60)}` } };
  });
}

/** The row or list item that a line is directly in, and all the lines in that. */
function rowAround(line: Shown, lines: Shown[]): Shown[] {
  const start = lines.slice(0, lines.indexOf(line)).findLastIndex(({ depth }) => depth < line.depth);
  const row = lines[start];
  if (row?.role !== 'row' && row?.role !== 'listitem') return [];
  const end = lines.findIndex(({ depth }, index) => index > start && depth <= row.depth);
  return lines.slice(start, end < 0 ? undefined : end);
}

function asPatch(changes: Change[], budget: number): string[] {
  let next: number | undefined;
  const lines = changes.map(({ mark, line, at }) => {
    const header = at === undefined || at === next ? '' : `at line ${at}:\n`;
    next = at && (mark === '-' ? at : at + 1);
    return `${header}${mark} ${indent(line.depth)}${line.text}`;
  });
  const shown = fitting(lines, budget);
  return shown.length === lines.length ? lines : inBrief(changes, budget);
}

/** What appeared matters more than what went, so removals are cut first. */
function inBrief(changes: Change[], budget = ACTION_BYTES): string[] {
  const textOfChange = ({ mark, line }: Change): string =>
    `${mark} ${mark === '-' && line.id === undefined ? clipBytes(line.text, 120) : line.text}`;
  const within = (some: Change[], bytes: number): Change[] =>
    some.slice(0, fitting(some.map(textOfChange), bytes).length);
  const urgency = ({ mark, line }: Change): number =>
    mark === '~' || line.place === 'floating' ? 0 : line.place ? 1 : 2;
  const removals = changes.filter(({ mark }) => mark === '-');
  const others = changes.filter(({ mark }) => mark !== '-').sort((one, other) => urgency(one) - urgency(other));
  const kept = new Set([...within(removals, budget / 5), ...within(others, budget - budget / 5)]);
  const lines = changes.filter((change) => kept.has(change)).map(textOfChange);
  const [wentToo, cameToo] = [removals, others].map((some) => some.filter((change) => !kept.has(change)).length);
  const rest = [cameToo && `${cameToo} more new or changed`, wentToo && `${wentToo} more removed`].filter(Boolean);
  return rest.length > 0 ? [...lines, `changed: ${rest.join(', ')}.${cameToo ? ' Observe to see them.' : ''}`] : lines;
}

export async function frameList(tab: LeasedTab): Promise<string[]> {
  const frames = await tab.send('see.frames', {});
  const lines = fitting(
    frames.map((line) => indent(line.depth) + textOf(tab, line)),
    budgetOf(tab),
  );
  const listed = lines.length < frames.length ? `; the first ${lines.length} are listed` : '';
  return [...lines, `note: the page has ${counted(frames.length, 'frame')}${listed}.`];
}
