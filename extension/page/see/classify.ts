import { NAME_LIMIT } from '../../../runtime/common/element-line.ts';
import { crowdIn, isInCrowd } from './crowd.ts';
import { belongsToControl, onlyWraps, repeatsParent, standsFor } from './duplicates.ts';
import { hasAtMost, learnHandler } from './handlers.ts';
import { isDrawnByLabel } from './hidden-inputs.ts';
import type { Item } from './item.ts';
import { isLegible } from './legibility.ts';
import { actsAsButton, ariaRoleOf, isControlRole, isPlainRole, opensItself } from './role.ts';
import { headerTableOf } from './tables.ts';
import { isSeen } from './visibility.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Shown when there is something in them. */
const CONTAINERS = words(`alert banner complementary contentinfo log main menu menubar navigation radiogroup search
  status tablist toolbar tooltip`);
/** Shown with a ref, so that they can be looked at or scrolled. */
const REGIONS = words('alertdialog dialog grid tree treegrid');
/** Shown if the page gave them a name. */
const NAMEABLE = words('application article feed figure form generic group list region tabpanel');
const MEDIA = words('audio canvas iframe video');
const GAUGES = words('meter progressbar');
const CELLS = words('cell columnheader gridcell rowheader');
const OPAQUE_TAGS = words('audio canvas embed frame iframe img input meter object progress select textarea video');
/** Controls that may have others in them, such as a tab's close icon. */
const COMPOUND = words('clickable option tab treeitem');
const TEXT_FIELDS = words('textbox searchbox');

export interface Kind {
  role: string;
  /** `own` is a line in any case, `container` only above other lines, and `none` never. */
  line: 'own' | 'container' | 'none';
  hasRef?: boolean;
  /** What becomes of its content: shown, shown but for text (which its name has), or left alone. */
  content: 'shown' | 'muted' | 'skipped';
  spelledOut?: boolean;
}

interface Place {
  /** Its text is already in the name of `parent`. */
  muted: boolean;
  parent?: Item;
  /** Whether to ask the page for its click handlers. */
  probes: boolean;
  /** It is in the part of the page that was asked for. */
  targeted: boolean;
}

