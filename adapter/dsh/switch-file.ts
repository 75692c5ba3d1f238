import { existsSync, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import type { SettingsScope } from './services.ts';

const Saved = z.object({ version: z.literal(1), switches: z.record(z.string(), z.unknown()) });

/** Keeps the card's choices in a file of the plugin's own, over the starting values in `base`. */
export function switchFile(path: string, base: object): SettingsScope {
  /** `undefined` when the file is damaged. */
  function read(): object | undefined {
    if (!existsSync(path)) return {};
    try {
      return Saved.parse(JSON.parse(new TextDecoder().decode(readFileSync(path)))).switches;
    } catch {
      // The card reports it, and the tools stay off until the file is corrected or rewritten.
      return undefined;
    }
  }
  return {
    get() {
      const saved = read();
      return saved && { ...base, ...saved };
    },
    watch: () => () => {},
    update: (patch) =>
      writeFileAtomic(path, `${JSON.stringify({ version: 1, switches: { ...read(), ...patch } }, null, 2)}\n`),
  };
}
