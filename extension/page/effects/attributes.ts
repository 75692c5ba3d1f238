import { quote } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { maskText } from '../see/secrets.ts';
import { shownValueOf } from '../see/state.ts';
import { parentOf, referencedBy } from '../see/tree.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { isMarkedAsError } from './complaints.ts';
import { mention } from './shown-text.ts';

const STATE =
  /^(?:aria-(?:activedescendant|checked|current|expanded|label|pressed|selected|sort|valuenow)|disabled|open|readonly|src|type)$/;
/** Classes that only follow the pointer, the focus or a form's bookkeeping. */
const LOOK_CLASS = /hover|focus|ripple|wave|touched|dirty|pristine|pressed|clicked|mouse|keyboard|tabbing/i;
const LOOK_STYLE =
  /^(?:--|outline|box-shadow|cursor|caret|transition|will-change|(?:-webkit-)?user-select|pointer-events)/;

const HIDING_CLASS = /(?:^|[_-])(?:hid(?:e|den)|none|invisible|closed|collapsed)$/i;
const SHOWING_CLASS = /(?:^|[_-])(?:shown?|showing|visible|open|in|active)$/i;
const LEAVING_CLASS = /(?:^|[_-])(?:leave|leaving|exit|exiting|out|closing|hiding|hide)(?:$|[_-])/i;
const HIDING_STYLE = /display:\s*none|visibility:\s*hidden|opacity:\s*0\s*(?:;|$)/;
/** The words for a state that is on, and for the same state off. */
const STATE_WORDS: Record<string, [on: string, off: string]> = {
  'aria-checked': ['checked', 'unchecked'],
  'aria-current': ['current', 'not current'],
  'aria-expanded': ['expanded', 'collapsed'],
  'aria-pressed': ['pressed', 'not pressed'],
  'aria-selected': ['selected', 'not selected'],
  disabled: ['disabled', 'enabled'],
  open: ['open', 'closed'],
  readonly: ['read-only', 'editable'],
};

interface Change {
  element: Element;
  name: string;
  before: string | null;
}

function classChanges(element: Element, before: string | null): { gained: string[]; lost: string[] } {
  const old = new Set((before ?? '').split(/\s+/).filter(Boolean));
  return {
    gained: [...element.classList].filter((token) => !old.has(token)),
    lost: [...old].filter((token) => !element.classList.contains(token)),
  };
}

/** Whether an element's old attributes suggest that it was hidden, or no error message, until now. */
export function wasRevealed(element: Element, before: Map<string, string | null>): boolean {
  if (typeof before.get('hidden') === 'string' || before.get('open') === null) return true;
  const style = element.getAttribute('style') ?? '';
  if (HIDING_STYLE.test(before.get('style') ?? '') && !HIDING_STYLE.test(style)) return true;
  if (before.has('style') && /display:/.test(style) && !/display:/.test(before.get('style') ?? '')) return true;
  if (!before.has('class')) return false;
  const { gained, lost } = classChanges(element, before.get('class') ?? null);
  if (gained.some((token) => LEAVING_CLASS.test(token))) return false;
  return (
    lost.some((token) => HIDING_CLASS.test(token)) ||
    gained.some((token) => SHOWING_CLASS.test(token) || isMarkedAsError(token))
  );
}

function isOn({ element, name }: Change): boolean {
  const value = element.getAttribute(name);
  return value !== null && value !== 'false';
}

function stateInWords(change: Change): Phrase {
  const { element, name } = change;
  const subject = mention(element.localName === 'details' ? (element.querySelector('summary') ?? element) : element);
  const value = element.getAttribute(name) ?? '';
  const [active] = name === 'aria-activedescendant' ? referencedBy(element, name) : [];
  if (active) return ['the active item is now ', ...mention(active)];
  const words = STATE_WORDS[name];
  if (words) return [...subject, ` is now ${value === 'mixed' ? 'partly checked' : words[isOn(change) ? 0 : 1]}`];
  if (name === 'src') return [...subject, ' has another source'];
  const shown = name === 'aria-valuenow' ? (shownValueOf(element) ?? '') : maskText(value);
  return [...subject, ` now has ${name.replace(/^aria-|now$/g, '')} ${quote(shown, 60)}`];
}

