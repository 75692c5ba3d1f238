// Reads the policies that an administrator has set for a browser on this machine. Those set in the cloud are not here.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { type Brand, factsOf } from './brands.ts';

/** A file or registry key that holds policies. */
export interface PolicySource {
  place: string;
  read(): unknown;
}

/** The sources that exist. A later one outweighs an earlier one. */
export function policySources(brand: Brand): PolicySource[] {
  const places = factsOf(brand).policies;
  if (!places) return [];
  if (process.platform === 'win32') return ['HKCU', 'HKLM'].flatMap((root) => inRegistry(root, places.win32));
  if (process.platform === 'darwin') return inManagedPreferences(places.darwin);
  return inFolder(join(places.linux, 'policies/managed'));
}

export function inFolder(folder: string): PolicySource[] {
  const files = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return files
    .filter((file) => !file.isDirectory())
    .map(({ name }) => join(folder, name))
    .sort()
    .map((place) => ({ place, read: () => JSON.parse(readFileSync(place, 'utf8').trim()) }));
}

function inManagedPreferences(domain: string): PolicySource[] {
  return ['', userInfo().username]
    .map((user) => join('/Library/Managed Preferences', user, `${domain}.plist`))
    .filter(existsSync)
    .map((place) => ({
      place,
      read: () => JSON.parse(execFileSync('plutil', ['-convert', 'json', '-o', '-', place], { encoding: 'utf8' })),
    }));
}

function inRegistry(root: string, key: string): PolicySource[] {
  const place = `${root}\\Software\\Policies\\${key}`;
  const { status, stdout } = spawnSync('reg.exe', ['query', place], { encoding: 'utf8', windowsHide: true });
  return status === 0 ? [{ place, read: () => valuesIn(stdout) }] : [];
}

/** The values that `reg query` lists. A policy that is a dictionary is stored as JSON text. */
function valuesIn(listing: string): Record<string, unknown> {
  const rows = [...listing.matchAll(/^ +(\w+) +REG_(DWORD|SZ) +(.*)/gm)];
  return Object.fromEntries(
    rows.map(([, name, type, text = '']) => {
      if (type === 'DWORD') return [name, Number(text)];
      return [name, name === 'ExtensionSettings' ? JSON.parse(text) : text];
    }),
  );
}
