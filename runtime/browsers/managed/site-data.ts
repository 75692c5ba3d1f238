// Reads and replaces a site's cookies and local storage in the agent's own browser.
import * as z from 'zod';
import { Refusal } from '../../common/refusal.ts';
import type { PageSession } from '../../common/screen.ts';
import { Credentials, cookiesOf } from '../../common/sign-in.ts';
import type { DevTools } from '../shared/devtools.ts';
import { createPage } from './open-page.ts';

const Evaluated = z.object({
  result: z.object({ value: z.unknown().optional() }),
  exceptionDetails: z.unknown().optional(),
});

/** Lends an empty, hidden page of the origin. None of the site's scripts run in it, and its server hears nothing. */
async function withOrigin<Result>(
  devTools: DevTools,
  origin: string,
  use: (page: PageSession) => Promise<Result>,
): Promise<Result> {
  const page = await createPage(devTools, { hidden: true });
  page.on('Fetch.requestPaused', (paused) => {
    const { requestId } = z.object({ requestId: z.string() }).parse(paused);
    const responseHeaders = [{ name: 'Content-Type', value: 'text/html' }];
    page.tell('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' });
  });
  try {
    await page.send('Network.enable');
    await Promise.all([page.send('Fetch.enable'), page.send('Network.setBypassServiceWorker', { bypass: true })]);
    await page.load(origin);
    return await use(page);
  } finally {
    page.close();
  }
}

async function evaluate(page: PageSession, expression: string): Promise<unknown> {
  const answer = Evaluated.parse(await page.send('Runtime.evaluate', { expression, returnByValue: true }));
  // Not the exception's own words, which may quote a value.
  if (answer.exceptionDetails)
    throw new Refusal('UNAVAILABLE', "The browser would not open that site's local storage.");
  return answer.result.value;
}

export function readSite(devTools: DevTools, site: string, origin: string): Promise<Credentials> {
  return withOrigin(devTools, origin, async (page) => ({
    cookies: cookiesOf(site, await devTools('Storage.getCookies')),
    storage: Credentials.shape.storage.parse(await evaluate(page, 'Object.entries(localStorage)')),
  }));
}

/** Nothing is left of whoever was signed in before. */
export function replaceSite(devTools: DevTools, site: string, origin: string, given: Credentials): Promise<void> {
  return withOrigin(devTools, origin, async (page) => {
    const fill = `for (const [key, value] of ${JSON.stringify(given.storage)}) localStorage.setItem(key, value)`;
    await evaluate(page, `localStorage.clear(); ${fill}`);
    const present = cookiesOf(site, await devTools('Storage.getCookies'));
    await Promise.all(
      present.map(({ name, domain, path, partitionKey }) =>
        page.send('Network.deleteCookies', { name, domain, path, partitionKey }),
      ),
    );
    const cookies = given.cookies.map(({ expires, ...cookie }) => (expires < 0 ? cookie : { ...cookie, expires }));
    await devTools('Storage.setCookies', { cookies });
  });
}
