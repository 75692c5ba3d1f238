// Keeps a press from landing on something that the person did not aim at. Every page with Reins' buttons uses this.

/** As long as the slowest double-click that systems accept by default. */
export const MOMENT_MS = 500;
/** How far a hand drifts between the clicks of a double-click. */
export const DRIFT_PIXELS = 12;

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const;

type Control = HTMLButtonElement | HTMLInputElement;

/** Tells the second click of a double-click on a control, wherever it lands once the first has changed the page. */
export class DoubleClicks {
  #first: { at: number; x: number; y: number } | undefined;
  #repeating = false;

  noteFirst({ timeStamp, clientX, clientY }: MouseEvent): void {
    this.#first = { at: timeStamp, x: clientX, y: clientY };
  }

  /** Must be given every event of every press, in order. */
  isSecond({ type, timeStamp, clientX, clientY, detail }: MouseEvent): boolean {
    if (type === 'pointerdown') {
      const first = this.#first;
      this.#repeating =
        first !== undefined &&
        timeStamp - first.at < MOMENT_MS &&
        Math.hypot(clientX - first.x, clientY - first.y) <= DRIFT_PIXELS;
    }
    // A click that no pointer made, such as one by keyboard, belongs to no press.
    return this.#repeating && !(type === 'click' && detail === 0);
  }
}

export function swallow(event: Event): void {
  event.stopImmediatePropagation();
  // Cancelling this one would suppress the `mousedown` by which the focus is kept where it is.
  if (event.type !== 'pointerdown') event.preventDefault();
}

/** After a click on one of these controls, a second one in the same place reaches nothing in this window. */
export function dropSecondClicks(controls: string, signal?: AbortSignal): void {
  const doubleClicks = new DoubleClicks();
  const filter = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    if (doubleClicks.isSecond(event)) swallow(event);
    else if (event.type === 'click' && (event.target as Element).closest?.(controls)) doubleClicks.noteFirst(event);
  };
  for (const type of PRESS_EVENTS) addEventListener(type, filter, { capture: true, signal });
}

function lookOf(control: Control): string {
  const { left, top } = control.getBoundingClientRect();
  return `${Math.round(left)} ${Math.round(top)} ${control.ariaLabel ?? control.textContent}`;
}

/**
 * Disables each of these controls for a moment when it appears, moves or changes its words, and marks it `data-held`.
 * One marked `data-urgent`, such as Stop, is held only if a click has just changed the page.
 * Those that are there already are not held, unless they are marked `data-answer`.
 */
export function holdChangedControls(root: HTMLElement | ShadowRoot, controls: string, signal?: AbortSignal): void {
  const timers = new Map<Control, ReturnType<typeof setTimeout>>();
  const shown = (): Control[] => [...root.querySelectorAll<Control>(controls)].filter(({ hidden }) => !hidden);
  const measure = (): Map<Control, string> => new Map(shown().map((control) => [control, lookOf(control)]));
  let looks = measure();
  let clickedAt = Number.NEGATIVE_INFINITY;

  function release(control: Control): void {
    clearTimeout(timers.get(control));
    timers.delete(control);
    control.removeAttribute('data-held');
  }

  function hold(control: Control): void {
    if (control.disabled && !timers.has(control)) return;
    if (control.hasAttribute('data-urgent') && performance.now() - clickedAt > MOMENT_MS) return;
    clearTimeout(timers.get(control));
    control.disabled = true;
    control.toggleAttribute('data-held', true);
    const enable = (): void => {
      release(control);
      control.disabled = false;
      observer.takeRecords();
    };
    timers.set(control, setTimeout(enable, MOMENT_MS));
  }

  const observer = new MutationObserver((records) => {
    // The page has set this itself since, and its word stands.
    for (const { attributeName, target } of records) if (attributeName === 'disabled') release(target as Control);
    const before = looks;
    looks = measure();
    for (const [control, look] of looks) if (before.get(control) !== look) hold(control);
    observer.takeRecords();
  });

  for (const control of looks.keys()) if (control.hasAttribute('data-answer')) hold(control);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  signal?.addEventListener('abort', () => observer.disconnect());

  const options = { capture: true, passive: true, signal };
  const noteClick = (): void => {
    clickedAt = performance.now();
  };
  root.addEventListener('click', noteClick, options);
  // The person who scrolls or resizes sees where things go.
  const followPerson = (): void => {
    looks = measure();
  };
  addEventListener('scroll', followPerson, options);
  addEventListener('resize', followPerson, options);
}
