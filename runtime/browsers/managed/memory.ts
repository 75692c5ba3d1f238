import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import * as z from 'zod';
import { logUnless } from '../../common/log.ts';
import type { DevTools } from '../shared/devtools.ts';

const Processes = z.object({ processInfo: z.array(z.object({ id: z.int() })) });

const output = async (program: string, ...args: string[]): Promise<string[]> =>
  (await promisify(execFile)(program, args, { windowsHide: true })).stdout.trim().split(/\s+/);

/** On Linux a page that the processes share is counted once. */
async function proportionalShare(pid: number): Promise<string> {
  const rollup = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(
    logUnless('missing', "read a process's memory use"),
  );
  return /^Pss:\s+(\d+)/m.exec(rollup ?? '')?.[1] ?? '0';
}

function kilobytesOf(pids: number[]): Promise<string[]> {
  if (process.platform === 'linux') return Promise.all(pids.map(proportionalShare));
  if (process.platform !== 'win32') return output('ps', '-o', 'rss=', '-p', pids.join());
  return output('powershell', '-NoProfile', '-Command', `Get-Process -Id ${pids} | % { $_.WorkingSet64 -shr 10 }`);
}

/** The memory that all of a browser's processes hold, in bytes. */
export async function memoryOf(devTools: DevTools): Promise<number> {
  const { processInfo } = Processes.parse(await devTools('SystemInfo.getProcessInfo'));
  const sizes = await kilobytesOf(processInfo.map(({ id }) => id));
  return sizes.reduce((sum, size) => sum + Number(size) * 1024, 0);
}
