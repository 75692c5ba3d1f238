import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { logFailure, logUnless } from '../../common/log.ts';

/** For each origin, digests of the paths that proved large. The latest origin is last. */
const Stored = z.object({ version: z.literal(1), origins: z.record(z.string(), z.array(z.string())) });

const PROOF = 2;
const KEPT_ORIGINS = 200;

const memories = new Map<string, SiteMemory>();

/** Which origins have large pages. It is only a hint, so a file that cannot be read or written costs nothing. */
export class SiteMemory {
  readonly #file: string;
  readonly #origins: Map<string, string[]>;
  #saving = Promise.resolve();

  static at(home: string): SiteMemory {
    const memory = memories.get(home) ?? new SiteMemory(join(home, 'site-memory.json'));
    memories.set(home, memory);
    return memory;
  }

  constructor(file: string) {
    this.#file = file;
    try {
      this.#origins = new Map(Object.entries(Stored.parse(JSON.parse(readFileSync(file, 'utf8'))).origins));
    } catch (error) {
      logUnless('missing', 'read the site memory')(error);
      this.#origins = new Map();
    }
  }

  /** Whether other pages of this page's origin proved large. */
  runsLarge(url: string): boolean {
    const { origin, page } = placeOf(url);
    return (this.#origins.get(origin) ?? []).filter((each) => each !== page).length >= PROOF;
  }

  noteLarge(url: string): void {
    const { origin, page } = placeOf(url);
    const pages = this.#origins.get(origin) ?? [];
    if (pages.includes(page) || pages.length > PROOF) return;
    this.#origins.delete(origin);
    this.#origins.set(origin, [...pages, page]);
    if (this.#origins.size > KEPT_ORIGINS) this.#origins.delete(this.#origins.keys().next().value as string);
    const stored = JSON.stringify({ version: 1, origins: Object.fromEntries(this.#origins) });
    this.#saving = this.#saving
      .then(() => writeFile(this.#file, stored, { mode: 0o600 }))
      .catch(logFailure('save the site memory'));
  }
}

function placeOf(url: string): { origin: string; page: string } {
  const { origin, pathname, search } = new URL(url);
  return {
    origin,
    page: createHash('sha256')
      .update(pathname + search)
      .digest('hex')
      .slice(0, 8),
  };
}
