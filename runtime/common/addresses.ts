// How an address and a tab are written for the model, the person and the journal.
import { maskKnown } from './known-secrets.ts';
import { maskUrl } from './mask.ts';
import { quote } from './quote.ts';

export function tabLine(tab: string, { title, url }: { title: string; url: string }): string {
  const titleIsAddress = url.endsWith(title);
  return `${tab} ${quote(titleIsAddress ? maskUrl(title) : maskKnown(title))} ${maskUrl(url)}`;
}

/** The origin and path of an address: all of it that the journal may keep. */
export function pageOf(url: string): string {
  if (!URL.canParse(url)) return '';
  const { protocol, origin, pathname } = new URL(url);
  return origin === 'null' ? protocol : maskUrl(origin + pathname).slice(0, 300);
}

export function originOf(address: string): string {
  if (!URL.canParse(address)) return 'an unknown address';
  const { origin, protocol } = new URL(address);
  return origin === 'null' ? protocol : origin;
}
