// What the worker calls to choose from a drawn list, one `select` step at a time.

import { quote } from '../../../../runtime/common/quote.ts';
import type { Phrase } from '../../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../../runtime/protocol/target.ts';
import { skipLate } from '../../effects/late.ts';
import { type Conclusion, judgeEffects, judgeState, type Reading } from '../../effects/verdict.ts';
import { focused } from '../../focus.ts';
import { elementFor, named } from '../../refs.ts';
import { PageRefusal } from '../../refusal.ts';
import { isControl } from '../../see/role.ts';
import { whileStill } from '../../see/still.ts';
import { folded } from '../find.ts';
import { armedWatch, onceArrived } from '../gate.ts';
import { optionFor } from '../key-step.ts';
import { nextFrame, requireEnabled } from '../pointer.ts';
import { Choice } from './choice.ts';
import { DrawnList } from './drawn-list.ts';
import { arrowOf, childEntries, isUnavailable, labelOf, labelsOfEntry, partsOf } from './entries.ts';
import { listOf, noSuchOption, startingWith, withLabel } from './match.ts';
import { Scan, scrollerOf } from './scan.ts';
import { listFor } from './target.ts';

export type ListFound =
  | { kind: 'native'; list: Named; labels: string[] }
  /** Set by `fill`: a field with the browser's own suggestions, or a cell that has a list only while it is edited. */
  | { kind: 'filled'; list: Named; text: string }
  | { kind: 'drawn'; list: Named };

export interface Entry {
  target: Named;
  label: string;
  isChosen: boolean;
  /** It runs something, so there is no value to read back. */
  isCommand: boolean;
  /** The arrow that unfolds it, where it is a closed branch of a tree. */
  arrow?: Named;
}

export type Offer =
  | { entry: Entry }
  /** Why it cannot be pressed. */
  | { problem: Phrase }
  | { offered: number; related: number; isHeld: boolean; search?: { field: Named; text: string } };

interface Selecting {
  list: DrawnList;
  scan: Scan;
  /** The branches that lead to the next entry, and the entry that was found last. */
  path: Array<{ element: Element; label: string }>;
  found?: { element: Element; label: string };
  choices: Choice[];
  /** What the list offered before any search narrowed it. */
  firstLabels?: string[];
}

const OPENS_LIST = 'a, button, input, [aria-haspopup], [aria-expanded], [role=combobox], [role=listbox]';
const FADE_MS = 700;

let selecting: Selecting | undefined;

function current(): Selecting {
  if (selecting) return selecting;
  throw new PageRefusal('STALE_REF', 'The page changed. Observe again.');
}

function entriesOnOffer(): Element[] {
  const { list, path } = current();
  const parent = path.at(-1);
  return parent ? childEntries(parent.element, list.popups.entries()) : list.popups.entries();
}

function suggestionFor(field: HTMLInputElement, wanted: string): string {
  const options = [...(field.list?.options ?? [])];
  const values = options.map(({ value }) => value);
  const [option] = withLabel(options, wanted, ({ value, label }) => [value, label]);
  const [only, another] = option ? [option.value] : startingWith(values, wanted);
  if (only !== undefined && another === undefined) return only;
  throw new PageRefusal('NOT_FOUND', `${noSuchOption(wanted, values)} Use fill for other text.`, {
    target: named(field),
  });
}

function findList(id: number, values: string[]): ListFound {
  const { control, native } = listFor(elementFor(id));
  requireEnabled(native ?? control);
  const list = named(control);
  if (control instanceof HTMLSelectElement)
    return { kind: 'native', list, labels: values.map((value) => optionFor(control, value).label) };
  if (control instanceof HTMLInputElement && control.list) {
    if (values.length > 1) throw new PageRefusal('INVALID_ARGUMENT', 'It takes one option.', { target: list });
    return { kind: 'filled', list, text: suggestionFor(control, values[0] ?? '') };
  }
  const isIdleCell =
    control.closest('[role=gridcell]') && !control.matches(OPENS_LIST) && !control.querySelector(OPENS_LIST);
  if (isIdleCell && (control.role === 'gridcell' || !isControl(control)) && values.length === 1)
    return { kind: 'filled', list, text: values[0] ?? '' };
  selecting = { list: new DrawnList(control, native), scan: new Scan(''), path: [], choices: [] };
  if (values.length > 1 && selecting.list.takesOneOnly)
    throw new PageRefusal('INVALID_ARGUMENT', 'It takes one option.', { target: list });
  selecting.list.popups.noteShown();
  return { kind: 'drawn', list };
}

