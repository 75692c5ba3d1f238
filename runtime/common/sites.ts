// The sites that a person allows.
import { parseOrigin, whyForbidden } from './origin.ts';
import { quote } from './quote.ts';
import { Refusal, refuseIf } from './refusal.ts';
import { haveOneOwner, isListed, WILDCARD } from './wildcards.ts';

/** A site as a person typed it, in the form that is saved and compared. */
export function parseSite(text: string): string {
  const typed = text.normalize('NFKC').trim();
  const parent = typed.replace(WILDCARD, '$1');
  refuseIf(parent.includes('*'), `${quote(text)} is not a site: a wildcard can only start one, as in *.example.com.`);
  if (!WILDCARD.test(typed)) return parseOrigin(text);
  const { protocol, host, hostname } = new URL(parseOrigin(parent));
  if (haveOneOwner(`www.${hostname}`, hostname)) return `${protocol}//*.${host}`;
  throw new Refusal(
    'INVALID_ARGUMENT',
    `${quote(text)} is too wide: ${hostname} is no domain of one owner. Write it like *.example.com.`,
  );
}

/** The origin of a page, if the person could allow it and has not yet. */
export function unlistedSite(address: string | undefined, sites: readonly string[]): string | undefined {
  if (!address || whyForbidden(address, [])) return undefined;
  const { origin } = new URL(address);
  return isListed(origin, sites) ? undefined : origin;
}
