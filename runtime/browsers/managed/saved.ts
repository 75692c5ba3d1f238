import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { holdsKnown, maskKnown } from '../../common/known-secrets.ts';
import { logUnless } from '../../common/log.ts';

const SAVE_MS = 200;

const SavedTab = z.object({
  tab: z.string(),
  url: z.string(),
  title: z.string(),
  usedAt: z.number(),
  /** The workspace of the conversation that uses it, whose files it may load. */
  folder: z.string().optional(),
  /** No conversation owns it, so none's end takes it away. */
  ofPerson: z.boolean().optional(),
});
export type SavedTab = z.infer<typeof SavedTab>;

const Contents = z.object({ version: z.literal(1), pauses: z.array(z.number()), tabs: z.array(SavedTab) });

export const profileOf = (home: string): string => join(home, 'browser', 'profile');

/** A tab whose address holds a named secret comes back at its site's front page. */
function withoutSecrets(tab: SavedTab): SavedTab {
  const url = holdsKnown(tab.url) ? (URL.parse('/', tab.url)?.href ?? 'about:blank') : tab.url;
  return { ...tab, url, title: maskKnown(tab.title) };
}

/** What the agent's browser remembers while it is closed. Whole addresses are kept here, never in the journal. */
export class Saved {
  pauses: number[] = [];
  readonly tabs = new Map<string, SavedTab>();
  readonly #path: string;
  #timer: NodeJS.Timeout | undefined;

  constructor(home: string) {
    this.#path = join(home, 'browser', 'state.json');
    try {
      const { pauses, tabs } = Contents.parse(JSON.parse(readFileSync(this.#path, 'utf8')));
      this.pauses = pauses;
      for (const tab of tabs) this.tabs.set(tab.tab, tab);
    } catch (error) {
      // It has never run. Sign-ins are in the profile, so a damaged file costs only the addresses.
      logUnless('missing', "read the saved tabs of the agent's browser")(error);
    }
  }

  saveSoon(): void {
    this.#timer ??= setTimeout(() => this.flush(), SAVE_MS);
  }

  flush(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const contents = { version: 1, pauses: this.pauses, tabs: [...this.tabs.values()].map(withoutSecrets) };
    try {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeFileAtomic.sync(this.#path, JSON.stringify(contents), { mode: 0o600, fsync: false });
    } catch (error) {
      console.error("The tabs of the agent's browser could not be saved:", error);
    }
  }
}
