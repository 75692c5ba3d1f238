import { styleOf } from './still.ts';
import { closestOf, parentOf } from './tree.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const CONTROLS = words(`button checkbox clickable combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`);

const OTHER_ROLES = words(`alert alertdialog application article banner blockquote caption cell code columnheader
  complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell group
  heading image insertion list listitem log main mark marquee math menu menubar meter navigation none note paragraph
  progressbar radiogroup region row rowgroup rowheader scrollbar search separator status strong subscript superscript
  table tablist tabpanel term time timer toolbar tooltip tree treegrid`);

const SYNONYMS = new Map([
  ['img', 'image'],
  ['presentation', 'none'],
  ['directory', 'list'],
]);

const BY_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    canvas: 'canvas',
    caption: 'caption',
    details: 'group',
    dialog: 'dialog',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    iframe: 'iframe',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    search: 'search',
    svg: 'image',
    table: 'table',
    tbody: 'rowgroup',
    textarea: 'textbox',
    tfoot: 'rowgroup',
    thead: 'rowgroup',
    tr: 'row',
    ul: 'list',
    audio: 'audio',
    video: 'video',
  }),
);

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: 'button',
    checkbox: 'checkbox',
    file: 'button',
    image: 'button',
    radio: 'radio',
    range: 'slider',
    reset: 'button',
    submit: 'button',
  }),
);

/** Roles that say nothing about use, so that "clickable" tells more. */
const PLAIN = words('generic none paragraph listitem image');
const SECTIONING = 'article, aside, main, nav, section';

/** Elements that were found to have a click handler of their own, which only the page's world can tell. */
export const withHandler = new WeakSet<Element>();

export function roleOf(element: Element): string {
  const role = ariaRoleOf(element);
  if (!PLAIN.has(role)) return role;
  if (actsAsButton(element)) return 'clickable';
  return role === 'none' ? 'generic' : role;
}

export function isControl(element: Element): boolean {
  return isControlRole(ariaRoleOf(element)) || actsAsButton(element);
}

export function isControlRole(role: string): boolean {
  return CONTROLS.has(role);
}

/** A menu that is its own button, and holds its items while it is closed. */
export function opensItself(element: Element, role: string): boolean {
  return (
    role === 'menu' && element.matches('[aria-expanded], [aria-haspopup]') && (element as HTMLElement).tabIndex >= 0
  );
}

export function isRole(word: string): boolean {
  return CONTROLS.has(word) || OTHER_ROLES.has(word);
}

export function isPlainRole(role: string): boolean {
  return PLAIN.has(role);
}

/** The role from markup alone. */
export function ariaRoleOf(element: Element): string {
  const stated = element.getAttribute('role');
  if (!stated) return implicitRole(element);
  const role = stated
    .toLowerCase()
    .split(/\s+/)
    .map((token) => SYNONYMS.get(token) ?? token)
    .find((token) => token !== 'clickable' && (CONTROLS.has(token) || OTHER_ROLES.has(token)));
  // ARIA ignores "none" on whatever takes focus.
  if (!role || (role === 'none' && (element as HTMLElement).tabIndex >= 0)) return implicitRole(element);
  return role;
}

function implicitRole(element: Element): string {
  if (element instanceof HTMLElement && element.hasAttribute('contenteditable') && isEditingHost(element)) {
    return 'textbox';
  }
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : 'generic';
    case 'input':
      return inputRole(element as HTMLInputElement);
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return size > 1 || (multiple && size !== 1) ? 'listbox' : 'combobox';
    }
    case 'summary':
      return element.parentElement?.localName === 'details' ? 'button' : 'generic';
    case 'img':
      return element.getAttribute('alt') === '' && !hasOwnLabel(element) ? 'none' : 'image';
    case 'section':
      return hasOwnLabel(element) ? 'region' : 'generic';
    case 'header':
      return element.parentElement?.closest(SECTIONING) ? 'generic' : 'banner';
    case 'footer':
      return element.parentElement?.closest(SECTIONING) ? 'generic' : 'contentinfo';
    case 'td':
      return element.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'th':
      return headsRow(element) ? 'rowheader' : 'columnheader';
    default:
      return BY_TAG.get(element.localName) ?? 'generic';
  }
}

function inputRole(input: HTMLInputElement): string {
  const role = BY_INPUT_TYPE.get(input.type);
  if (role) return role;
  if (input.list) return 'combobox';
  if (input.type === 'number') return 'spinbutton';
  return input.type === 'search' ? 'searchbox' : 'textbox';
}

function headsRow(header: Element): boolean {
  const scope = header.getAttribute('scope');
  if (scope) return scope.startsWith('row');
  return !header.closest('thead') && header.nextElementSibling?.localName === 'td';
}

function isEditingHost(element: HTMLElement): boolean {
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

function hasOwnLabel(element: Element): boolean {
  return ['aria-label', 'aria-labelledby', 'title'].some((name) => element.getAttribute(name));
}

const HAND_CURSORS = words('pointer grab move');

export function actsAsButton(element: Element, cursor = styleOf(element).cursor): boolean {
  const handled =
    withHandler.has(element) || element.hasAttribute('onclick') || element.getAttribute('draggable') === 'true';
  if (!handled && !HAND_CURSORS.has(cursor)) return false;
  const parent = parentOf(element);
  if (!parent || element === document.body) return false;
  // The cursor is inherited, so only the element where it starts is the button.
  if (!handled && styleOf(parent).cursor === cursor) return false;
  if (element.closest('label')?.control) return false;
  return handled || !closestOf(parent, (ancestor) => ancestor.matches('a[href], button, summary'));
}
