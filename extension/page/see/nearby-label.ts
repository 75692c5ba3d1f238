// What a person would take for the name of a control that the page gave none.
import { type Box, boxOf } from './box.ts';
import { hasAtMost } from './handlers.ts';
import { channelsOf, isLegible } from './legibility.ts';
import { rectOf, styleOf } from './still.ts';
import { labelsFor, parentOf, referencedBy } from './tree.ts';
import { isSeen } from './visibility.ts';

const TOOLTIP_ATTRIBUTE = /^(?:data-)?(?:[a-z]+-)*(?:[a-z]*tooltip|title|tip|tippy)(?:-(?:content|text|title))?$/;
/** Some tooltip attributes hold a setting or markup in place of the text. */
const NOT_A_TOOLTIP = /^(?:true|false|top|bottom|left|right|auto)$|^[#{<]/;
const FIELDS =
  'input:not([type=hidden]), select, textarea, [contenteditable], [role=combobox], [role=textbox], [role=spinbutton], [role=slider]';
const OTHER_CONTROLS = `${FIELDS}, button, a[href], [role=button]`;
const LABELS = 'label, legend, dt, th';
const MESSAGES = '[role=alert], [role=status], [aria-live], output, [class*=error i]';
const MAX_LEVELS = 8;
const MAX_LENGTH = 60;
const MAX_GAP = { beside: 300, above: 40 };

/** The text of a tooltip on a control, on its icon, or on a wrapper that holds nothing else. */
export function tooltipOf(control: Element): string {
  const wrapper = parentOf(control);
  const isSoleChild = wrapper?.childElementCount === 1 && hasAtMost(8, wrapper) && !wrapper.textContent.trim();
  const icons = hasAtMost(6, control) ? control.querySelectorAll(':not(option, [role=option])') : [];
  for (const element of [control, ...icons, ...(isSoleChild ? [wrapper] : [])]) {
    for (const { name, value } of element.attributes) {
      if (TOOLTIP_ATTRIBUTE.test(name) && value.trim() && !NOT_A_TOOLTIP.test(value)) return value;
    }
  }
  return '';
}

/** A tooltip that is kept in the page, as the description of a control. */
export function tooltipElementOf(control: Element): Element | undefined {
  return referencedBy(control, 'aria-describedby').find((each) => each.matches('[role=tooltip]'));
}

/** A field keeps the label that it was first seen with. An error that appears between the two must not rename it. */
const knownLabels = new WeakMap<Element, Element | Text | undefined>();

/** The label that stands before or above a field, with nothing in the markup to tie the two. */
export function labelNear(field: Element): Element | Text | undefined {
  if (!field.checkVisibility()) return knownLabels.get(field);
  if (!knownLabels.has(field) || knownLabels.get(field)?.isConnected === false)
    knownLabels.set(field, findLabel(field));
  return knownLabels.get(field);
}

function findLabel(field: Element): Element | Text | undefined {
  const widget = drawnBoxOf(field);
  // Text inside the widget's own box is its value or its placeholder.
  let isOutside = false;
  let part: Element | null = field;
  for (let level = 0; part && part !== document.body && level < MAX_LEVELS; level++, part = parentOf(part)) {
    const pointing = labelsFor(part).find(({ control }) => !control);
    if (pointing) return pointing;
    isOutside ||= part === widget;
    const before = contentBefore(part, isOutside);
    if (before) return isLabelOf(before, part) ? before : undefined;
    if (part.matches('form, fieldset, li, tr, dialog')) break;
  }
  return undefined;
}

/** The field, or what draws the frame around a field that has none of its own. A slider's is its track. */
function drawnBoxOf(field: Element): Element {
  const isSlider = field.matches('[role=slider], input[type=range]');
  let box: Element | null = field;
  for (let level = 0; box && level < 5 && rectOf(box).height < 120; level++, box = parentOf(box)) {
    const { width, height } = rectOf(box);
    if (isSlider ? Math.max(width, height) > 50 : hasFrame(box)) return box;
  }
  // With no frame in sight, the field's own wrapper may still hold its value.
  return rectOf(field).width < 20 ? (parentOf(field) ?? field) : field;
}

function hasFrame(element: Element): boolean {
  const { borderBottomWidth, boxShadow, backgroundColor } = styleOf(element);
  if (element instanceof HTMLSelectElement) return true;
  return borderBottomWidth !== '0px' || boxShadow !== 'none' || channelsOf(backgroundColor)[3] > 0;
}

/** The nearest earlier sibling that says something, takes input or draws a line. */
function contentBefore(part: Element, isOutside: boolean): Element | Text | undefined {
  let node = part.previousSibling;
  for (let count = 0; node && count < 12; count++, node = node.previousSibling) {
    if (node instanceof Text && isOutside && /[\p{L}\d]/u.test(node.data)) return node;
    if (!(node instanceof Element) || !(isOutside || node.matches(LABELS)) || !isSeen(node)) continue;
    if (!hasAtMost(12, node) || node.matches(FIELDS) || node.querySelector(FIELDS)) return node;
    if (/\p{L}/u.test(node.textContent) || isRule(node)) return node;
  }
  return undefined;
}

/** A line across the page, which parts what is above it from what is below. */
function isRule(element: Element): boolean {
  const { width, height } = rectOf(element);
  return !element.firstChild && width > 50 && height <= 3;
}

function isLabelOf(candidate: Element | Text, part: Element): boolean {
  const text = candidate.textContent.replace(/\s+/g, ' ').trim();
  if (text.length > MAX_LENGTH || !/\p{L}/u.test(text) || /[.!。]$/.test(text)) return false;
  if (candidate instanceof Text) {
    const parent = parentOf(candidate);
    return parent !== null && isLegible(parent, styleOf(parent)) && isAdjacent(boxOf(candidate), rectOf(part));
  }
  if (!hasAtMost(12, candidate) || (candidate instanceof HTMLLabelElement && candidate.control)) return false;
  if (candidate.matches(OTHER_CONTROLS) || candidate.querySelector(OTHER_CONTROLS)) return false;
  if (candidate.matches(LABELS) || candidate.querySelector('label')) return true;
  // A heading names more than one field, and a cell in the middle of a row is data.
  const isDataCell = candidate.matches('td, [role$=cell]') && candidate.previousElementSibling !== null;
  if (isDataCell || candidate.matches(`h1, h2, h3, ${MESSAGES}`)) return false;
  return isAdjacent(rectOf(candidate), rectOf(part));
}

function isAdjacent(label: Box, field: Box): boolean {
  const sharesRow = label.top < field.bottom && label.bottom > field.top;
  if (sharesRow) return Math.max(field.left - label.right, label.left - field.right) < MAX_GAP.beside;
  const gap = field.top - label.bottom;
  return gap >= 0 && gap < MAX_GAP.above && label.left < field.right && label.right > field.left;
}
