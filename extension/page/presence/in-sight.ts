// Keeps the notice on top of a page that removes, shrinks or covers it, and finds out when that is not enough.

/** Not at once: against a page that undoes it on sight, mending would never end. */
const MEND_MS = 250;
/** After this many tries in a row, the page is taken to be hiding the notice on purpose. */
const PATIENCE = 6;

interface Parts {
  host: HTMLElement;
  /** The popover that holds all that is drawn. */
  layer: HTMLElement;
  /** What must be seen. */
  notice: HTMLElement;
}

export class InSight {
  /** Whether Chrome vouches that nothing is drawn over the notice, and that no effect dims or distorts it. */
  isSeen = true;
  readonly #parts: Parts;
  readonly #onHidden: () => void;
  readonly #signal: AbortSignal;
  #mending: ReturnType<typeof setTimeout> | undefined;
  #tries = 0;

  constructor(parts: Parts, onHidden: () => void, signal: AbortSignal) {
    this.#parts = parts;
    this.#onHidden = onHidden;
    this.#signal = signal;

    const tracking = { trackVisibility: true, delay: MEND_MS } as IntersectionObserverInit;
    const sight = new IntersectionObserver((entries) => {
      this.isSeen = (entries.at(-1) as { isVisible?: boolean }).isVisible === true;
      this.#mendSoon();
    }, tracking);
    sight.observe(parts.notice);
    // The root's zoom reaches into the top layer whatever is set there. It shows as a change of the layer's size.
    const size = new ResizeObserver(() => {
      parts.layer.style.zoom = String(1 / (document.documentElement?.currentCSSZoom || 1));
    });
    size.observe(parts.layer);
    const place = new MutationObserver(() => this.#mendSoon());
    place.observe(document, { childList: true });
    if (document.documentElement) place.observe(document.documentElement, { childList: true });

    // The usual ways into the top layer are answered before the next frame.
    const raise = ({ isTrusted }: Event): void => void (isTrusted && parts.host.isConnected && this.#raise());
    for (const type of ['toggle', 'fullscreenchange']) addEventListener(type, raise, { capture: true, signal });
    document.addEventListener('visibilitychange', () => this.#mendSoon(), { signal });
    signal.addEventListener('abort', () => {
      sight.disconnect();
      size.disconnect();
      place.disconnect();
    });
  }

  mount(): void {
    if (this.#isMounted || !document.documentElement) return;
    document.documentElement.append(this.#parts.host);
    this.#raise();
  }

  get #isMounted(): boolean {
    return this.#parts.host.parentNode === document.documentElement && this.#parts.layer.matches(':popover-open');
  }

  /** What enters the top layer last is drawn on top. */
  #raise(): void {
    const { layer } = this.#parts;
    layer.hidePopover();
    layer.showPopover();
  }

  #mendSoon(): void {
    if (this.#isMounted && this.isSeen && this.#tries === 0) return;
    this.#mending ??= setTimeout(() => {
      this.#mending = undefined;
      if (!this.#signal.aborted) this.#mend();
    }, MEND_MS);
  }

  #mend(): void {
    // A screenshot for the agent hides the layer by an animation.
    const isVeiled = this.#parts.layer.getAnimations().length > 0;
    if ((this.#isMounted && (this.isSeen || isVeiled)) || document.hidden) {
      this.#tries = 0;
      this.mount();
      return;
    }
    if (this.#isMounted) this.#raise();
    else this.mount();
    if (++this.#tries === PATIENCE) this.#onHidden();
    this.#mendSoon();
  }
}
