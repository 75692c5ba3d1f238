// A native list and a file chooser are windows of their own, and so are in no picture of the page. A live view shows
// its own in their place, and this is the page's side of that.
import * as z from 'zod';
import type { PageSession } from './page-session.ts';
import { Refusal } from './refusal.ts';
import { Picker, type ViewInput } from './view-data.ts';

const OPENING_KEYS = [' ', 'Enter', 'ArrowDown', 'ArrowUp', 'F4'];
const ESCAPE = { key: 'Escape', code: 'Escape', windowsVirtualKeyCode: 27 };

const Remote = z.object({ objectId: z.string().optional(), value: z.unknown().optional() });
const Evaluated = z.object({ result: Remote, exceptionDetails: z.unknown().optional() });
const Chooser = z.object({ backendNodeId: z.number().optional() });

// These run in the page. They are text, because the broker's own code knows nothing of the DOM.
const OPEN_SELECT = `(() => {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = (inner.shadowRoot ?? inner.contentDocument)?.activeElement) focused = inner;
  return focused.matches('select:open') && getComputedStyle(focused).appearance !== 'base-select' ? focused : null;
})()`;

const DESCRIBE = `function () {
  if (this.localName === 'input') return { kind: 'files', multiple: this.multiple, accept: this.accept };
  const options = [...this.options].filter((option) => getComputedStyle(option).display !== 'none').map((option) => ({
    index: option.index,
    label: option.label,
    group: option.closest('optgroup')?.label ?? '',
    disabled: option.matches(':disabled'),
  }));
  return { kind: 'list', options, selected: this.selectedIndex };
}`;

const APPLY = `function (answer) {
  if (answer.kind === 'files') {
    const chosen = new DataTransfer();
    for (const { name, type, lastModified, base64 } of answer.files) {
      const text = atob(base64);
      const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
      chosen.items.add(new File([bytes], name, { type, lastModified }));
    }
    this.files = chosen.files;
  } else {
    if (this.options[answer.index].label !== answer.label) throw new Error('The list has changed.');
    if (this.selectedIndex === answer.index) return;
    this.selectedIndex = answer.index;
  }
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
}`;

export type PickerAnswer = Extract<ViewInput, { kind: 'option' | 'files' }>;

/** The list or file chooser that the person has opened in one page, if any. */
export class Pickers {
  readonly #page: PageSession;
  readonly #onChange: (picker: Picker | null) => void;
  /** The DevTools id of the `select` or `input`. */
  #element: string | undefined;

  constructor(page: PageSession, onChange: (picker: Picker | null) => void) {
    this.#page = page;
    this.#onChange = onChange;
  }

  /** If this input has opened a native list, shuts that and offers its options. */
  async lookAfter(input: ViewInput): Promise<void> {
    if (input.kind !== 'press' && !(input.kind === 'keydown' && OPENING_KEYS.includes(input.key))) return;
    const found = Evaluated.parse(await this.#page.send('Runtime.evaluate', { expression: OPEN_SELECT }));
    if (found.exceptionDetails || !found.result.objectId) return;
    await this.#page.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...ESCAPE });
    await this.#offer(found.result.objectId);
  }

  /** Takes the parameters of `Page.fileChooserOpened`. A script's own `showOpenFilePicker` has no field to fill. */
  async offerFiles(opened: unknown): Promise<void> {
    const { backendNodeId } = Chooser.parse(opened);
    if (!backendNodeId) return;
    const { object } = z.object({ object: Remote }).parse(await this.#page.send('DOM.resolveNode', { backendNodeId }));
    await this.#offer(object.objectId);
  }

  async answer(answer: PickerAnswer): Promise<void> {
    const element = this.#element;
    this.dismiss();
    if (!element || (await this.#call(element, APPLY, answer)).exceptionDetails)
      throw new Refusal('STALE_REF', 'The page has changed, so nothing was chosen. Try again.');
  }

  dismiss(): void {
    if (!this.#element) return;
    this.#element = undefined;
    this.#onChange(null);
  }

  async #offer(element: string | undefined): Promise<void> {
    const picker = Picker.parse((await this.#call(element, DESCRIBE)).result.value);
    this.#element = element;
    this.#onChange(picker);
  }

  async #call(objectId: string | undefined, functionDeclaration: string, value?: unknown) {
    const call = { objectId, functionDeclaration, arguments: [{ value }], returnByValue: true };
    return Evaluated.parse(await this.#page.send('Runtime.callFunctionOn', call));
  }
}
