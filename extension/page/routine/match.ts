// Finds the elements that have a meaning. Unlike a model's locator, it takes no near miss.

import { fitsTitle, hasWords } from '../../../runtime/common/whole-words.ts';
import type { Meaning } from '../../../runtime/protocol/meaning.ts';
import { seenTextOf } from '../see/name.ts';
import type { Pace } from '../see/pace.ts';
import { ariaRoleOf, isPlainRole } from '../see/role.ts';
import { labelsOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import {
  cellsIn,
  dialogTitleOf,
  groupNameOf,
  HEADING,
  isSame,
  isSameLink,
  kindOf,
  labelOf,
  mayBeInColumn,
  otherSiteOf,
  plain,
  rowOf,
  sectionOf,
  withoutCount,
} from './setting.ts';

type Select = (css: string) => Element[];

const squeezed = (text: string): string => plain(text).replaceAll(' ', '');
const innermost = (elements: Element[]): Element[] =>
  elements.filter((element, index) => !element.contains(elements[index + 1] ?? null));

function withName({ role, name, selector }: Meaning, select: Select, pace: Pace): Element[] {
  const isNamed = (element: Element): boolean =>
    !pace.isOver && isSame(withoutCount(element, labelOf(element, role)), name);
  // With no name, all that is known of it is its markup.
  const all = select(name === '' && selector ? selector : '*');
  if (role !== 'clickable' && !isPlainRole(role))
    return all.filter((element) => kindOf(ariaRoleOf(element)) === kindOf(role) && isNamed(element));
  // Whether a plain element listens for clicks is learned by observing, which a run does not do.
  const mayHaveName = (element: Element): boolean =>
    element.matches('[aria-label], [aria-labelledby], [title], :has(> img[alt])') ||
    (element.childElementCount <= 30 && squeezed(element.textContent.slice(0, 5000)) === squeezed(name));
  return innermost(
    all.filter((element) => isPlainRole(ariaRoleOf(element)) && mayHaveName(element) && isNamed(element)),
  );
}

function isInRow(element: Element, { row = [], mentions = [], column }: Meaning, alike: Element[]): boolean {
  if (row.length + mentions.length === 0) return true;
  const at = alike.indexOf(element);
  // They are in the page's order, so a container that holds any other holds a neighbour.
  const around = rowOf(element, [alike[at - 1] ?? [], alike[at + 1] ?? []].flat());
  const cells = around ? cellsIn(around.group, element) : [];
  const hasCell = (wanted: string, index: number): boolean =>
    cells.some(({ text, holder }) => isSame(text, wanted) && (index > 0 || !column || mayBeInColumn(holder, column)));
  const all = plain(cells.map(({ text }) => text).join(' '));
  return row.every(hasCell) && mentions.every((words) => hasWords(all, plain(words)));
}

const isSameIfAny = (found: string | undefined, wanted: string | undefined): boolean =>
  found === undefined || wanted === undefined ? found === wanted : isSame(found, wanted);

function isInDialog(element: Element, wanted: string | undefined): boolean {
  const title = dialogTitleOf(element);
  return title === undefined || wanted === undefined ? title === wanted : fitsTitle(plain(title), plain(wanted));
}

function isInGroup(element: Element, { group }: Meaning, alike: Element[]): boolean {
  if (group === undefined) return true;
  const found = groupNameOf(element);
  if (found !== undefined) return isSame(found, group);
  // A redesign may make a heading or a caption of a legend.
  return isSameIfAny(sectionOf(element), group) || isInRow(element, { role: '', name: '', row: [group] }, alike);
}

export function withMeaning(meaning: Meaning, select: Select, pace: Pace): Element[] {
  const { dialog, heading, section, leadsTo, selector } = meaning;
  const named = withName(meaning, select, pace);
  const shown = named.filter((element) => [element, ...labelsOf(element)].some(isSeen));
  const alike = shown.length > 0 ? shown : named;
  let found = alike.filter(
    (element) =>
      !pace.isOver &&
      otherSiteOf(element) === leadsTo &&
      isInDialog(element, dialog) &&
      (heading === undefined || isSameIfAny(sectionOf(element), heading)) &&
      isInGroup(element, meaning, alike) &&
      isInRow(element, meaning, alike),
  );
  if (section !== undefined) {
    const under = found.filter((element) => isSameIfAny(sectionOf(element), section));
    // Under another heading, while its own is still on the page, it is another thing.
    const hasMoved = (element: Element): boolean =>
      sectionOf(element) !== undefined &&
      select(HEADING).some((each) => each.matches(':not(h1)') && isSame(seenTextOf(each), section));
    found = under.length > 0 ? under : found.filter((element) => found.length > 1 || !hasMoved(element));
  }
  const [first] = found;
  if (first && found.every((element) => isSameLink(first, element))) return [first];
  const marked = selector && found.length > 1 ? new Set(select(selector)) : undefined;
  const chosen = found.filter((element) => marked?.has(element));
  return chosen.length > 0 ? chosen : found;
}
