import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findBrowser } from '../../host/browser/find.ts';
import { ROOT } from './home.ts';
import { until } from './until.ts';

export const PASSPHRASE = 'correct horse battery staple';

/** For a home whose broker will start the agent's own browser. */
export const ownEnv = () => ({
  REINS_BROWSER: join(ROOT, 'test/harness/offline-browser.sh'),
  REINS_TEST_BROWSER: findBrowser(),
  REINS_VAULT_PASSPHRASE: PASSPHRASE,
});

/** Closes its connection, because tests poll this and the broker takes only so many. */
export function ownState(home, action = 'state') {
  const client = home.client();
  return client.request('own.command', { action }).finally(() => client.close());
}

/** Opens a tab in the agent's own browser, which must succeed. */
export async function openOwn(agent, url, more) {
  const observation = await agent.call('browser_tabs', { action: 'open', browser: 'own', url, ...more });
  const id = /^t\d+/.exec(observation)?.[0];
  if (!id) throw new Error(observation);
  return { id, observation };
}

export async function closeOwnTabs(home, agent) {
  for (const { tab } of (await ownState(home)).tabs) await agent.call('browser_tabs', { action: 'close', tab });
}

/** A page that calls `tell(name, value)` to say what happens in it, since no test has a side door to that browser. */
export function tellingPage(site, html) {
  const told = {};
  const path = `/told/${crypto.randomUUID()}`;
  const latest = {};
  site.route(path, async (request, response) => {
    const [name, value, at] = JSON.parse(await text(request).catch(() => '[]'));
    if (at >= (latest[name] ?? 0)) [told[name], latest[name]] = [value, at];
    response.end();
  });
  const script = `<script>let told = Date.now() * 1000; const tell = (name, value) => fetch('${path}', { method: 'POST', body: JSON.stringify([name, value, ++told]) })</script>`;
  return { url: site.page(script + html), told };
}

/** A site with accounts: a session cookie that scripts cannot read, a lasting one, and a token in local storage. */
export function serveAccounts(site) {
  site.route('/sign-in', async (request, response) => {
    const user = new URLSearchParams(await text(request)).get('user');
    const cookies = [`sid=s3cret-${user}; HttpOnly; Path=/`, `keep=k33p-${user}; Max-Age=3600; Path=/`];
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookies });
    response.end(`<script>localStorage['t0ken-${user}'] = 'st0red-${user}'; location.replace('/account')</script>`);
  });
  return site.route('/account', (request, response) => {
    const [session, lasting] = ['s3cret', 'k33p'].map((kind) => request.headers.cookie?.match(`${kind}-(\\w+)`)?.[1]);
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' });
    response.end(`<!doctype html><title>Account</title>
      <form method="post" action="/sign-in"><input name="user" aria-label="User" style="position: fixed; inset: 0 auto auto 0; width: 200px; height: 40px"></form>
      <h1 style="margin-top: 60px"></h1>
      <script>
        const stored = Object.values(localStorage).map((value) => value.split('-')[1]).join('+') || 'nobody';
        document.querySelector('h1').textContent = 'Session ${session ?? 'nobody'}, lasting ${lasting ?? 'nobody'}, stored ' + stored;
      </script>`);
  });
}

export const signedIn = (user) => `Session ${user}, lasting ${user}, stored ${user}`;

/** A live view in puppeteer's Page or Frame. Points are the watched page's own. */
export function liveView(frame, page = frame) {
  const textOf = (selector) => frame.$eval(selector, (element) => element.value || element.textContent).catch(() => '');
  async function at(x, y) {
    const canvas = await frame.waitForSelector('.picture:not([inert]) canvas', { visible: true });
    const box = await canvas.boundingBox();
    const scale = box.width / (await canvas.evaluate(({ width }) => width));
    return [box.x + x * scale, box.y + y * scale];
  }
  return {
    page,
    at,
    status: () => textOf('[role=status]'),
    fault: () => textOf('[role=alert]'),
    address: () => frame.$eval('header input', ({ value }) => value),
    tabs: () => frame.$$eval('[aria-current]', (tabs) => tabs.map((tab) => tab.textContent)),
    click: async (x, y) => page.mouse.click(...(await at(x, y))),
    press: (name) => frame.locator(`::-p-aria(${name}[role="button"])`).click(),
    /** Waits until the middle of the picture is nearly this colour. */
    shows: (colour) =>
      until(`a picture in ${colour}`, () =>
        frame
          .$eval(
            'canvas',
            (canvas, wanted) => {
              const { data } = canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
              return wanted.every((channel, index) => Math.abs(channel - data[index]) < 12);
            },
            colour,
          )
          .catch(() => false),
      ),
  };
}
