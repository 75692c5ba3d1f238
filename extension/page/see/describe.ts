import { type Line, NAME_LIMIT } from '../../../runtime/common/element-line.ts';
import { maskUrl } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { overlaps } from './box.ts';
import { purposeClue, stateClue } from './clues.ts';
import { crowdIn } from './crowd.ts';
import { isEditorInput } from './hidden-inputs.ts';
import { boxOfItem, type Item } from './item.ts';
import { isLegible } from './legibility.ts';
import { collapse, nameOf } from './name.ts';
import { isControlRole } from './role.ts';
import { levelOf } from './route.ts';
import { maskText } from './secrets.ts';
import { checkedOf, isDisabled, shownValueOf, VALUE_LIMIT } from './state.ts';
import { styleOf } from './still.ts';
import { bodyTableOf, countHeaderRows, rowsOf } from './tables.ts';

export type Description = Pick<Line, 'role' | 'name' | 'marks'>;

export interface Detail {
  dom?: boolean;
  /** The element that was asked for, whose value and options are given at length. */
  subject?: Element;
}

type Mark = string | false | undefined | null;

const ORDINARY_TYPES = new Set(['text', 'search', 'number', 'checkbox', 'radio', 'range', 'button', 'submit', 'image']);
const LISTS = new Set(['list', 'listbox', 'feed', 'scrollable']);
const DOM_ATTRIBUTES = ['id', 'class', 'name', 'role', 'data-testid', 'href', 'src'];

export function describe(item: Item, { dom, subject }: Detail = {}): Description {
  const { node, role, text, setting } = item;
  const hidden =
    (item.concealed || isUnseenLink(node) || (setting.wall && !overlaps(boxOfItem(item), setting.wall))) && 'hidden';
  if (role === undefined || !(node instanceof Element)) return { name: text ?? '', marks: hidden || undefined };
  const name = (text ?? shownName(node, role, item)).slice(0, role === 'row' ? 1000 : NAME_LIMIT + 1);
  const marks = [
    role === 'heading' && `h${levelOf(node)}`,
    ...valueMarks(node, name, item, node === subject),
    !dom && isControlRole(role) && !item.spelledOut && !name && purposeClue(node),
    (role === 'clickable' || role === 'generic') && stateClue(node),
    node.localName === 'svg' && crowdIn(node).size > 0 && `clickables=${crowdIn(node).size}`,
    ...stateMarks(node, role),
    ...tableMarks(node, role),
    ...(item.scrolls ? scrollMarks(node) : []),
    ...(dom ? domMarks(node) : []),
    hidden,
  ];
  return { role: dom ? `<${node.localName.slice(0, 40)}>` : role, name, marks: marks.filter(Boolean).join(' ') };
}

/** A link that is only its text, where that cannot be made out. */
function isUnseenLink(node: Node): boolean {
  if (!(node instanceof HTMLAnchorElement) || node.firstElementChild || !node.firstChild) return false;
  const style = styleOf(node);
  return style.display === 'inline' && !isLegible(node, style) && style.backgroundImage === 'none';
}

function shownName(element: Element, role: string, { spelledOut, hasRef }: Item): string {
  // The content of these is on the lines below.
  if (role === 'row' || role === 'tooltip' || (!hasRef && role !== 'heading')) return nameOf(element, 'generic');
  const name = nameOf(element, role);
  return spelledOut && name.length > NAME_LIMIT ? `${name.slice(0, 60).toWellFormed()}…` : name;
}

function valueMarks(element: Element, name: string, { role, spelledOut }: Item, atLength: boolean): Mark[] {
  if (isEditorInput(element)) return ['editor'];
  const value = shownValueOf(element);
  const limit = atLength ? 1200 : 200;
  if (value === undefined) {
    if (spelledOut || !isControlRole(role ?? '') || !element.hasAttribute('aria-label')) return [];
    const text = nameOf(element, 'clickable', { authored: false });
    return [/[\p{L}\d]/u.test(text) && !name.toLowerCase().includes(text.toLowerCase()) && `text=${quote(text, 60)}`];
  }
  const hint = value === '' && maskText(collapse(element.getAttribute('placeholder') ?? ''));
  return [
    `value=${quote(value, limit)}`,
    value.length > limit && `length=${value.length}${value.length >= VALUE_LIMIT ? '+' : ''}`,
    ...['min', 'max'].map((bound) => boundMark(element, bound)),
    element instanceof HTMLInputElement && !ORDINARY_TYPES.has(element.type) && `type=${element.type}`,
    hint && hint !== name && `placeholder=${quote(hint, 60)}`,
    element instanceof HTMLSelectElement && optionsMark(element.options, atLength ? 4000 : 200),
  ];
}

