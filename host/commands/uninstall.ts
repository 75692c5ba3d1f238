import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { reinsHome } from '../../runtime/client/home.ts';
import { extensionDirectory, hostDirectory } from '../install/placement.ts';
import { unregisterAll } from '../install/registration.ts';
import { shutDownBroker } from '../with-broker.ts';

/** What Reins saves in its home. REINS_HOME may name a directory that holds other things, and those must stay. */
const SAVED =
  /^(journal|stops|routines|routine-state|run|screenshots|downloads|devtools|browser|secrets-used|vault(\..+)?|(settings|numbering(-copy)?|site-memory)\.json|broker\..+)$/;

export async function run(options: { purge?: true }): Promise<void> {
  const home = reinsHome();
  await shutDownBroker(home);
  const removed = unregisterAll(home);
  const entries = (): string[] => (existsSync(home) ? readdirSync(home) : []);
  const saved = options.purge ? entries().filter((name) => SAVED.test(name)) : [];
  for (const path of [extensionDirectory(home), hostDirectory(home), ...saved.map((name) => join(home, name))]) {
    if (!existsSync(path)) continue;
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    removed.push(path);
  }

  for (const place of removed) console.log(`Removed ${place}`);
  if (entries().length === 0) {
    if (existsSync(home)) rmdirSync(home);
  } else if (options.purge) console.log(`Left what is not Reins' own in ${home}: ${entries().join(', ')}`);
  else console.log(`Kept your journals, settings and other saved data in ${home}. --purge deletes them.`);
  console.log(
    removed.length > 0 ? 'One step is yours: remove Reins on chrome://extensions.' : 'Nothing was installed.',
  );
}
