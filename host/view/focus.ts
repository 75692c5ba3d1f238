// Where the keyboard goes as it enters and leaves the page.

const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusAddress = (): void => focus('header input');

/** From there, Tab reaches Continue and Stop. */
export const focusStatus = (): void => focus('footer [role=status]');

export const focusPage = (): void => focus('.picture textarea');
