import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';
import { panelAddress } from '../../adapter/dsh/panel-login.ts';
import { serveRoutes } from '../../adapter/dsh/routes.ts';

const COOKIE = 'login=yes';
const PAGE = `<!doctype html><body><script>
  const socket = new WebSocket(location.origin.replace('http', 'ws'));
  socket.onopen = socket.onerror = ({ type }) => document.body.append('socket ' + type);
</script>`;

/** A double of the web server of a DSH with a login, where a token buys a SameSite=Strict cookie. It has our routes. */
export async function serveLaterDsh(endpoints) {
  const isSignedIn = ({ headers }) => Boolean(headers.cookie?.includes(COOKIE));
  let route = null;
  const server = createServer((request, response) => {
    if (request.url.startsWith(route.path)) route.handler(request, response);
    else if (request.url === '/?token=right')
      response.writeHead(303, { location: './', 'set-cookie': `${COOKIE}; HttpOnly; SameSite=Strict` }).end();
    else if (isSignedIn(request)) response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    else response.writeHead(401).end();
  });
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => isSignedIn(req) });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const services = {
    webServer: { port, register: (given) => (route = given) },
    connection: {
      requestRejection: (request) => (isSignedIn(request) ? undefined : 401),
      authenticatedUrl: (base) => `${base}?token=right`,
    },
  };
  const context = {
    ...services,
    get: (name) => services[name],
    inject: (_, use) => use(context),
    effect: (start) => start(),
  };
  serveRoutes(context, endpoints);
  return {
    url: `http://127.0.0.1:${port}`,
    cookie: COOKIE,
    panelAddress: panelAddress(context, port),
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
