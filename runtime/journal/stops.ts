import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

const Saved = z.object({ version: z.literal(1), stopped: z.boolean(), takenTabs: z.array(z.string()) });

/** What the person has withheld from one conversation: everything, by Stop, or the tabs that they took over. */
export type Withheld = Omit<z.infer<typeof Saved>, 'version'>;

const NOTHING: Withheld = { stopped: false, takenTabs: [] };

/**
 * A second record of each Stop and takeover, in a file for each conversation. The journal forgets a conversation that
 * is idle for a day, and starts afresh after damage; neither may give an agent back what the person took.
 */
export class Stops {
  /** No broker that keeps these files has run in this home before. */
  readonly isNew: boolean;
  readonly #directory: string;

  constructor(home: string) {
    this.#directory = join(home, 'stops');
    this.isNew = !existsSync(this.#directory);
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
  }

  read(scope: string): Withheld {
    const path = this.#pathOf(scope);
    if (!existsSync(path)) return NOTHING;
    try {
      return Saved.parse(JSON.parse(readFileSync(path, 'utf8')));
    } catch (error) {
      console.error(`${path} cannot be read, so ${scope} counts as stopped: ${error}`);
      return { stopped: true, takenTabs: [] };
    }
  }

  /** Never throws, because Stop must work on a full disk. There it leaves an empty file, which reads as a Stop. */
  write(scope: string, { stopped, takenTabs }: Withheld): void {
    const path = this.#pathOf(scope);
    try {
      if (!stopped && takenTabs.length === 0) {
        rmSync(path, { force: true });
        return;
      }
      mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
      writeFileSync(path, `${JSON.stringify({ version: 1, scope, stopped, takenTabs })}\n`, { mode: 0o600 });
    } catch (error) {
      console.error(`${path} could not be written: ${error}`);
    }
  }

  forget(scope: string): void {
    this.write(scope, NOTHING);
  }

  #pathOf(scope: string): string {
    return join(this.#directory, `${createHash('sha256').update(scope).digest('hex').slice(0, 32)}.json`);
  }
}
