// Remembers which elements have been typed in, so that the agent's own browser does not close over unsent text.
// A field's default value cannot tell: React and others rewrite it on each key.

const NOT_TEXT = /^(?:button|checkbox|color|image|radio|range|reset|search|submit)$/;
const MAX_REMEMBERED = 200;

/** Each edited element, held weakly, with the address that the page had then. */
let edits: Array<{ element: WeakRef<Element>; address: string }> = [];

export function noteEdit(event: Event): void {
  const [target] = event.composedPath();
  if (!event.isTrusted || !(target instanceof Element) || target instanceof HTMLSelectElement) return;
  if (target instanceof HTMLInputElement && NOT_TEXT.test(target.type)) return;
  const others = edits.filter(({ element }) => element.deref() !== target).slice(-MAX_REMEMBERED);
  edits = [...others, { element: new WeakRef(target), address: location.href }];
}

/** Text that the page has saved and still shows counts too, since nothing tells it from text that it has not. */
export function holdsUnsentText(): boolean {
  return edits.some(({ element, address }) => {
    const field = element.deref();
    if (field?.isConnected) return holdsText(field);
    // A field that has gone while the address stayed may be an earlier step of a form, or a cell's editor.
    return address === location.href;
  });
}

function holdsText(element: Element): boolean {
  if (element instanceof HTMLElement && element.isContentEditable) return element.textContent.trim() !== '';
  if (element instanceof HTMLInputElement) return element.value !== '';
  // Code editors take keys through a tiny, empty textarea and keep the text elsewhere.
  if (element instanceof HTMLTextAreaElement) return element.value !== '' || isInputSink(element);
  // A closed shadow root, or an editor that handles its own input.
  return true;
}

function isInputSink(area: HTMLTextAreaElement): boolean {
  return area.checkVisibility() && [area, area.parentElement ?? area].some(({ offsetWidth }) => offsetWidth <= 10);
}
