// Guards a server on loopback. Any page in any browser here can reach one, by address or by a name rebound to it,
// and any program can claim an Origin. So a server asks for a token and checks where the request comes from.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** Fit for a path, a header and a WebSocket subprotocol. */
export const newToken = (): string => randomBytes(24).toString('hex');

/** Takes the same time however much of the token is right. */
export function isToken(offered: string | undefined, token: string): boolean {
  const offeredBytes = Buffer.from(offered ?? '');
  const tokenBytes = Buffer.from(token);
  return offeredBytes.length === tokenBytes.length && timingSafeEqual(offeredBytes, tokenBytes);
}

/** Whether a request names one of the server's own `hosts`, and comes from no page or from one that it served. */
export function isSameOrigin({ host = '', origin }: IncomingHttpHeaders, hosts: string[]): boolean {
  return hosts.includes(host) && (origin === undefined || origin === `http://${host}`);
}
