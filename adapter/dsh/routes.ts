import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import * as z from 'zod';
import { loginRejection, serveThroughConnection } from './compat.ts';
import { PANEL_PATH, signInPanel } from './panel-login.ts';
import type { Context } from './services.ts';
import { type Endpoints, ROUTE } from './web-link.ts';

const MAX_BODY_BYTES = 16_384;

export type EndpointHandlers = {
  [Name in keyof Endpoints]: (payload: unknown) => ReturnType<Endpoints[Name]> | Promise<ReturnType<Endpoints[Name]>>;
};

const Envelope = z.object({ rpcId: z.string(), payload: z.unknown() });

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

/** Serves the web half, in the envelope that DSH's own RPC client speaks. */
export function serveRoutes(context: Context, endpoints: EndpointHandlers): void {
  context.inject(['webServer'], (scoped) => {
    scoped.effect(() =>
      scoped.webServer.register({
        kind: 'prefix',
        path: ROUTE,
        async handler(request, response) {
          const reply = await replyTo(request, context, scoped.webServer.port, endpoints);
          response.writeHead(reply.status, { ...Object.fromEntries(reply.headers), 'cache-control': 'no-store' });
          response.end(await reply.text());
        },
      }),
    );
  });
  const posts = Object.keys(endpoints).map((name) => ({ name, method: 'POST' }));
  serveThroughConnection(context, [...posts, { name: 'inspector', method: 'GET' }], (request) =>
    answer(endpoints, request),
  );
}

async function replyTo(
  request: IncomingMessage,
  context: Context,
  port: number,
  endpoints: EndpointHandlers,
): Promise<Response> {
  const url = new URL(request.url ?? '', 'http://localhost');
  // The side panel is not DSH's page and has no login yet. It brings DSH's token instead.
  if (url.pathname === PANEL_PATH && isFromThisMachine(request)) return signInPanel(port, url.search);
  const status = rejection(request) ?? loginRejection(context, request);
  if (status) return new Response(null, { status });
  if (request.method === 'GET') return answer(endpoints, new Request(url));
  const body = await readBody(request);
  return body ? answer(endpoints, new Request(url, { method: 'POST', body })) : new Response(null, { status: 413 });
}

function isFromThisMachine({ headers, socket }: IncomingMessage): boolean {
  return (
    isLoopback(URL.parse(`http://${headers.host ?? ''}`)?.hostname ?? '') && isLoopback(socket.remoteAddress ?? '')
  );
}

/** DSH checks nothing on a plugin's routes. These answer only DSH's own page, on this machine. */
function rejection(request: IncomingMessage): number | undefined {
  const { headers, method } = request;
  const own = URL.parse(`http://${headers.host ?? ''}`);
  if (!own || !isFromThisMachine(request)) return 403;
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== own.host) return 403;
  // Another port on this machine is "same-site".
  if (!['same-origin', 'none'].includes(String(headers['sec-fetch-site'] ?? 'none'))) return 403;
  if (method === 'GET') return undefined;
  if (method !== 'POST') return 405;
  return headers['content-type']?.startsWith('application/json') ? undefined : 415;
}

function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  const family = isIP(address);
  return family ? loopback.check(address, family === 6 ? 'ipv6' : 'ipv4') : host === 'localhost';
}

/** Nothing, if it is too long. It is counted as it comes, since the desktop app streams it with no length. */
async function readBody(request: IncomingMessage): Promise<Blob | undefined> {
  const chunks: Array<Uint8Array<ArrayBuffer>> = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks);
}

async function answer(endpoints: EndpointHandlers, request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const name = pathname.slice(ROUTE.length + 1);
  if (request.method === 'GET' && name === 'inspector') {
    try {
      return Response.redirect(await endpoints.inspectorLink(Object.fromEntries(searchParams)), 303);
    } catch (error) {
      return new Response((error as Error).message, { status: 502 });
    }
  }
  if (request.method !== 'POST' || !Object.hasOwn(endpoints, name)) return new Response(null, { status: 404 });
  const envelope = Envelope.safeParse(await request.json().catch(() => undefined));
  if (!envelope.success) return new Response("The body is not one of DSH's RPC requests.", { status: 400 });
  const { rpcId, payload } = envelope.data;
  try {
    const value = await endpoints[name as keyof Endpoints](payload);
    return Response.json({ type: 'server-response', rpcId, result: { ok: true, value } });
  } catch (fault) {
    const message = fault instanceof z.ZodError ? z.prettifyError(fault) : (fault as Error).message;
    // DSH's client throws on any code that it does not know.
    const error = { code: 'internal', message, details: {} };
    return Response.json({ type: 'server-response', rpcId, result: { ok: false, error } });
  }
}
