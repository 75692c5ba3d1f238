// Finds a table's pager, and reads what it and the text around it say of the table's size.
import type { Counts } from '../../../runtime/protocol/table-link.ts';
import { hasAtMost } from '../see/handlers.ts';
import { isControl } from '../see/role.ts';
import { closestOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';
import { textOf } from './cell-text.ts';
import { precedes } from './choose.ts';
import { countsIn, namesPage } from './counts.ts';
import {
  isCurrent,
  isMarkedOff,
  isOff,
  mayBeStep,
  PRESSABLE,
  type Purpose,
  pagerAround,
  purposeOf,
  sendsFields,
  shownLabelOf,
  whereLeads,
} from './pager-controls.ts';
import type { Source } from './source.ts';
import { type Neighbour, neighboursOf, smallPartsOf } from './surroundings.ts';
import { BACK, plainLabel } from './words.ts';

export interface FoundPager {
  counts: Counts;
  next?: Element;
  back?: Element;
  isAtEnd: boolean;
  unsure?: Element;
  beside?: Element;
}

interface Control extends Neighbour {
  purpose: Purpose | undefined;
}

const CONTROL_SIZE = 8;
/** In blocks of text between a table and what is still taken to be next to it. */
const NEAR = 2;
const MAX_TEXT = 200;

const numberOn = ({ element }: Neighbour): number => Number(/^\d{1,6}$/.exec(shownLabelOf(element))?.[0]);

/** What can be pressed, and the bare words and numbers that stand in a pager where a control is off. */
function controlsAmong(neighbours: Neighbour[]): Control[] {
  const isPart = ({ element }: Neighbour): boolean => {
    if (element.parentElement?.closest(`${PRESSABLE}, select, th, [role=columnheader], [role=combobox]`)) return false;
    if (element.matches(PRESSABLE)) return true;
    if (element.querySelector(PRESSABLE) || element.matches('select, input')) return false;
    return isControl(element) || (element.childElementCount === 0 && element.textContent.trim() !== '');
  };
  return smallPartsOf(neighbours, CONTROL_SIZE)
    .filter((part) => isPart(part) && isRendered(part.element))
    .map((part) => ({ ...part, purpose: purposeOf(part.element) }));
}

/** A run of page numbers, and which of them is shown. */
function numbersAmong(controls: Control[]): { all: Control[]; current?: Control } {
  const holderOf = ({ element }: Control): Element | undefined =>
    closestOf(element.parentElement, (each) => each.childElementCount > 1);
  const runs = Map.groupBy(
    controls.filter((control) => numberOn(control) > 0),
    holderOf,
  );
  for (const all of runs.values()) {
    const [first] = all as [Control];
    const isRising = all.every((each, at) => at === 0 || numberOn(each) > numberOn(all[at - 1] as Control));
    const isCounting = all.some((each, at) => at > 0 && numberOn(each) === numberOn(all[at - 1] as Control) + 1);
    const marked = all.filter(({ element }) => isCurrent(element));
    const unpressable = all.filter(({ element }) => isOff(element));
    const isInPager = pagerAround(first.element) !== undefined;
    const isRun = isRising && (all.length === 1 ? isInPager && marked.length === 1 : isCounting);
    const isPlaced = isInPager || (first.distance <= NEAR && !mayBeStep(first.element));
    if (!isRun || !isPlaced || (unpressable.length === all.length && marked.length === 0)) continue;
    return { all, current: marked[0] ?? (unpressable.length === 1 ? unpressable[0] : undefined) };
  }
  return { all: [] };
}

function countsAround(neighbours: Neighbour[], control: Element | undefined): Counts {
  let bar = control && (pagerAround(control) ?? control.parentElement ?? undefined);
  if (bar && (!hasAtMost(150, bar) || bar.querySelector('table, [role=row]') || bar === document.body)) bar = undefined;
  const near = neighbours.filter(({ distance, element }) => distance <= NEAR + 1 && !element.matches('thead, aside'));
  const read: Element[] = [];
  const found = bar ? [countsIn(textOf([bar], { between: '\n' }), true)] : [];
  for (const { element } of smallPartsOf(near, 40)) {
    const { length } = element.textContent.trim();
    if (length === 0 || length > MAX_TEXT || read.some((outer) => outer.contains(element))) continue;
    if (element.closest('th, [role=columnheader], select')) continue;
    read.push(element);
    found.push(countsIn(textOf([element], { between: '\n' }), false));
  }
  return Object.assign({}, ...found.reverse());
}

/** What a list box that chooses the page says. Its options count from 1, unlike those for a page's size. */
function countsInListBox(neighbours: Neighbour[]): Counts {
  const isPageList = (list: HTMLSelectElement): boolean => {
    const labels = [...list.options].map(({ label }) => label);
    const words = `${list.name} ${list.id} ${list.ariaLabel} ${list.parentElement?.textContent.slice(0, MAX_TEXT)}`;
    return (
      labels.length > 1 && labels.every((label, at) => Number(/\d+/.exec(label)?.[0]) === at + 1) && namesPage(words)
    );
  };
  const list = neighbours
    .filter(({ distance }) => distance <= NEAR)
    .flatMap(({ element }) =>
      element instanceof HTMLSelectElement ? element : [...element.querySelectorAll('select')],
    )
    .find((each) => isRendered(each) && isPageList(each));
  return list ? { page: list.selectedIndex + 1, pages: list.length } : {};
}

/** `given` is the next control, where the model has named it. */
export function pagerOf(source: Source, given?: Element): FoundPager {
  const neighbours = neighboursOf(
    source,
    source.rows().flatMap(({ pieces }) => pieces),
  );
  const controls = controlsAmong(neighbours);
  const numbers = numbersAmong(controls);
  const withPurpose = (...purposes: Purpose[]): Control[] =>
    controls.filter(
      ({ purpose, element }) => purpose && purposes.includes(purpose) && whereLeads(element) !== 'other site',
    );
  const forward = withPurpose('next page', 'next', 'more', 'maybe more');
  const counts = countsAround(neighbours, given ?? (numbers.all[0] ?? forward[0])?.element);
  if (numbers.current) counts.page = numberOn(numbers.current);
  // Where the page gives its number, a "Back" to this same address is the page before.
  for (const control of (counts.page ?? 1) > 1 ? controls : [])
    if (BACK.test(plainLabel(shownLabelOf(control.element))) && whereLeads(control.element) === 'page')
      control.purpose = 'previous';

  const isBesideNumbers = (element: Element): boolean =>
    numbers.all.some((number) =>
      closestOf(
        element,
        (each) => hasAtMost(150, each) && each.contains(number.element) && !each.contains(source.root),
      ),
    );
  function isSure({ element, purpose, distance, isAfter }: Control): boolean {
    const leads = whereLeads(element);
    if (isBesideNumbers(element)) return true;
    if (leads === 'elsewhere') return purpose === 'next page' && counts.page !== undefined;
    if (purpose === 'more') return isAfter && distance <= NEAR;
    if (purpose === 'maybe more') return false;
    if (pagerAround(element)) return true;
    if (sendsFields(element)) return false;
    if (purpose === 'next page') return true;
    if (distance > NEAR) return false;
    if (leads === 'numbered') return counts.page !== undefined || counts.from !== undefined;
    return leads === 'page' || counts.page !== undefined || counts.from !== undefined || !mayBeStep(element);
  }

  const sure = forward.filter(isSure).map(({ element }) => element);
  const page = counts.page;
  const numbered = (wanted: number): Element | undefined =>
    numbers.all.find((each) => numberOn(each) === wanted && !isOff(each.element))?.element;
  const byNumber = page === undefined ? undefined : numbered(page + 1);
  const next = given ?? sure.find((element) => !isOff(element)) ?? byNumber;
  const hasHigher = numbers.all.some((each) => page === undefined || numberOn(each) > page);
  const backward = (purpose: Purpose): Element | undefined =>
    withPurpose(purpose).find((control) => !isOff(control.element) && isSure(control))?.element;
  const hasPager = given !== undefined || sure.length > 0 || numbers.all.length > 0;
  const previous = backward('previous');
  // "首页" is also a site's home page, so a first control counts only beside a previous one.
  const first = withPurpose('first').find(
    ({ element }) => previous?.parentElement?.parentElement?.contains(element) && !isOff(element),
  );
  const back = (page !== undefined && page > 1 ? numbered(1) : undefined) ?? first?.element ?? previous;

  const pressable = controls.filter(({ element }) => !isOff(element));
  const doubtful = forward.filter(({ element, distance }) => distance <= NEAR && !isOff(element));
  const unread = pressable.find(({ element, distance }) => distance <= NEAR && !previous && pagerAround(element));

  // Whatever stands after a "Previous" is most likely a "Next", in words that are not known here.
  const [backControl] = withPurpose('previous');
  const isPartner = ({ element, purpose }: Control): boolean =>
    !purpose && backControl?.element.parentElement === element.parentElement && precedes(backControl.element, element);
  const partner = hasPager ? undefined : pressable.find(isPartner);
  const isAtEnd = given
    ? isMarkedOff(given)
    : !next && !hasHigher && (hasPager || (previous !== undefined && !partner && !doubtful[0]));
  const unsure = hasHigher ? numbers.all.at(-1) : (doubtful[0] ?? partner ?? unread);
  const beside = pressable.find(
    ({ isAfter, distance, purpose }) => isAfter && distance === 0 && purpose !== 'previous' && purpose !== 'first',
  );
  return {
    counts: hasPager ? counts : { ...counts, ...countsInListBox(neighbours) },
    next: isAtEnd ? undefined : next,
    back,
    isAtEnd,
    unsure: next || isAtEnd ? undefined : unsure?.element,
    beside: hasPager ? undefined : beside?.element,
  };
}
