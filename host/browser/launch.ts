import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { DevTools } from '../../runtime/browsers/shared/devtools.ts';
import { DevToolsClient } from '../../runtime/browsers/shared/devtools.ts';
import { DevToolsError } from '../../runtime/common/faults.ts';
import { logUnless } from '../../runtime/common/log.ts';
import { findBrowser } from './find.ts';

const START_MS = 60_000;
const CLOSE_MS = 5000;
const HELPERS_MS = 1000;

export interface LaunchOptions {
  /** The user data directory. The native host must be registered in it. */
  profile: string;
  /** The directory of the extension to load. */
  extension?: string;
  headless: boolean;
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface LaunchedBrowser {
  process: ChildProcess;
  devTools: DevTools;
  exited: Promise<void>;
  close(): Promise<void>;
}

/** Starts a browser on a profile of its own. It ends when this process does, because its pipe closes. */
export async function launchBrowser({
  profile,
  extension,
  headless,
  args = [],
  env,
}: LaunchOptions): Promise<LaunchedBrowser> {
  const program = findBrowser();
  const flags = [
    `--user-data-dir=${profile}`,
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--window-size=1280,900',
    ...(headless ? ['--headless'] : []),
    // From an administrator's terminal, Chrome and Edge would start again as new processes, without the pipe.
    ...(process.platform === 'win32' ? ['--do-not-de-elevate', '--edge-skip-compat-layer-relaunch'] : []),
    // Chromium does not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const child = spawn(program, [...flags, ...args, 'about:blank'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let lastWords = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    lastWords = (lastWords + text).slice(-500);
  });
  const exited = new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  const devTools = devToolsOver(child.stdio[3] as Writable, child.stdio[4] as Readable);

  function kill(): void {
    child.kill('SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
  }

  async function close(): Promise<void> {
    const impatience = setTimeout(kill, CLOSE_MS);
    await devTools('Browser.close').catch(logUnless('pageGone', 'close the browser'));
    await exited;
    clearTimeout(impatience);
    // Its helper processes may still be writing to the profile. They hold its stderr until they end.
    if (child.stderr)
      await finished(child.stderr, { signal: AbortSignal.timeout(HELPERS_MS) }).catch(
        logUnless('aborted', "wait for the browser's helper processes"),
      );
    kill();
  }

  const impatience = setTimeout(kill, START_MS);
  try {
    await devTools('Browser.getVersion');
    // Branded Chrome ignores --load-extension.
    if (extension) await devTools('Extensions.loadUnpacked', { path: extension });
  } catch (cause) {
    await close();
    const reason = `${(cause as Error).message} ${lastWords.trim()}`.trim();
    throw new Error(`Could not start ${program}: ${reason}\nSet REINS_BROWSER to a current Chrome or Chromium.`, {
      cause,
    });
  } finally {
    clearTimeout(impatience);
  }
  return { process: child, devTools, exited, close };
}

/** DevTools over `--remote-debugging-pipe`, which unlike a port no other program can reach. */
function devToolsOver(toBrowser: Writable, fromBrowser: Readable): DevTools {
  const client = new DevToolsClient((text) => toBrowser.write(`${text}\0`));
  const close = (): void => client.close(new DevToolsError('The browser has closed.'));
  let unfinished = '';
  fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...others] = chunk.split('\0');
    const texts = [unfinished + first, ...others];
    unfinished = texts.pop() ?? '';
    for (const text of texts) client.receive(text);
  });
  fromBrowser.on('close', close).on('error', close);
  toBrowser.on('error', close);
  return client.devTools;
}
