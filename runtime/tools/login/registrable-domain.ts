import { getDomain } from 'tldts';

/** The registrable domain, whose cookies go together: example.co.uk for mail.example.co.uk. */
export const siteOfHost = (host: string): string => getDomain(host, { allowPrivateDomains: true }) ?? host;
