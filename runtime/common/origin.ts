import { quote } from './quote.ts';
import { Refusal } from './refusal.ts';
import { isListed } from './wildcards.ts';

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const HOST = /^(?:[\w.-]+|\[.+\])$/;
const LOOPBACK =
  /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(?:7f[\da-f]{2}:[\da-f]+|0:0)\])$/;

/** An address as people type it: a bare host is https, or http on this machine. */
export function parseAddress(text: string): URL {
  const typed = text.trim();
  const bare = !HAS_SCHEME.test(typed);
  const address = bare ? `https://${typed}` : typed;
  if (!URL.canParse(address) || /^[/.]/.test(typed)) {
    throw new Refusal('INVALID_ARGUMENT', `${quote(text)} is not an address. Write it like https://example.com.`);
  }
  const url = new URL(address);
  return bare && LOOPBACK.test(url.hostname) ? new URL(`http://${typed}`) : url;
}

const PAGE_FILE = /\.(?:x?html?|php|aspx?|jsp)$/i;

/** An address from a model. A lone word or a file's name would be taken for a host, and the tab would leave its page. */
export function parseDestination(text: string): URL {
  const typed = text.trim();
  const url = parseAddress(typed);
  if (/[/=](?:\*{3}|•{4})(?:$|[/?&#;])/.test(typed)) {
    const fix = 'Click the link by its ref, or name the tab by its id';
    throw new Refusal('INVALID_ARGUMENT', `A secret is masked in that address, so it leads nowhere. ${fix}.`);
  }
  if (HAS_SCHEME.test(typed)) return url;
  const host = typed.split(/[/?#]/)[0] ?? '';
  const isHost = /^localhost$|:\d+$|^\[|[^.。][.。][^.。]/i.test(host) && HOST.test(url.hostname);
  if (isHost && !PAGE_FILE.test(host)) return url;
  throw new Refusal(
    'INVALID_ARGUMENT',
    `${quote(text)} is not an address. Write it like https://example.com. browser_navigate also takes back, forward and reload.`,
  );
}

const MOVES: Record<string, RegExp> = {
  back: /^(?:(?:go|navigate|history)?back(?:wards?)?|后退|返回)$/,
  forward: /^(?:(?:go|navigate|history)?forwards?|前进)$/,
  reload: /^(?:(?:hard|location)?(?:reload|refresh)(?:the)?(?:page|tab)?|f5|刷新)$/,
};

/** `back`, `forward` or `reload`, if the text is one of the usual ways to say it. */
export function parseMove(text: string): string | undefined {
  const word = text.toLowerCase().replace(/[\s_-]|(?<=history|location)\.|\(\)/g, '');
  return Object.entries(MOVES).find(([, pattern]) => pattern.test(word))?.[0];
}

/** Capitals, a trailing slash and a default port are spelling. A path or a wildcard would mean something else. */
export function parseOrigin(text: string): string {
  const refuse = (why: string): Refusal => new Refusal('INVALID_ARGUMENT', `${quote(text)} is not an origin: ${why}.`);
  if (text.includes('*')) throw refuse('wildcards are not supported here, so list each site');
  const url = parseAddress(text.normalize('NFKC'));
  if (!isWeb(url)) throw refuse('it must start with http:// or https://');
  if (!HOST.test(url.hostname))
    throw refuse('its name holds other signs than letters, digits, dots and dashes, so list one site at a time');
  if (url.username || url.password) throw new Refusal('INVALID_ARGUMENT', `Write ${url.origin} without a user name.`);
  if (url.pathname !== '/' || url.search || url.hash) throw refuse(`whole sites are allowed, so write ${url.origin}`);
  return url.origin;
}

const isWeb = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

export const isFile = (address: string): boolean => address.startsWith('file:');

/** Why no agent may ever use this address, whatever the person allows. */
export function whyForbidden(address: string, guardedPorts: readonly number[]): string | undefined {
  if (!URL.canParse(address)) return 'a page with no address';
  const url = new URL(address);
  if (url.protocol === 'file:') return 'a file: page, which only browser "own" opens';
  if (url.protocol.endsWith('-extension:')) return 'an extension page';
  if (/^(?:chrome|edge|brave|vivaldi|opera|about|devtools)/.test(url.protocol)) return 'a browser page';
  if (!isWeb(url)) return `a ${url.protocol} address`;
  if (url.username || url.password) return 'a URL with credentials in it';
  // A yes to such a host would be read as a wildcard.
  if (url.hostname.includes('*')) return 'a wildcard, not an address';
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  if (LOOPBACK.test(url.hostname) && guardedPorts.includes(port)) {
    return "DSH's own page or the inspector, where an agent could approve itself";
  }
  return undefined;
}

/** Where an agent may go. `origins` is `null` for any http(s) origin; `folders` are file: addresses. */
interface Reach {
  origins: string[] | null;
  guardedPorts: number[];
  folders?: string[];
}

export function isAllowed(address: string, { origins, guardedPorts, folders = [] }: Reach): boolean {
  // Node and Chrome escape different characters of a path.
  if (isFile(address)) return folders.some((folder) => unescape(address).startsWith(unescape(folder)));
  return !whyForbidden(address, guardedPorts) && (origins === null || isListed(new URL(address).origin, origins));
}

export function refuseIfForbidden(address: string, guardedPorts: readonly number[]): void {
  const why = whyForbidden(address, guardedPorts);
  if (why) throw new Refusal('ORIGIN_DENIED', `That is ${why}. Agents work on ordinary http(s) pages only.`);
}
