import { existsSync, readFileSync } from 'node:fs';
import { release } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { brokerLog } from '../../runtime/client/home.ts';
import { maskOutput } from '../../runtime/common/mask.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import { withBroker } from '../with-broker.ts';
import type { Finding } from './finding.ts';

const BROKER_LINES = 500;
const ANSWER_MS = 5000;

/** Writes one file for a bug report: the checks, and the latest lines of the broker's and each extension's log. */
export async function writeBundle(file: string, home: string, checks: Finding[]): Promise<void> {
  const bundle = {
    format: 'reins-doctor',
    version: 1,
    reins: VERSION,
    node: process.version,
    system: `${process.platform} ${release()}`,
    checks,
    brokerLog: readBrokerLog(home),
    extensionLogs: await readExtensionLogs(home),
  };
  try {
    await writeFileAtomic(file, `${JSON.stringify(bundle, null, 2)}\n`, { mode: 0o600 });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write ${file} (${code}). Name a file in a folder that you can write in.`, { cause });
  }
}

/** Masked again, because Node writes a crash to the log by itself. */
function readBrokerLog(home: string): string[] {
  const files = [`${brokerLog(home)}.1`, brokerLog(home)].filter(existsSync);
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').split('\n')).filter(Boolean);
  return lines.slice(-BROKER_LINES).map(maskOutput);
}

/** A bundle matters most when something is broken, so logs that cannot be had are replaced by the reason. */
async function readExtensionLogs(home: string): Promise<unknown> {
  const reading = withBroker({ home }, (client) => {
    const timeUp = delay(ANSWER_MS, { unavailable: 'An extension does not answer.' }, { ref: false });
    return Promise.race([client.request('extensionLogs', null, { start: false }), timeUp]);
  });
  return reading.catch((error) => ({ unavailable: Refusal.from(error).message }));
}
