// A site in the settings is an origin, or a wildcard for the subdomains of one: https://*.example.com.
import { getDomain } from 'tldts';

export const WILDCARD = /^(https?:\/\/)?\*\./i;

/** The domain that one owner registered: example.co.uk for mail.example.co.uk. A public suffix has none. */
const ownedDomain = (host: string): string | null =>
  /(?:^|\.)localhost$/.test(host) ? 'localhost' : getDomain(host, { allowPrivateDomains: true });

export function haveOneOwner(host: string, parent: string): boolean {
  const domain = ownedDomain(parent);
  return domain !== null && domain === ownedDomain(host);
}

/** A wildcard stops at a public suffix below it: *.amazonaws.com leaves out the buckets of s3.amazonaws.com. */
export function siteCovers(site: string, origin: string): boolean {
  if (!WILDCARD.test(site) || !URL.canParse(origin)) return site === origin;
  const parent = new URL(site.replace(WILDCARD, '$1'));
  const { protocol, hostname, port } = new URL(origin);
  if (protocol !== parent.protocol || port !== parent.port) return false;
  return hostname.endsWith(`.${parent.hostname}`) && haveOneOwner(hostname, parent.hostname);
}

export const isListed = (origin: string, sites: readonly string[]): boolean =>
  sites.some((site) => siteCovers(site, origin));
