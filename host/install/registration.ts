import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { profileOf } from '../../runtime/browsers/managed/saved.ts';
import { expandTilde } from '../../runtime/client/home.ts';
import { NATIVE_HOST_NAME } from '../../runtime/protocol/version.ts';
import { type Brand, brands, factsOf, programPaths, thisMachine } from '../browser/brands.ts';
import { findBrowser } from '../browser/find.ts';
import { type HostLocations, hostLocations } from './locations.ts';
import { extensionId, hostDirectory, launcherPath, placeHost, writeIfChanged } from './placement.ts';
import { deleteKey, hasKey, keyHolds, setKey } from './windows-registry.ts';

const Registration = z.object({
  browser: z.enum(brands),
  userDataDir: z.string().optional(),
  extensionId: z.string().optional(),
});
export type Registration = z.infer<typeof Registration>;

/** What `doctor` checks and `uninstall` undoes. A profile's directory could not be found again without it. */
const Ledger = z.object({ format: z.literal(1), registrations: z.array(Registration) });
const HostManifest = z.object({ name: z.string(), path: z.string(), allowed_origins: z.array(z.string()) });

const ledgerPath = (home: string): string => join(hostDirectory(home), 'registrations.json');
const originOf = (registration: Registration): string =>
  `chrome-extension://${registration.extensionId ?? extensionId()}/`;
const locationsOf = (home: string, { browser, userDataDir }: Registration): HostLocations =>
  hostLocations(browser, thisMachine(), { home, userDataDir });

export function parseRegistration(browser: Brand, typed: { userDataDir?: string; extensionId?: string }): Registration {
  const id = typed.extensionId
    ?.trim()
    .toLowerCase()
    .replace(/^chrome-extension:\/\/|\/$/g, '');
  if (id !== undefined && !/^[a-p]{32}$/.test(id)) {
    throw new Error('An extension id is 32 letters from a to p. Copy it from chrome://extensions, or leave it out.');
  }
  if (typed.userDataDir?.trim() === '')
    throw new Error('--user-data-dir is empty. Give the directory, or leave it out.');
  return { browser, userDataDir: typed.userDataDir && resolve(expandTilde(typed.userDataDir)), extensionId: id };
}

/** Leaves out a profile that has since been deleted. */
function registrationsIn(home: string): Registration[] {
  const registrations = readJson(ledgerPath(home), Ledger)?.registrations ?? [];
  return registrations.filter(({ userDataDir }) => !userDataDir || existsSync(userDataDir));
}

/** Without that of the agent's own browser, which is renewed each time that it starts. */
export function personsRegistrations(home: string): Registration[] {
  return registrationsIn(home).filter(({ userDataDir }) => userDataDir !== profileOf(home));
}

/** Places the host, tells the browser where it is, and returns the places written. */
export function register(home: string, registration: Registration): string[] {
  placeHost(home);
  const { manifests, registryKeys } = locationsOf(home, registration);
  const others = registrationsIn(home).filter(
    ({ browser, userDataDir }) => browser !== registration.browser || userDataDir !== registration.userDataDir,
  );
  const registrations = [...others, registration];
  for (const path of manifests) {
    // Some browsers share a manifest, and it must go on admitting the extension of each.
    const sharing = registrations.filter((other) => locationsOf(home, other).manifests.includes(path));
    writeJson(path, {
      name: NATIVE_HOST_NAME,
      description: 'Connects the Reins extension to the Reins broker.',
      path: launcherPath(home),
      type: 'stdio',
      allowed_origins: [...new Set(sharing.map(originOf))],
    });
    for (const key of registryKeys) setKey(key, path);
  }
  writeJson(ledgerPath(home), { format: 1, registrations });
  return [...manifests, ...registryKeys];
}

/** Why the browser would not start the host, if it would not. */
export function faultOf(home: string, registration: Registration): string | undefined {
  const { manifests, registryKeys } = locationsOf(home, registration);
  for (const path of manifests) {
    if (!existsSync(path)) return `${path} is missing.`;
    const manifest = readJson(path, HostManifest);
    if (manifest?.name !== NATIVE_HOST_NAME) return `${path} is damaged.`;
    if (manifest.path !== launcherPath(home)) return `${path} starts ${manifest.path}, which is not this installation.`;
    if (!manifest.allowed_origins.includes(originOf(registration))) return `${path} does not allow the extension's id.`;
    const wrongKey = registryKeys.find((key) => !keyHolds(key, path));
    if (wrongKey) return `The registry key ${wrongKey} does not name ${path}.`;
  }
  return undefined;
}

/** Removes each registration of this home, and none of another's. Returns the places cleared. */
export function unregisterAll(home: string): string[] {
  const removed: string[] = [];
  for (const registration of [...registrationsIn(home), ...brands.map((browser) => ({ browser }))]) {
    const { manifests, registryKeys } = locationsOf(home, registration);
    for (const path of manifests) {
      removed.push(...registryKeys.filter((key) => keyHolds(key, path) && deleteKey(key)));
      const owner = readJson(path, HostManifest)?.path;
      if (!existsSync(path) || (owner && owner !== launcherPath(home))) continue;
      rmSync(path);
      removed.push(path);
    }
  }
  return removed;
}

/** Registers the host for a profile that Reins starts, and returns what that browser's environment must add. */
export function registerForLaunch(home: string, profile: string): NodeJS.ProcessEnv {
  // Every browser that Reins starts falls back on Chrome's key. All profiles share it, so the person's own stays.
  const registration: Registration = { browser: 'chrome', userDataDir: profile };
  if (!locationsOf(home, registration).registryKeys.some(hasKey)) register(home, registration);
  // Brave and Opera look only in their usual place, which all profiles share too.
  const program = findBrowser();
  const browser = brands.find(
    (brand) => factsOf(brand).ignoresProfile && programPaths(brand, thisMachine()).includes(program),
  );
  if (browser && !locationsOf(home, { browser }).manifests.some(existsSync)) register(home, { browser });
  return { REINS_LAUNCHED_FOR: home };
}

function readJson<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

function writeJson(path: string, value: object): void {
  try {
    writeIfChanged(path, Buffer.from(`${JSON.stringify(value, null, 2)}\n`));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write ${path} (${code}). Check that its directory is yours and has room.`, { cause });
  }
}