function boundMark(element: Element, bound: string): Mark {
  const value = element.getAttribute(`aria-value${bound}`) ?? element.getAttribute(bound);
  return value && /^[-\d.:T]{1,20}$/.test(value) && `${bound}=${value}`;
}

export function optionsMark(options: ArrayLike<HTMLOptionElement>, bytes: number): string {
  const shown: string[] = [];
  for (let index = 0, used = 0; index < options.length; index++) {
    const label = quote(maskText(collapse(options[index]?.label ?? '')), 60);
    used += new TextEncoder().encode(label).length + 1;
    if (used > bytes) break;
    shown.push(label);
  }
  const rest = options.length - shown.length;
  return `options=${shown.join(',')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

function stateMarks(element: Element, role: string): Mark[] {
  const stated = (name: string): string | null => element.getAttribute(`aria-${name}`);
  const selected = stated('selected') === 'true' && 'selected';
  if (!isControlRole(role)) {
    return [selected, (stated('modal') === 'true' || element.matches('dialog:modal')) && 'modal', expansionOf(element)];
  }
  const checked = checkedOf(element);
  const field = element as Partial<HTMLInputElement>;
  return [
    checked && (checked === 'mixed' ? 'mixed' : 'checked'),
    selected,
    stated('pressed') === 'true' && 'pressed',
    expansionOf(element),
    (stated('current') ?? 'false') !== 'false' && 'current',
    isDisabled(element) && 'disabled',
    element.closest('[inert]') && 'inert',
    (field.required || stated('required') === 'true') && 'required',
    (field.readOnly || stated('readonly') === 'true') && 'readonly',
    (stated('invalid') === 'true' || element.matches(':user-invalid')) && 'invalid',
    field.multiple && 'multiple',
    element.getAttribute('draggable') === 'true' && 'draggable',
  ];
}

function expansionOf(element: Element): Mark {
  const details = element.localName === 'summary' && element.parentElement;
  const open = details instanceof HTMLDetailsElement ? String(details.open) : element.getAttribute('aria-expanded');
  return open === 'true' ? 'expanded' : open === 'false' && 'collapsed';
}

function tableMarks(element: Element, role: string): Mark[] {
  const count = (name: string): number => Math.trunc(Number(element.getAttribute(name)));
  if (role === 'row') return [count('aria-rowindex') > 0 && `index=${count('aria-rowindex')}`];
  // The stars of a rating all have one name.
  if (role === 'radio') return [count('aria-posinset') > 0 && `index=${count('aria-posinset')}`];
  if (role === 'columnheader') {
    const sort = element.getAttribute('aria-sort') ?? '';
    return [['ascending', 'descending', 'other'].includes(sort) && `sorted=${sort}`];
  }
  if (LISTS.has(role)) {
    const size = Math.trunc(Number(element.querySelector('[aria-setsize]')?.getAttribute('aria-setsize')));
    return [size > 0 && `items=${size}`];
  }
  if (role !== 'table' && role !== 'grid' && role !== 'treegrid') return [];
  if (count('aria-rowcount') < 0) return ['rows=unknown'];
  const body = bodyTableOf(element);
  const rows = rowsOf(element).length + (body ? rowsOf(body).length : 0);
  return [`rows=${(count('aria-rowcount') || rows) - countHeaderRows(element)}`];
}

function scrollMarks(element: Element): Mark[] {
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = element;
  const spareY = scrollHeight - clientHeight;
  const spareX = scrollWidth - clientWidth;
  // A scroller that starts at its far end counts downwards from zero.
  const { direction, flexDirection } = getComputedStyle(element);
  const above = flexDirection === 'column-reverse' ? spareY + scrollTop : scrollTop;
  const left = direction === 'rtl' ? spareX + scrollLeft : scrollLeft;
  const hides = Object.entries({ above, below: spareY - above, left, right: spareX - left })
    .filter(([, pixels]) => pixels > 2)
    .map(([side, pixels]) => `${Math.round(pixels)}px ${side}`);
  return [`scrolls (${hides.join(', ')})`];
}

function domMarks(element: Element): Mark[] {
  return DOM_ATTRIBUTES.map((name) => {
    const value = element.getAttribute(name);
    return value && `${name}=${quote(maskUrl(value), 80)}`;
  });
}
