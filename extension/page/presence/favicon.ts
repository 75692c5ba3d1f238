import type { Notice } from './messages.ts';

type Holder = Exclude<Notice['holder'], 'nobody'>;

const COLOURS: Record<Holder, string> = { agent: '#3b55e6', person: '#e09a00' };
const SIDE = 32;
/** Long enough for Chrome to fetch an icon of the extension's. */
const FETCH_MS = 500;

/** Puts a dot on the tab's icon, so that the tab strip shows which tabs are in use. */
export class FaviconMarker {
  /** What each of the page's icon links pointed at. */
  readonly #originals = new Map<HTMLLinkElement, string>();
  #added: HTMLLinkElement | undefined;
  #icon: Promise<HTMLImageElement | undefined> | undefined;
  #holder: Holder | undefined;
  #marker = '';
  /** The page's content security policy forbids `data:` images. */
  #refusesDrawn = false;
  /** The page's own icon has loaded, and so will take the dot's place. */
  #hasIcon = false;
  #restoring: ReturnType<typeof setTimeout> | undefined;

  async mark(holder: Holder): Promise<void> {
    if (holder === this.#holder) return;
    this.#holder = holder;
    clearTimeout(this.#restoring);
    addEventListener('securitypolicyviolation', this.#onViolation, true);
    this.#icon ??= loadIcon();
    const icon = await this.#icon;
    if (holder !== this.#holder || !document.head) return;
    this.#hasIcon = icon !== undefined;
    if (iconLinks().length === 0) {
      this.#added = Object.assign(document.createElement('link'), { rel: 'icon', href: '/favicon.ico' });
      document.head.append(this.#added);
    }
    this.#show(this.#refusesDrawn ? plainDot(holder) : draw(icon, COLOURS[holder]));
  }

  #show(marker: string): void {
    const earlier = this.#marker;
    this.#marker = marker;
    for (const link of iconLinks()) {
      if (link.href !== earlier) this.#originals.set(link, link.getAttribute('href') ?? '');
      link.href = marker;
    }
  }

  readonly #onViolation = ({
    isTrusted,
    blockedURI,
    disposition,
    effectiveDirective,
  }: SecurityPolicyViolationEvent): void => {
    if (!isTrusted || blockedURI !== 'data' || disposition !== 'enforce' || effectiveDirective !== 'img-src') return;
    this.#refusesDrawn = true;
    if (this.#holder) this.#show(plainDot(this.#holder));
  };

  restore(): void {
    if (!this.#holder) return;
    this.#holder = undefined;
    removeEventListener('securitypolicyviolation', this.#onViolation, true);
    if (this.#hasIcon || !this.#marker) {
      this.#restoreLinks();
      return;
    }
    // Chrome keeps the last icon that loaded, so a page that has none would keep the dot.
    this.#show(plainDot('nobody'));
    this.#restoring = setTimeout(() => this.#restoreLinks(), FETCH_MS);
  }

  #restoreLinks(): void {
    // An icon that the page has set since is left as it is.
    for (const [link, href] of this.#originals) if (link.href === this.#marker) link.setAttribute('href', href);
    this.#added?.remove();
    this.#originals.clear();
    this.#icon = undefined;
    this.#marker = '';
  }
}

/** No page's policy applies to an extension's own files. That for `nobody` is a globe, like Chrome's own. */
const plainDot = (holder: Notice['holder']): string => chrome.runtime.getURL(`dot-${holder}.svg`);

const iconLinks = (): HTMLLinkElement[] => [...document.querySelectorAll<HTMLLinkElement>('link[rel~=icon i]')];

/** An icon that this origin may not read gives way to the dot alone. */
async function loadIcon(): Promise<HTMLImageElement | undefined> {
  if (document.readyState === 'loading') {
    await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve, { once: true }));
  }
  const image = Object.assign(new Image(), { crossOrigin: 'anonymous', src: iconLinks()[0]?.href ?? '/favicon.ico' });
  // `decode()` would wait for a hidden tab to be shown.
  return new Promise((resolve) => {
    image.onload = () => resolve(image);
    image.onerror = () => resolve(undefined);
  });
}

function draw(icon: HTMLImageElement | undefined, colour: string): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
  // In memory, so that the page does not start the GPU for it.
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  if (icon) context.drawImage(icon, 0, 0, SIDE, SIDE);
  const [centre, radius] = icon ? [22, 9] : [16, 11];
  context.arc(centre, centre, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour, strokeStyle: '#fff', lineWidth: 2 });
  context.fill();
  context.stroke();
  return canvas.toDataURL();
}