/** How an element appears in an observation. */
export function classify(element: Element, style: CSSStyleDeclaration, place: Place): Kind {
  const { muted, parent, probes, targeted } = place;
  const tag = element.localName;
  if (!targeted && isInCrowd(element)) return { role: 'generic', line: 'none', content: 'skipped' };
  if (tag === 'svg' && crowdIn(element).size > 0) return { role: 'image', line: 'own', hasRef: true, content: 'shown' };
  let role = ariaRoleOf(element);
  if (isPlainRole(role)) {
    if (probes && (!muted || COMPOUND.has(parent?.role ?? ''))) learnHandler(element);
    const isDuplicate = (): boolean =>
      onlyWraps(element, probes) ||
      belongsToControl(element) ||
      ((muted || parent?.role === 'generic') && standsFor(element, parent));
    if (actsAsButton(element, style.cursor) && !isDuplicate()) role = 'clickable';
  }
  const content = OPAQUE_TAGS.has(tag) ? 'skipped' : 'shown';
  if (muted && repeatsParent(element, role, parent)) return { role, line: 'none', content };
  if (opensItself(element, role)) return { role, line: 'own', hasRef: true, content };
  if (isControlRole(role)) return control(element, role, content);
  if (MEDIA.has(role) || tag === 'object' || tag === 'embed') {
    return { role: MEDIA.has(role) ? role : 'iframe', line: 'own', hasRef: true, content };
  }
  if (GAUGES.has(role)) return { role, line: 'own', content: 'skipped' };
  if (role === 'heading' && !isLegible(element, style)) return { role, line: 'none', content };
  if (role === 'heading') {
    const spelledOut = lengthOf(element) > NAME_LIMIT;
    const hasRef = actsAsButton(element, style.cursor);
    return { role, line: 'own', hasRef, spelledOut, content: spelledOut ? 'shown' : 'muted' };
  }
  if (role === 'image') {
    const named = isLabelled(element) || element.getAttribute('alt') || element.querySelector(':scope > title');
    const drawing = tag === 'svg' && !element.querySelector('text, a, foreignObject, [role], [onclick]');
    const isDecoration = tag !== 'img' && element.closest('[aria-hidden=true]') !== null;
    return { role, line: named && !muted && !isDecoration ? 'own' : 'none', content: drawing ? 'skipped' : content };
  }
  if (CELLS.has(role)) {
    const sorts = role === 'columnheader' && (element.hasAttribute('aria-sort') || element.hasAttribute('tabindex'));
    if (probes && role === 'columnheader') learnHandler(element);
    if (sorts || actsAsButton(element, style.cursor)) return control(element, role, content);
  }
  if (role === 'row') return { role, line: 'none', hasRef: actsAsButton(element, style.cursor), content };
  // The header's line stands for both.
  if (role === 'table' && headerTableOf(element)) return { role, line: 'none', content };
  if (REGIONS.has(role) || (role === 'table' && holdsData(element)))
    return { role, line: 'own', hasRef: true, content };
  const focusable = element.hasAttribute('tabindex') && (element as HTMLElement).tabIndex >= 0;
  const isNamedWrapper = (): boolean => role === 'generic' && onlyWraps(element, false);
  const named = !muted && NAMEABLE.has(role) && (isLabelled(element) || hasLegend(element)) && !isNamedWrapper();
  // Such as a day of a calendar, whose clicks an ancestor handles.
  if (named && role === 'generic' && !element.firstElementChild && element.textContent.length < 60) {
    return control(element, role, content);
  }
  if (named) return { role: role === 'generic' ? 'group' : role, line: 'own', hasRef: true, content };
  if (CONTAINERS.has(role)) return { role, line: 'container', hasRef: isLabelled(element), content };
  if (focusable && isPlainRole(role) && !muted && hasAtMost(3, element) && element.textContent.length < 80) {
    // Widgets set empty stops around themselves to catch the focus.
    const isGuard = element.clientWidth * element.clientHeight === 0 && !element.textContent;
    if (!isGuard && !onlyWraps(element, false))
      return control(element, role === 'none' ? 'generic' : role, content, true);
  }
  return { role, line: 'none', content: content === 'shown' && namesAnother(element) ? 'muted' : content };
}

function control(element: Element, role: string, content: Kind['content'], spelledOut = false): Kind {
  const kind = { role, line: 'own', hasRef: true } as const;
  if (content === 'skipped' || TEXT_FIELDS.has(role)) return { ...kind, content: 'skipped' };
  const isLong = role !== 'combobox' && (!hasAtMost(60, element) || lengthOf(element) > NAME_LIMIT);
  return spelledOut || isLong || role === 'listbox'
    ? { ...kind, content: 'shown', spelledOut: true }
    : { ...kind, content: 'muted' };
}

function lengthOf({ textContent }: Element): number {
  return textContent.length <= NAME_LIMIT ? 0 : textContent.slice(0, 20_000).replace(/\s+/g, ' ').length;
}

function isLabelled(element: Element): boolean {
  return Boolean(element.getAttribute('aria-label') || element.getAttribute('aria-labelledby'));
}

/** A fieldset that is hidden from screen readers only draws a field's outline. */
function hasLegend(element: Element): boolean {
  return element.firstElementChild?.localName === 'legend' && element.getAttribute('aria-hidden') !== 'true';
}

/** A table that only lays out a page has neither headers nor a caption. */
function holdsData(table: Element): boolean {
  if (!(table instanceof HTMLTableElement) || table.hasAttribute('role')) return true;
  return Boolean(table.caption ?? table.tHead ?? table.rows[0]?.querySelector(':scope > th')) || table.rows.length > 9;
}

/** Whether its text already stands on the line of the element that it names. */
function namesAnother(element: Element): boolean {
  if (element instanceof HTMLLabelElement) {
    const field = element.control;
    if (!field || isLabelled(field) || lengthOf(element) > NAME_LIMIT) return false;
    return isDrawnByLabel(field) || isSeen(field);
  }
  const parent = element.parentElement;
  if (element.localName !== 'legend' && element.localName !== 'caption') return false;
  return parent?.firstElementChild === element && !isLabelled(parent) && lengthOf(element) <= NAME_LIMIT;
}

export function isCell(role: string): boolean {
  return CELLS.has(role);
}