function restylingInWords({ element, name, before }: Change, target: Element | undefined): Phrase | undefined {
  if (!isRendered(parentOf(element) ?? element)) return undefined;
  let how: string | undefined;
  if (name === 'style') {
    const property = changedStyle(element, before ?? '', target);
    how = property && `its ${quote(property, 40)} style changed`;
  } else if (name === 'class') {
    const { gained, lost } = classChanges(element, before);
    const token = [...gained, ...lost].find(
      (each) => !LOOK_CLASS.test(each) && isStyled(element, `.${CSS.escape(each)}`),
    );
    how = token && `it ${gained.includes(token) ? 'gained' : 'lost'} the class ${quote(token, 40)}`;
  } else if (element instanceof SVGElement ? !name.startsWith('data-') : isStyled(element, `[${name}`)) {
    how = `its ${quote(name, 40)} attribute changed`;
  }
  if (!how) return undefined;
  if (element.matches('html, body')) return [`the page changed its look: ${how}`];
  if (!isRendered(element)) return [...mention(element), ' was hidden'];
  if (name === 'class' && classChanges(element, before).gained.some((token) => LEAVING_CLASS.test(token)))
    return [...mention(element), ' is closing'];
  const revealed =
    wasRevealed(element, new Map([[name, before]])) && isSeen(element) && !/class "[^"]*active"/.test(how);
  return [...mention(element), revealed ? ' was shown' : ` changed its look: ${how}`];
}

/** The most telling of these attributes' changes, given the values that they had. */
export function attributeEffect(
  changes: Map<Element, Map<string, string | null>>,
  target: Element | undefined,
): Phrase | undefined {
  const differing = [...changes].flatMap(([element, attributes]) =>
    [...attributes]
      .filter(([name, before]) => element.isConnected && element.getAttribute(name) !== before)
      .map(([name, before]): Change => ({ element, name, before })),
  );
  // Where one tab is selected in place of another, the one that was turned on is the news.
  const states = differing.filter(({ element, name }) => {
    if (!STATE.test(name) || (name === 'aria-activedescendant' && !element.getAttribute(name))) return false;
    // A menu's item is hidden by the time that it is checked.
    return element === target || element.getBoundingClientRect().width > 2;
  });
  const state =
    states.find(({ element, name }) => element === target && name !== 'aria-activedescendant') ??
    states.find(isOn) ??
    states[0];
  if (state) return stateInWords(state);

  const toggled = differing.filter(
    ({ element, name }) => (name === 'hidden' || name === 'open') && isRendered(parentOf(element) ?? element),
  );
  const { element } = toggled.find((change) => isRendered(change.element)) ?? toggled[0] ?? {};
  if (element) return [...mention(element), isRendered(element) ? ' was shown' : ' was hidden'];

  const restylings = differing.slice(0, 20).map((change) => restylingInWords(change, target));
  const saying = (words: string): Phrase | undefined => restylings.find((phrase) => phrase?.at(-1) === words);
  return saying(' is closing') ?? saying(' was shown') ?? saying(' was hidden') ?? restylings.find(Boolean);
}

function changedStyle(element: Element, before: string, target: Element | undefined): string | undefined {
  const old = document.createElement('div').style;
  old.cssText = before;
  const { style } = element as HTMLElement;
  return [...old, ...style].find((name) => {
    if (old.getPropertyValue(name) === style.getPropertyValue(name) || LOOK_STYLE.test(name)) return false;
    // A button that dips or dims under the pointer has done nothing yet.
    return !(target?.contains(element) && /^(?:transform|scale|opacity|filter)$/.test(name));
  });
}

/** Whether any rule mentions this part of a selector. A sheet from another site cannot be read, and might. */
function isStyled(element: Element, part: string): boolean {
  const mentions = (rules: CSSRuleList): boolean =>
    [...rules].some(
      (rule) =>
        (rule as CSSStyleRule).selectorText?.includes(part) ||
        (rule instanceof CSSImportRule && rule.styleSheet && mentions(rule.styleSheet.cssRules)) ||
        ('cssRules' in rule && mentions(rule.cssRules as CSSRuleList)),
    );
  const roots = [element.getRootNode(), element.shadowRoot].flatMap((root) => (root as Document | null) ?? []);
  try {
    return roots.some((root) =>
      [...root.styleSheets, ...root.adoptedStyleSheets].some(({ cssRules }) => mentions(cssRules)),
    );
  } catch {
    return !part.startsWith('[') || /state|theme|mode|open|active|selected/.test(part);
  }
}
