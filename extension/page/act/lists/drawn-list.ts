// A list that the page draws itself: its control, what that shows, and its popup.
import { lineageOf } from '../../effects/unmarked.ts';
import { focused } from '../../focus.ts';
import { hasAtMost } from '../../see/handlers.ts';
import { collapse, nameOf } from '../../see/name.ts';
import { isControl } from '../../see/role.ts';
import { shownValueOf } from '../../see/state.ts';
import { isSeen } from '../../see/visibility.ts';
import { folded } from '../find.ts';
import { following } from '../values.ts';
import { isMarkedSelected, isTicked, isWithin, labelOf, linesIn, OPTION, plainEntries, within } from './entries.ts';
import { hasWords } from './match.ts';
import { Popups } from './popups.ts';

const TEXT_FIELD = 'input:is(:not([type]), [type=text], [type=search], [type=email], [type=tel])';
const ANY_FIELD = `${TEXT_FIELD}, textarea, [role=combobox]`;
const OPENS_POPUP = 'input, [role=combobox], [aria-haspopup], [aria-expanded]';

function hasEdge(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return borderBottomWidth !== '0px' || boxShadow !== 'none';
}

/** What a person sees of the closed list. An input often stays empty, with the choice drawn beside it. */
function boxOf(control: Element): Element {
  if (!(control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement)) return control;
  const holdsOneField = (each: Element): boolean =>
    !each.matches('html, body, form, tr') &&
    hasAtMost(400, each) &&
    within(each, ANY_FIELD).every((field) => field.contains(control) || !isSeen(field));
  const around = lineageOf(control).slice(1, 6).filter(holdsOneField);
  return (hasEdge(control) ? undefined : around.find(hasEdge)) ?? around[0] ?? control;
}

export class DrawnList {
  readonly popups: Popups;
  readonly control: () => Element;
  readonly #firstBox: Element;
  /** The native list that this one is drawn in place of. */
  readonly #native: HTMLSelectElement | undefined;
  #neverSaysOpen = false;

  constructor(control: Element, native: HTMLSelectElement | undefined) {
    this.control = following(control);
    this.#native = native;
    this.#firstBox = boxOf(control);
    this.popups = new Popups(control, this.#firstBox);
    const isRow = (entry: Element): boolean => isControl(entry) || entry.closest('li') !== null;
    const isRowsAlone = !control.matches(OPENS_POPUP) && !control.querySelector(OPENS_POPUP) && !isControl(control);
    if ((isRowsAlone || control.matches('ul, ol')) && plainEntries(control).filter(isRow).length > 1)
      this.popups.add(control);
    if (this.popups.entries().length === 0) this.popups.discoverOpen();
  }

  get #box(): Element {
    return this.#firstBox.isConnected ? this.#firstBox : boxOf(this.control());
  }

  get isOpen(): boolean {
    const expanded = this.control().ariaExpanded;
    if (expanded === 'true') return true;
    return (expanded === null || this.#neverSaysOpen) && this.popups.entries().length > 0;
  }

  /** Call while it shows entries. Some lists say that they are closed whatever their state. */
  noteOpen(): void {
    this.#neverSaysOpen = this.control().ariaExpanded === 'false';
  }

  /** It keeps a value, where a menu only runs the item that is pressed. */
  get keepsValue(): boolean {
    return Boolean(this.#native) || this.control().matches('input, textarea, [role=combobox], [role=listbox]');
  }

  get takesOneOnly(): boolean {
    return this.#native ? !this.#native.multiple : this.control().role === 'radiogroup';
  }

  /** The choices that the closed list shows: its value, its text or its chips. */
  shown(): string[] {
    const control = this.control();
    const value = control instanceof HTMLInputElement ? collapse(shownValueOf(control) ?? '') : '';
    return [value, ...this.#drawnChoices()].filter(Boolean);
  }

  /** Whether the list has this choice without an entry to say so, as where chosen entries are no longer offered. */
  holds(label: string): boolean {
    return this.keepsValue && this.#drawnChoices().some((text) => folded(text) === folded(label));
  }

  /** Whether a press on this entry is needless, and in a list of several choices would undo it. */
  hasChosen(entry: Element, isNested: boolean): boolean {
    const label = labelOf(entry);
    if (this.#native) return this.holds(label);
    // Two branches may have leaves of one name.
    return (
      isTicked(entry) || this.isSurelySelected(entry) || ((!isNested || isMarkedSelected(entry)) && this.holds(label))
    );
  }

  /** In a popup, "selected" often follows the highlight. There it counts only if the closed list bears it out. */
  isSurelySelected(entry: Element): boolean {
    if (entry.ariaSelected !== 'true') return false;
    const control = this.control();
    if (control.contains(entry) && !control.matches('[role=combobox], [aria-expanded]')) return true;
    const list = entry.closest('[aria-multiselectable=true]');
    if (!list) return false;
    const count = String(list.querySelectorAll('[aria-selected=true]').length);
    const shown = this.#drawnChoices();
    const names = (text: string): boolean =>
      text.split(/[,;、，]/).some((part) => folded(part) === folded(labelOf(entry)));
    const counts = (text: string): boolean =>
      hasWords(text, count) && !this.popups.entries().some((each) => labelOf(each) === text);
    return shown.some((text) => names(text) || counts(text));
  }

  /** The field that narrows the entries, which is in the list or its popup and never another that has the focus. */
  searchField(): HTMLInputElement | HTMLTextAreaElement | undefined {
    const inPopups = this.popups.roots.flatMap((root) => within(root, TEXT_FIELD)).filter(isSeen);
    const focus = focused();
    const own = [this.control(), ...(focus && isWithin(focus, this.#box) ? [focus] : [])];
    return [...inPopups, ...own].find(
      (each): each is HTMLInputElement =>
        each.matches(`:is(${TEXT_FIELD}, textarea):read-write`) && each.ariaReadOnly !== 'true',
    );
  }

  /** How to close the popup without losing anything. */
  wayToClose(): 'escape' | 'blur' | 'none' {
    const { roots } = this.popups;
    const isOwnButton = (button: Element): boolean =>
      isSeen(button) && !button.closest(OPTION) && button.textContent.trim() !== '';
    // A popup with buttons may keep its choices only once one of them is pressed.
    if (roots.some((root) => within(root, 'button').some(isOwnButton))) return 'none';
    const isLayer = (each: Element): boolean =>
      each.matches('[role$=dialog], [aria-modal=true]') || /absolute|fixed/.test(getComputedStyle(each).position);
    const layer = lineageOf(this.#box).slice(1).find(isLayer);
    if (!layer) return 'escape';
    // Escape may go on to close the dialog around the list, unless the focus has left that dialog for the popup.
    const focus = focused();
    return !isWithin(focus, layer) && roots.some((root) => isWithin(focus, root)) ? 'escape' : 'blur';
  }

  #drawnChoices(): string[] {
    const { roots } = this.popups;
    const box = this.#box;
    if (roots.includes(box)) return [];
    const entries = new Set(this.popups.entries());
    const isNoChoice = (each: Element): boolean =>
      roots.includes(each) ||
      each.matches('label, legend, [role=menu], [role=tree], [role=radio]') ||
      entries.has(each);
    const native = [...(this.#native?.selectedOptions ?? [])].map(({ label }) => collapse(label));
    const drawn = linesIn(box, isNoChoice).map((text) => text.replace(/^[×✕] ?| ?[×✕]$/, ''));
    const label = box.matches('label') ? nameOf(this.control()) : '';
    return [...new Set([...native, ...drawn])].filter((text) => text && text !== label);
  }
}
