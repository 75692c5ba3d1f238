import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findBrowser, hasDisplay } from '../browser/find.ts';
import { launchBrowser } from '../browser/launch.ts';
import { openShop } from '../demo/shop.ts';
import { takeTour } from '../demo/tour.ts';
import { placeExtension } from '../install/placement.ts';
import { registerForLaunch, unregisterAll } from '../install/registration.ts';
import { shutDownBroker, waitForBrowser, withBroker } from '../with-broker.ts';

const CONNECT_MS = 60_000;
/** Time to follow each step in the window. */
const PAUSE_MS = 900;

/** Everything lives in one temporary directory, so the person's own profile, settings and broker are untouched. */
export async function run(options: { headless?: true }): Promise<void> {
  const program = findBrowser();
  const headless = options.headless ?? !hasDisplay();
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reins-demo-')));
  const home = join(root, 'home');
  const profile = join(root, 'profile');
  const cleanups: (() => unknown)[] = [() => rmSync(root, { recursive: true, force: true, maxRetries: 10 })];
  let cleaning: Promise<void> | undefined;
  const cleanUp = (): Promise<void> =>
    (cleaning ??= (async () => {
      for (const cleanup of cleanups.reverse()) await cleanup();
    })());
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(130)));

  try {
    console.log(
      `Starting ${program}${headless ? ', headless,' : ''} with a throwaway profile and the Reins extension.`,
    );
    const shop = await openShop();
    cleanups.push(
      shop.close,
      () => unregisterAll(home),
      () => shutDownBroker(home),
    );
    await withBroker({ home, autoStart: true }, async (client) => {
      cleanups.push(() => client.close());
      await client.connect();
      const browser = await launchBrowser({
        profile,
        extension: placeExtension(home),
        headless,
        env: { ...process.env, ...registerForLaunch(home, profile) },
        // Or a profile that holds nothing would ask for the keychain.
        args: ['--password-store=basic', '--use-mock-keychain', '--no-proxy-server'],
      });
      cleanups.push(browser.close);
      await browser.devTools('Target.createTarget', { url: shop.url });
      if ((await waitForBrowser(client, CONNECT_MS)).browsers.length === 0) {
        throw new Error(
          `The extension in ${program} did not connect. A Snap or Flatpak browser cannot start the native host; set REINS_BROWSER to another.`,
        );
      }
      await Promise.race([shop.visited, delay(CONNECT_MS, null, { ref: false })]);
      await takeTour({ client, shop, home, pauseMs: headless ? 0 : PAUSE_MS });
    });
  } finally {
    await cleanUp();
  }
}
