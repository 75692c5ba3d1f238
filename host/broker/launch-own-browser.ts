import { mkdirSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Launch, Launched } from '../../runtime/browsers/managed/launch.ts';
import { profileOf } from '../../runtime/browsers/managed/saved.ts';
import { launchBrowser } from '../browser/launch.ts';
import { placeExtension } from '../install/placement.ts';
import { registerForLaunch } from '../install/registration.ts';

const PREDECESSOR_MS = 10_000;

const FLAGS = [
  // Keeps the cookies that would end with the session, as many sign-ins do.
  '--restore-last-session',
  '--hide-crash-restore-bubble',
  // Whether Linux's keyring is in reach depends on which client started the broker, and cookies must not.
  '--password-store=basic',
  // Each of these is a process that starts with the browser.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
];

/** Nobody sees the debugger's bar there, and as it slid in or out it would undo a live view's size. */
const HEADLESS_FLAGS = ['--silent-debugger-extension-api'];

/** Whether a live process holds the profile. Chrome's lock is a link to "host-pid"; Windows has none to read. */
function isHeld(profile: string): boolean {
  try {
    return process.kill(Number(readlinkSync(join(profile, 'SingletonLock')).split('-').at(-1)), 0);
  } catch {
    return false;
  }
}

/** Starts the agent's own browser on its lasting profile. */
export async function launchOwn(home: string, { window, name }: Launch): Promise<Launched> {
  const profile = profileOf(home);
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  // The browser of a broker that has just died may still be writing its cookies.
  for (const deadline = Date.now() + PREDECESSOR_MS; isHeld(profile) && Date.now() < deadline; ) await delay(20);
  // Reins reopens a tab when it is wanted. Chrome would load them all.
  rmSync(join(profile, 'Default', 'Sessions'), { recursive: true, force: true });
  const { REINS_VAULT_PASSPHRASE: _, ...inherited } = process.env;
  const env = { ...inherited, ...registerForLaunch(home, profile), REINS_OWN_LAUNCH: name };
  const args = window ? FLAGS : [...FLAGS, ...HEADLESS_FLAGS];
  return launchBrowser({ profile, extension: placeExtension(home), headless: !window, args, env });
}
