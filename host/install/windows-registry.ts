import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function reg(...args: string[]): boolean {
  return spawnSync('reg.exe', args, { stdio: 'ignore', windowsHide: true }).status === 0;
}

export function setKey(key: string, value: string): void {
  if (!reg('add', key, '/ve', '/t', 'REG_SZ', '/d', value, '/f')) {
    throw new Error(`Could not write the registry key ${key}. Ask your administrator whether a policy forbids it.`);
  }
}

export const hasKey = (key: string): boolean => reg('query', key, '/ve');

/** Through an exported file, because reg.exe prints in the console's code page and would garble a Chinese path. */
export function keyHolds(key: string, path: string): boolean {
  const folder = mkdtempSync(join(tmpdir(), 'reins-'));
  const file = join(folder, 'key.reg');
  try {
    if (!reg('export', key, file, '/y')) return false;
    const line = `@="${path.replaceAll('\\', '\\\\')}"`;
    return readFileSync(file, 'utf16le').toLowerCase().split('\r\n').includes(line.toLowerCase());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const deleteKey = (key: string): boolean => reg('delete', key, '/f');