/** Where a list does not say that it is closing, that shows only once its popup has faded. */
async function isListOpen(): Promise<boolean> {
  const { list } = current();
  if (!list.isOpen || list.control().ariaExpanded === 'true') return list.isOpen;
  await drawn();
  const deadline = performance.now() + FADE_MS;
  while (list.isOpen && list.popups.isAnimating && performance.now() < deadline) await nextFrame();
  return list.isOpen;
}

function offerOf(element: Element): Offer {
  const state = current();
  const { list } = state;
  const label = labelOf(element);
  if (isUnavailable(element)) return { problem: [`The option ${quote(label, 60)} is disabled.`] };
  state.found = { element, label };
  const isLink = element.closest('a[href]:not([href^="#"], [href^=javascript], [href=""])') !== null;
  const isValue = list.keepsValue || element.matches('[role=option], [role=treeitem], [aria-checked], input');
  const arrow = arrowOf(element);
  return {
    entry: {
      target: named(element),
      label,
      isChosen: list.hasChosen(element, state.path.length > 0),
      isCommand: isLink || !isValue,
      arrow: arrow && named(arrow),
    },
  };
}

/** The drawn entry with this label, or else what there is to go on. */
function findEntry(wanted: string, looksForPopup: boolean): Offer {
  const { list, scan, path } = current();
  if (looksForPopup) list.popups.discover();
  const entries = entriesOnOffer();
  if (entries.length > 0) list.noteOpen();
  if (entries.length > 0 && path.length === 0) current().firstLabels ??= entries.map(labelOf);
  scan.note(entries, scrollerOf(entries, list.control()));
  const whole = withLabel(entries, wanted, labelsOfEntry);
  const [first] = whole;
  // In a flat list twins are one choice listed twice. In a tree they are different things.
  if (first && (whole.length === 1 || first.role !== 'treeitem')) return offerOf(first);
  if (first) return { problem: [`${whole.length} entries are ${quote(wanted, 60)}. Give the path to it.`] };
  const field = path.length === 0 ? list.searchField() : undefined;
  return {
    offered: entries.length,
    related: entries.filter((entry) => folded(labelOf(entry)).includes(folded(wanted)) && !/["“«]/.test(labelOf(entry)))
      .length,
    isHeld: path.length === 0 && list.holds(wanted),
    search: field && { field: named(field), text: field.value },
  };
}

function beginScan(wanted: string): void {
  current().scan = new Scan(wanted);
}

async function drawn(): Promise<void> {
  // One frame delivers the scroll event, and the page draws its rows by the next.
  await nextFrame();
  await nextFrame();
}

/** Scrolls on through the list. `none` where it does not scroll, and `end` where it goes no further. */
async function scrollList(): Promise<'moved' | 'end' | 'none'> {
  const { list, scan } = current();
  const entries = entriesOnOffer();
  const scroller = scrollerOf(entries, list.control());
  if (!scroller) return 'none';
  if (!scan.advance(entries, scroller)) return 'end';
  await drawn();
  return 'moved';
}

/** Once every entry has been seen and none has this label: the one entry that has it as its title, or starts with it. */
async function findByStart(wanted: string, sawAll: boolean): Promise<Offer> {
  const { list, scan, path, firstLabels } = current();
  const labels = [...scan.positions].sort(([, one], [, other]) => one - other).map(([label]) => label);
  if (!sawAll)
    return { problem: [`${quote(wanted, 60)} is not among the first ${labels.length} options, and the list goes on.`] };
  const titled = withLabel(entriesOnOffer(), wanted, partsOf).map(labelOf);
  const [only, another] = titled.length > 0 ? titled : startingWith(labels, wanted);
  if (only === undefined || another !== undefined) {
    const offered = new Set([...((path.length === 0 && firstLabels) || []), ...labels]);
    return { problem: [noSuchOption(wanted, [...offered])] };
  }
  scrollerOf(entriesOnOffer(), list.control())?.scrollTo({ top: scan.positions.get(only), behavior: 'instant' });
  await drawn();
  return findEntry(only, false);
}

/** Scrolls the entry that was found into its list's view. True if that moved it, so that it may have been redrawn. */
async function revealEntry(): Promise<boolean> {
  const { list, found } = current();
  const scroller = found && scrollerOf([found.element], list.control());
  if (!scroller) return false;
  const row = found.element.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  if (row.top >= view.top - 1 && row.bottom <= view.bottom + 1) return false;
  scroller.scrollBy({ top: (row.top + row.bottom - view.top - view.bottom) / 2, behavior: 'instant' });
  await drawn();
  return true;
}

/** Goes on among the children of the entry that was found, if it has any and `next` is not a choice beside it. */
function enterBranch(next: string, isPath: boolean): boolean {
  const { list, found, path } = current();
  list.popups.discover();
  const entries = list.isOpen ? list.popups.entries() : [];
  const children = found ? childEntries(found.element, entries) : [];
  const offers = (some: Element[]): boolean => startingWith(some.flatMap(labelsOfEntry), next).length > 0;
  const isStill = entries.some((entry) => labelOf(entry) === found?.label && entry !== found.element);
  // A list that was only redrawn, or that hides what is chosen, has not moved on to another level.
  const wasReplaced = found && !entries.includes(found.element);
  if (!found || children.length === 0 || (wasReplaced && (isStill || list.holds(found.label)))) return false;
  if (!isPath && !offers(children) && offers(entries)) return false;
  path.push(found);
  return true;
}

/** The children in the next column may be another branch's, so only a branch that says it is open is entered unpressed. */
function enterOpenBranch(next: string, isPath: boolean): boolean {
  return current().found?.element.ariaExpanded === 'true' && enterBranch(next, isPath);
}

function leaveBranches(): void {
  current().path = [];
}

/** Notes how things stand before the press on the entry that was found. */
function beginChoice(): void {
  const { list, found, path, choices } = current();
  if (!found) return;
  const steps = path.map(({ label }) => label);
  // A branch that was pressed on the way is no choice that must last.
  const lasting = choices.filter(({ label }) => !steps.includes(label));
  current().choices = [...lasting, new Choice(list, found.element, steps)];
}

function readChoice(choice: Choice): Reading {
  const reading = choice.read();
  const { list, found } = current();
  const entries = list.isOpen ? list.popups.entries() : [];
  const children =
    !reading.holds && found && entries.includes(found.element) ? childEntries(found.element, entries) : [];
  if (children.length === 0) return reading;
  const path = quote(`${choice.label} > ${labelOf(children[0] as Element)}`, 80);
  return {
    holds: false,
    detail: [`${quote(choice.label, 60)} only opens ${listOf(children.map(labelOf))}. Give a path, such as ${path}`],
  };
}

function concludeChoice(isCommand: boolean, mayLeave: boolean): Promise<Conclusion> {
  const { list, choices } = current();
  const choice = choices.at(-1) as Choice;
  return onceArrived(async (watch) => {
    if (!isCommand) return judgeState(watch, 'value', () => whileStill(() => readChoice(choice)));
    const verdict = await judgeEffects(watch, mayLeave);
    if (verdict === 'leaving' || 'code' in verdict) return verdict;
    // What looks like a link or a command may turn out to be a choice, which the list keeps open to save on closing.
    if (verdict.finding !== 'mismatch' && verdict.evidence !== 'navigation') {
      const { holds, detail } = choice.read();
      const isChoice = list.keepsValue ? holds || list.isOpen : holds && choice.isTicked;
      if (isChoice || choice.showsAnother) return { finding: holds ? 'effect' : 'mismatch', evidence: 'value', detail };
    }
    choices.pop();
    return verdict;
  });
}

/** The choices of this step that the list no longer has, and what it shows. */
function reviewChoices(): { lost: string[]; shown: string[] } {
  const { list, choices } = current();
  return { lost: choices.filter((choice) => !choice.read().holds).map(({ label }) => label), shown: list.shown() };
}

/** A second click on the control closes most lists, but where it draws chips the click could remove one. */
function mayCloseByClick(): boolean {
  const { list } = current();
  const labels = new Set(list.popups.entries().map(labelOf));
  const chosen = current().choices.map(({ label }) => label);
  return !list.control().matches('input') && !list.shown().some((text) => labels.has(text) || chosen.includes(text));
}

export const listApi = {
  findList,
  isListOpen,
  findEntry: (wanted: string, looksForPopup: boolean): Offer => whileStill(() => findEntry(wanted, looksForPopup)),
  beginScan,
  scrollList,
  findByStart,
  mayCloseByClick,
  revealEntry,
  enterBranch,
  enterOpenBranch,
  leaveBranches,
  beginChoice: (): void => whileStill(beginChoice),
  concludeChoice,
  reviewChoices: () => whileStill(reviewChoices),
  /** Its name may be its choice, so the ref that the step began with does not last. */
  listControl: (): Named => named(current().list.control()),
  skipLateOfLastInput: (): void => skipLate(armedWatch()),
  wayToCloseList: () => current().list.wayToClose(),
  blurList: (): void => (focused() as HTMLElement | null)?.blur(),
  staysClosed: (): boolean => current().list.control().matches('[role=combobox][aria-expanded=false]:focus'),
};
