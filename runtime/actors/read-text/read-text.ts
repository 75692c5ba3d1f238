import { getSubdomain } from 'tldts';
import { decodingsOf } from './decodings.ts';
import { fingerprintOf, fingerprintsOf } from './fingerprints.ts';

/** About as many words. */
export const MAX_FINGERPRINTS = 100_000;
/** Of one text. More would only push out its own start. */
const MAX_CHARS = 600_000;
/** Stands for what the agent wrote before any site had shown it, which it has from the person or from itself. */
const AGENT = 'agent';
const ADDRESS = /https?:\/\/[^\s"<>]+/g;

/** Where it ends is unsure in a sentence or a Markdown link, so closing marks do not count. */
function linkPrint(address: string): number {
  const link = (URL.parse(address)?.href ?? address).replace(/[).,;:!?\]/]+$/, '');
  return fingerprintOf(`link ${link}`);
}

function printsOfRead(text: string): number[] {
  const clipped = text.slice(0, MAX_CHARS);
  const links = (clipped.match(ADDRESS) ?? []).map(linkPrint);
  return [...clipped.split('\n').flatMap((line) => [...fingerprintsOf(line, 'each word')]), ...links];
}

function printsOfSent(texts: string[]): Set<number> {
  const decoded = [...new Set(texts)].flatMap((text) => decodingsOf(text.slice(0, MAX_CHARS)));
  return new Set(decoded.flatMap((text) => [...fingerprintsOf(text, 'each letter')]));
}

/** What one conversation has read on which site, as fingerprints: no text is kept, and nothing is written to disk. */
export class ReadText {
  /** Each site's, oldest first. */
  readonly #bySite = new Map<string, Set<number>>();

  get size(): number {
    return [...this.#bySite.values()].reduce((sum, prints) => sum + prints.size, 0);
  }

  /** A reply may repeat the call's `own` words, and the site has not seen those. */
  note(origin: string, text: string, own: string[] = []): void {
    const echoed = new Set([...printsOfSent(own), ...own.flatMap(printsOfRead)]);
    this.#add(
      origin,
      printsOfRead(text).filter((print) => !echoed.has(print)),
    );
  }

  /** The sites that showed a part of these texts which `to` has not shown. The rest is from now on the agent's own. */
  sourcesOf(texts: string[], to: string | undefined): string[] {
    const sources = new Set<string>();
    const fresh: number[] = [];
    const sites = [...this.#bySite];
    for (const print of printsOfSent(texts)) {
      const holders = sites.filter(([, prints]) => prints.has(print)).map(([site]) => site);
      if (holders.length === 0) fresh.push(print);
      else if (!holders.some((site) => site === to || site === AGENT)) sources.add(holders[0] as string);
    }
    this.#add(AGENT, fresh);
    return [...sources];
  }

  /** The same for an address. One that a page gave in full says only what a click on that link would. */
  sourcesOfAddress(address: string): string[] {
    const link = linkPrint(address);
    if ([...this.#bySite.values()].some((prints) => prints.has(link))) return [];
    const { origin, hostname, pathname, search, hash } = new URL(address);
    return this.sourcesOf([getSubdomain(hostname) ?? '', pathname + search + hash], origin);
  }

  #add(site: string, added: number[]): void {
    if (added.length === 0) return;
    const prints = this.#bySite.get(site) ?? new Set();
    this.#bySite.set(site, prints);
    for (const print of added) {
      prints.delete(print);
      prints.add(print);
    }
    while (this.size > MAX_FINGERPRINTS) this.#halveLargest();
  }

  /** So that a page cannot push out what was read elsewhere by being long. */
  #halveLargest(): void {
    const [site, prints] = [...this.#bySite].reduce((most, each) => (each[1].size > most[1].size ? each : most));
    if (prints.size === 1) this.#bySite.delete(site);
    else this.#bySite.set(site, new Set([...prints].slice(prints.size >> 1)));
  }
}
