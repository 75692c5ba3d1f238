import { resolve } from 'node:path';
import { expandTilde, reinsHome } from '../../runtime/client/home.ts';
import { viaCommand } from '../../runtime/client/via.ts';
import { writeBundle } from '../doctor/bundle.ts';
import { checkConnections } from '../doctor/connections.ts';
import { type Finding, isBroken } from '../doctor/finding.ts';
import { checkInstallation } from '../doctor/installation.ts';
import { checkJournal } from '../doctor/journal.ts';
import { checkPolicies } from '../doctor/policies.ts';
import { checkRelay } from '../doctor/relay.ts';

export async function run(options: { deep?: true; json?: true; bundle?: string }): Promise<void> {
  const home = reinsHome();
  const checks = viaCommand() ? await checkRelay() : await checkThisMachine(home, options.deep ?? false);
  const ok = !checks.some(isBroken);
  if (!ok) process.exitCode = 1;
  if (options.bundle !== undefined) await writeBundle(resolve(expandTilde(options.bundle)), home, checks);
  if (options.json) return console.log(JSON.stringify({ ok, checks }));
  for (const { name, status, detail, fix } of checks) {
    console.log(`${status.padEnd(6)} ${name}: ${detail}`);
    if (fix) console.log(`       Fix: ${fix}`);
  }
  console.log(ok ? '\nEvery link works.' : '\nStart with the first fix above, then run `reins doctor` again.');
  if (options.bundle) console.log(`Saved ${options.bundle}. Read it before you share it.`);
}

async function checkThisMachine(home: string, deep: boolean): Promise<Finding[]> {
  const installation = await checkInstallation(home);
  // A broker rewrites installed files as it starts, and would hide what has just been found wrong with them.
  const mayStart = !installation.some(isBroken);
  // First, because a broker that starts or takes a step makes the journal's folder anew.
  const journal = await checkJournal(home);
  const connections = await checkConnections(home, { mayStart, deep });
  return [...checkPolicies(home), ...installation, journal, ...connections];
}
