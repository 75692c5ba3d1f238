import { isTerminal, screenOf } from './drawn-text.ts';
import { collapse } from './name.ts';
import { ariaRoleOf } from './role.ts';
import { isSecret, MASK, maskText } from './secrets.ts';
import { closestOf } from './tree.ts';

export const VALUE_LIMIT = 100_000;

/** A terminal's value is the end of its screen, where the latest output and the prompt are. */
const SCREEN_TAIL = 200;
const CHECKABLE = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const VALUELESS_INPUTS = new Set(['button', 'checkbox', 'image', 'radio', 'reset', 'submit']);

export function isDisabled(element: Element): boolean {
  if (element.matches(':disabled')) return true;
  const stating = closestOf(element, (each) => each.hasAttribute('aria-disabled'));
  return stating?.getAttribute('aria-disabled') === 'true';
}

/** Undefined for what cannot be checked. */
export function checkedOf(element: Element): boolean | 'mixed' | undefined {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    if (element.indeterminate && element.type === 'checkbox') return 'mixed';
    // Some kits keep a box only to take the focus, never check it, and state the truth in ARIA.
    const isStandIn = element.role === 'switch' || !(element.checked || element.defaultChecked);
    if (!isStandIn || element.ariaChecked === null) return element.checked;
  }
  const stated = element.getAttribute('aria-checked');
  if (stated === null && !CHECKABLE.has(ariaRoleOf(element))) return undefined;
  return stated === 'mixed' ? 'mixed' : stated === 'true';
}

/** The value as the model may read it: a secret is a fixed mask, whatever its length. Undefined where there is none. */
export function shownValueOf(element: Element, limit = VALUE_LIMIT): string | undefined {
  const value = valueIn(element);
  if (!value) return value;
  return isSecret(element) ? MASK : maskText(value.slice(0, limit));
}

function valueIn(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) {
    return isTerminal(element)
      ? maskText(screenOf(element) ?? '')
          .slice(-SCREEN_TAIL)
          .toWellFormed()
      : element.value;
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map(({ name }) => name).join(', ');
    return VALUELESS_INPUTS.has(element.type) ? undefined : element.value;
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  const stated = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (stated !== null || !(element instanceof HTMLElement)) return stated ?? undefined;
  const role = ariaRoleOf(element);
  if (!['combobox', 'textbox', 'searchbox'].includes(role)) return undefined;
  const text = element.innerText;
  return role === 'combobox' ? collapse(text.replaceAll('\u200b', '')) : text.replace(/\n+/g, '\n').trim();
}
