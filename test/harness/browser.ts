import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { launchBrowser } from '../../host/browser/launch.ts';
import { idOfExtension } from '../../host/install/extension-manifest.ts';
import { personAt, startDisplay } from './display.ts';
import { insidesOf } from './insides.ts';
import { until } from './until.ts';

const FLAGS = [
  '--remote-debugging-port=0',
  '--window-position=0,0',
  '--disable-gpu',
  '--disable-quic',
  '--password-store=basic',
  '--use-mock-keychain',
  // The address bar's pop-up is a web page, which each start would load for nothing.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

function readIfThere(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/**
 * A headful browser with the built extension and host, and none of automation's anti-throttling flags. Puppeteer is
 * only a side door: it plays the person and reads the page's own state. `storeCopy` is an extension with another id.
 */
export async function startBrowser(
  home,
  { args = [], profile = home.scratch('profile'), install = true, headless = false, storeCopy } = {},
) {
  const display = await startDisplay();
  home.onClose(display.close);
  const extension = storeCopy ?? join(home.home, 'extension');
  const idFlag = storeCopy ? ['--extension-id', idOfExtension(storeCopy)] : [];
  if (install) {
    await Promise.all([
      home.must('extension-path'),
      // With no host to start, the extension takes the broker's direct link.
      home.env.REINS_DIRECT ||
        home.must('install-host', '--browser', 'chromium', '--user-data-dir', profile, ...idFlag),
    ]);
  }
  if (!existsSync(join(profile, 'Default'))) {
    mkdirSync(join(profile, 'Default'), { recursive: true });
    const download = { default_directory: home.scratch('downloads') };
    writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify({ download }));
  }
  const env = { ...home.env, ...display.env };
  const portFile = join(profile, 'DevToolsActivePort');
  rmSync(portFile, { force: true });
  const launched = await launchBrowser({ profile, extension, headless, env, args: [...FLAGS, ...args] });
  home.onClose(launched.close);
  const [, port, path] = await until('the DevTools port', () => /^(\d+)\n(.+)/.exec(readIfThere(portFile)));
  const side = await puppeteer.connect({ browserWSEndpoint: `ws://127.0.0.1:${port}${path}`, defaultViewport: null });

  const extensionOrigin = `chrome-extension://${idOfExtension(extension)}/`;
  const isWorker = (target) => target.type() === 'service_worker' && target.url().startsWith(extensionOrigin);

  /** The extension's service worker, whose `evaluate` has the chrome.* APIs. */
  async function worker() {
    const found = await (await side.waitForTarget(isWorker)).worker();
    await until('the worker to start', () => found.evaluate('Boolean(globalThis.chrome?.runtime)'));
    return found;
  }

  /** Opens a tab as the person would, and returns puppeteer's Page. */
  async function open(url, { background = false } = {}) {
    const page = await side.newPage({ background });
    await page.goto(url);
    return page;
  }

  return {
    ...launched,
    profile,
    env,
    puppeteer: side,
    person: personAt(env),
    open,
    /** The Page of a tab that something else opened. */
    pageAt: async (text) =>
      (await side.waitForTarget((target) => target.type() === 'page' && target.url().includes(text))).page(),
    extensionUrl: (file = '') => extensionOrigin + file,

    worker,
    ...insidesOf(launched, extensionOrigin),

    /** The popup's page, opened in a tab. */
    popup(options) {
      const manifest = JSON.parse(readIfThere(join(extension, 'manifest.json')));
      return open(extensionOrigin + manifest.action.default_popup, options);
    },
  };
}
