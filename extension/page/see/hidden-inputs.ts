// Widgets hide their real input and draw their own. Some of those inputs are the way to work the widget, and some are not.
import { hasAtMost } from './handlers.ts';
import { rectOf, styleOf } from './still.ts';
import { labelsOf, parentOf } from './tree.ts';
import { isSeen } from './visibility.ts';

const LIST_INPUT = 'input[role=combobox]';
/** A code editor or a terminal names its input, or turns off the browser's help with prose. */
const EDITOR_INPUT = '[role=textbox], textarea:is([aria-label], [wrap=off], [autocorrect=off])';
const EDITOR_LEVELS = 3;

/** Pages hide these inputs and draw their own, in a label that works the hidden one. */
export function isDrawnByLabel(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || !['checkbox', 'radio', 'file'].includes(element.type)) return false;
  return labelsOf(element).some(isSeen);
}

/** Of an element that is rendered but cannot be seen: whether it is the input of a widget that can, or only wraps one. */
export function isWidgetInput(element: Element): boolean {
  const wraps = hasAtMost(2, element) && !element.textContent;
  const input = (wraps && element.querySelector(':scope > :is(input, textarea)')) || element;
  if (carriesValueOnly(input)) return false;
  if (input.matches(LIST_INPUT)) {
    return !styleOf(element).clipPath.startsWith('inset') && rectOf(element).right + scrollX > 0;
  }
  if (input.matches('input[type=range]')) return isThumb(parentOf(element));
  return input.matches(EDITOR_INPUT) && (input as HTMLElement).tabIndex >= 0 && isInEditor(element);
}

/** Such an input holds only the text near the caret, if any. The editor draws the whole beside it. */
export function isEditorInput(element: Element): boolean {
  return element.matches(EDITOR_INPUT) && !isSeen(element);
}

function isThumb(element: Element | null): boolean {
  if (!element) return false;
  const { width, height } = rectOf(element);
  return width > 4 && height > 4 && height < 80;
}

/** An editor moves its input to the caret, inside the box in which it draws the text. */
function isInEditor(input: Element): boolean {
  if (!/absolute|relative/.test(styleOf(input).position) || Math.min(rectOf(input).width, rectOf(input).height) > 24) {
    return false;
  }
  let box = parentOf(input);
  for (let level = 0; box && level < EDITOR_LEVELS; level++, box = parentOf(box)) {
    const { width, height } = rectOf(box);
    if (styleOf(box).position !== 'static' && width > 60 && height > 14) return true;
  }
  return false;
}

/** A field that only hands a drawn control's value to its form is kept from the pointer, the keyboard and screen readers. */
function carriesValueOnly(element: Element): boolean {
  if (!element.matches('input:not([type=file]), select, textarea')) return false;
  const signs = [
    element.getAttribute('aria-hidden') === 'true',
    (element as HTMLElement).tabIndex < 0,
    styleOf(element).pointerEvents === 'none',
  ];
  return signs.filter(Boolean).length >= 2;
}

/** A real control under a drawn one, or one that shows only while the pointer is near. */
export function isTransparentControl(element: Element, style: CSSStyleDeclaration): boolean {
  if (Number(style.opacity) >= 0.1 || !element.matches('input, select, button, [role=button]')) return false;
  const { width, height, right, bottom } = rectOf(element);
  return width > 4 && height > 4 && right + scrollX > 0 && bottom + scrollY > 0 && !carriesValueOnly(element);
}
