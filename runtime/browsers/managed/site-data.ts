// Reads and replaces a site's cookies and storage in the agent's own browser.
import * as z from 'zod';
import type { PageSession } from '../../common/page-session.ts';
import { Refusal } from '../../common/refusal.ts';
import { type Credentials, cookiesOf } from '../../common/sign-in.ts';
import { LIST_DATABASES, READ_STORAGE, SiteStorage, writeStorage } from '../../common/site-storage.ts';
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
  const answer = Evaluated.parse(
    await page.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true }),
  );
  // Not the exception's own words, which may quote a value.
  if (answer.exceptionDetails) throw new Refusal('UNAVAILABLE', "The browser would not open that site's storage.");
  return answer.result.value;
}

export function readSite(devTools: DevTools, site: string, origin: string): Promise<Credentials> {
  return withOrigin(devTools, origin, async (page) => ({
    cookies: cookiesOf(site, await devTools('Storage.getCookies')),
    ...SiteStorage.parse(await evaluate(page, READ_STORAGE)),
  }));
}

/** Unlike a page's own `deleteDatabase`, this does not wait for the site's open tabs to let go. */
async function deleteDatabases(page: PageSession, securityOrigin: string, kept: string[]): Promise<void> {
  const names = z.array(z.string()).parse(await evaluate(page, LIST_DATABASES));
  for (const databaseName of names.filter((name) => !kept.includes(name)))
    await page.send('IndexedDB.deleteDatabase', { securityOrigin, databaseName });
}

/** Nothing is left of whoever was signed in before, but for databases that the sign-in could not save. */
export function replaceSite(devTools: DevTools, site: string, origin: string, given: Credentials): Promise<void> {
  return withOrigin(devTools, origin, async (page) => {
    if (given.indexedDb) await deleteDatabases(page, origin, given.indexedDb.leftOut);
    await evaluate(page, writeStorage(given));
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
