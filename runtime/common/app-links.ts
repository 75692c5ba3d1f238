import { maskText, maskUrl } from './mask.ts';
import { quote } from './quote.ts';

const BROWSER_SCHEME = /^(?:https?|about|blob|data|file|filesystem|javascript|view-source|chrome[\w-]*):/i;

/** Whether Chrome hands this address to another program, as it does with `mailto:`. */
export const isAppLink = (url: string): boolean => /^[a-z][a-z\d+.-]*:/i.test(url) && !BROWSER_SCHEME.test(url);

export const askedForApp = (url: string): string =>
  `the page asked to open another app with ${quote(maskText(maskUrl(url)), 100)}`;
