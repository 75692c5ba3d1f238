import * as z from 'zod';
import { SiteStorage } from './site-storage.ts';

/** A cookie as DevTools gives it and takes it back. `expires` is -1 for one that lasts the session. */
export const Cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string(),
  expires: z.number(),
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.string().optional(),
  sourceScheme: z.string().optional(),
  sourcePort: z.number().optional(),
  partitionKey: z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean() }).optional(),
});
export type Cookie = z.infer<typeof Cookie>;

/** A site's cookies, and what one of its origins has stored. */
export const Credentials = SiteStorage.extend({ cookies: z.array(Cookie) });
export type Credentials = z.infer<typeof Credentials>;

/** Whether a host, or a cookie's domain, is the site or lies under it. */
export const isOnSite = (host: string, site: string): boolean => `.${host}`.endsWith(`.${site}`);

/** The cookies of one site, out of an answer to `Storage.getCookies`. */
export const cookiesOf = (site: string, answer: unknown): Cookie[] =>
  z
    .object({ cookies: z.array(Cookie) })
    .parse(answer)
    .cookies.filter(({ domain }) => isOnSite(domain, site));
