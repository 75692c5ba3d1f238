// From 0.1.5 DSH has a login, whose SameSite=Strict cookie does not reach a WebSocket in the side panel's frame.
import type { Context } from './services.ts';
import { ROUTE } from './web-link.ts';

export const PANEL_PATH = `${ROUTE}/panel`;

const FRAMING_HEADERS = ['x-frame-options', 'content-security-policy'];

/** What the side panel frames. Behind a login it holds DSH's token, so it goes to the extension and nowhere else. */
export function panelAddress(context: Context, port: number): string {
  const page = `http://127.0.0.1:${port}/`;
  const signedIn = context.get('connection')?.authenticatedUrl?.(page);
  return signedIn ? new URL(PANEL_PATH + new URL(signedIn).search, page).href : page;
}

/** Has DSH itself check the token, and passes on its cookie for use only under the page that frames this one. */
export async function signInPanel(port: number, search: string): Promise<Response> {
  const page = `http://127.0.0.1:${port}/`;
  const exchange = await fetch(page + search, { redirect: 'manual' });
  await exchange.body?.cancel();
  const cookie = exchange.headers.getSetCookie()[0]?.split(';')[0];
  if (exchange.status !== 303 || !cookie) return new Response(null, { status: 401 });
  const headers = new Headers({
    'content-type': 'text/html',
    'referrer-policy': 'no-referrer',
    'set-cookie': `${cookie}; Path=/; HttpOnly; Secure; SameSite=None; Partitioned`,
    refresh: '0; url=/',
  });
  // The panel reads these to learn whether DSH's page may be framed at all.
  const index = await fetch(page, { method: 'HEAD', headers: { cookie } });
  for (const [name, value] of index.headers) if (FRAMING_HEADERS.includes(name)) headers.set(name, value);
  return new Response('<!doctype html>', { headers });
}
