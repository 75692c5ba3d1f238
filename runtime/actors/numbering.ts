import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';

const REMEMBERED_SCOPES = 200;
const REMEMBERED_TABS = 5000;
const REF_BLOCK = 1000;

const Place = z.object({ session: z.string(), chromeTab: z.number() });
export type Place = z.infer<typeof Place>;

const Saved = z.object({
  version: z.literal(1),
  lastTab: z.number(),
  /** Every scope's refs start above this. */
  refFloor: z.number().default(0),
  tabs: z.array(z.tuple([z.string(), Place])),
  refs: z.array(z.tuple([z.string(), z.number()])),
});

type Saved = z.infer<typeof Saved>;

function read(path: string): Saved | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return Saved.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    console.error(`${path} is damaged: ${error}`);
    return undefined;
  }
}

/** Tenths of a second since 2026, which no count of tabs or refs can have overtaken. */
const neverUsed = (): number => Math.max(1e6, Math.floor((Date.now() - Date.UTC(2026, 0)) / 100));

const keyOf = ({ session, chromeTab }: Place): string => `${session}/${chromeTab}`;

/** Hands out tab ids and ref numbers. They are saved, so that one which a model remembers never comes to mean another thing. */
export class Numbering {
  /** Two copies, because the counts cannot be worked out from anything else. */
  readonly #paths: string[];
  readonly #places = new Map<string, Place>();
  readonly #tabs = new Map<string, string>();
  #refCeilings = new Map<string, number>();
  #lastTab = 0;
  #refFloor = 0;
  #saving: NodeJS.Immediate | undefined;

  constructor(home: string) {
    this.#paths = [join(home, 'numbering.json'), join(home, 'numbering-copy.json')];
    const copies = this.#paths.flatMap((path) => read(path) ?? []);
    if (copies.length === 0 && this.#paths.some((path) => existsSync(path))) {
      this.#lastTab = neverUsed();
      this.#refFloor = neverUsed();
    }
    for (const { lastTab, refFloor, refs, tabs } of copies) {
      this.#lastTab = Math.max(this.#lastTab, lastTab);
      this.#refFloor = Math.max(this.#refFloor, refFloor);
      for (const [scope, used] of refs) this.#refCeilings.set(scope, Math.max(used, this.#refCeilings.get(scope) ?? 0));
      for (const [tab, place] of tabs) this.bind(tab, place);
    }
  }

  newTab(): string {
    this.#saveSoon();
    return `t${++this.#lastTab}`;
  }

  bind(tab: string, place: Place): void {
    this.#places.set(tab, place);
    this.#tabs.set(keyOf(place), tab);
    this.#saveSoon();
  }

  /** The id of a tab that has one. */
  known(place: Place): string | undefined {
    return this.#tabs.get(keyOf(place));
  }

  tabAt(place: Place): string {
    const known = this.known(place);
    if (known) return known;
    const tab = this.newTab();
    this.bind(tab, place);
    return tab;
  }

  placeOf(tab: string): Place | undefined {
    return this.#places.get(tab);
  }

  forget(tab: string): void {
    const place = this.#places.get(tab);
    if (place) this.#tabs.delete(keyOf(place));
    this.#places.delete(tab);
  }

  /** The next run of ref numbers that this scope has never been given. */
  reserveRefs(scope: string): { first: number; last: number } {
    const used = Math.max(this.#refCeilings.get(scope) ?? 0, this.#refFloor);
    this.#refCeilings.delete(scope);
    this.#refCeilings.set(scope, used + REF_BLOCK);
    this.#saveSoon();
    return { first: used + 1, last: used + REF_BLOCK };
  }

  save(): void {
    clearImmediate(this.#saving);
    this.#saving = undefined;
    const refs = [...this.#refCeilings].slice(-REMEMBERED_SCOPES);
    this.#refCeilings = new Map(refs);
    const saved = {
      version: 1,
      lastTab: this.#lastTab,
      refFloor: this.#refFloor,
      tabs: [...this.#places].slice(-REMEMBERED_TABS),
      refs,
    };
    try {
      for (const path of this.#paths) writeFileAtomic.sync(path, JSON.stringify(saved), { mode: 0o600, fsync: false });
    } catch (error) {
      console.error('Tab and ref numbers could not be saved:', error);
    }
  }

  #saveSoon(): void {
    this.#saving ??= setImmediate(() => this.save());
  }
}
