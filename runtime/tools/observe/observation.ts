import { diffArrays } from 'diff';
import type { SeenLine, Since, View } from '../../protocol/seeing-link.ts';

/** A line with the text that the model was given for it. */
export interface Shown extends SeenLine {
  text: string;
}

export interface Change {
  mark: '+' | '-' | '~';
  line: Shown;
  /** For `~`: the line as it was. */
  before?: Shown;
  /** Its line number, counted as the changes are applied in order. Known only where one window holds the page. */
  at?: number;
}

const KEPT_LINES = 1500;
/** When no more than this scrolled into view, it is shown like any other change. */
const FEW = 8;

const placeOf = ({ document, key }: Pick<SeenLine, 'document' | 'key'>): string => `${document}/${key}`;
const identityOf = (line: Shown): string => (line.id === undefined ? line.text : `${line.document}/${line.id}`);

/** What one scope has been shown of one tab. */
export class Observation {
  document: string | undefined;
  #known = new Map<string, Shown>();
  /** The latest window. Only within one window is the order of lines known. */
  #window: Shown[] = [];
  #looks: View['looks'] = {};
  #whole = false;
  #folded = false;

  /** The page's own document proved longer than a window. */
  isOfLongPage = false;

  /** Starts again from a first window. What is behind a dialog stays known, so that closing it is a small change. */
  restart(view: View, lines: Shown[]): void {
    if (!view.folded || view.document !== this.document) this.#known = new Map();
    if (view.document !== this.document) this.#looks = {};
    this.#settle(view, lines);
  }

  add(view: Pick<View, 'looks'>, lines: Shown[]): void {
    this.#looks = { ...view.looks, ...this.#looks };
    this.#learn(lines.filter((line) => !this.#known.has(placeOf(line))));
  }

  since(): Record<string, Since> {
    const since: Record<string, Since> = {};
    for (const [document, { stamp }] of Object.entries(this.#looks)) since[document] = { stamp, known: [] };
    for (const { document, key } of this.#known.values()) since[document]?.known.push(key);
    return since;
  }

  /** What differs in a new view, leaving out what merely entered or left the window. */
  advance(view: View, lines: Shown[]): { changes: Change[]; scrolledIn: number; newlyFolded: boolean } {
    const gone = this.#goneFrom(view);
    const isWhole = view.unfinished.length === 0 && !view.folded;
    const exact = isWhole && this.#whole;
    const scrolled = Object.entries(view.looks).some(
      ([document, { scroll }]) => scroll !== (this.#looks[document]?.scroll ?? scroll),
    );
    const unknown = lines.filter((line) => !this.#known.has(placeOf(line)));
    const isNews = ({ changed, place }: Shown): boolean =>
      Boolean(this.#whole || changed || place === 'floating' || (place && !scrolled));
    const arrivals = unknown.filter((line) => line.place && !isNews(line));
    const news = new Set([...unknown.filter(isNews), ...(arrivals.length <= FEW ? arrivals : [])]);

    const now = new Map(lines.map((line) => [placeOf(line), line]));
    const inWindow = new Set(this.#window.map(placeOf));
    const differs = (old: Shown): boolean => gone.has(placeOf(old)) || (now.get(placeOf(old)) ?? old).text !== old.text;
    const elsewhere = [...this.#known.values()].filter((old) => !inWindow.has(placeOf(old)) && differs(old));
    const before = [...this.#window.filter((old) => gone.has(placeOf(old)) || now.has(placeOf(old))), ...elsewhere];
    const compared = new Set(before.map(placeOf));
    const after = lines.filter((line) => compared.has(placeOf(line)) || news.has(line));
    const changes = changesBetween(before, after, exact);

    const newlyFolded = view.folded && !this.#folded;
    for (const place of gone) this.#known.delete(place);
    this.#settle(view, lines);
    for (const document of view.departed) delete this.#looks[document];
    return { changes, scrolledIn: arrivals.length <= FEW ? 0 : arrivals.length, newlyFolded };
  }

  #goneFrom({ looks, departed }: View): Set<string> {
    const gone = new Set(
      Object.entries(looks).flatMap(([document, look]) => look.gone.map((key) => placeOf({ document, key }))),
    );
    const closed = new Set(departed);
    // A frame's line comes before the lines that it holds.
    for (const [place, line] of this.#known) {
      if (closed.has(line.document)) gone.add(place);
      if (gone.has(place) && line.holds && !(line.holds in looks)) closed.add(line.holds);
    }
    return gone;
  }

  #settle(view: View, lines: Shown[]): void {
    this.document = view.document;
    this.#looks = { ...this.#looks, ...view.looks };
    this.#window = lines;
    this.#folded = view.folded;
    this.isOfLongPage = !view.folded && view.unfinished.some(({ document }) => document === view.document);
    this.#whole = view.unfinished.length === 0 && !view.folded;
    this.#learn(lines);
  }

  #learn(lines: Shown[]): void {
    for (const line of lines) {
      this.#known.delete(placeOf(line));
      this.#known.set(placeOf(line), line);
    }
    for (const place of this.#known.keys()) {
      if (this.#known.size <= KEPT_LINES) break;
      this.#known.delete(place);
    }
  }
}

function changesBetween(before: Shown[], after: Shown[], exact: boolean): Change[] {
  const identify = (line: Shown): string =>
    exact && line.id === undefined ? `${line.depth} ${line.text}` : identityOf(line);
  const changes: Change[] = [];
  let from = 0;
  let to = 0;
  for (const { added, removed, count } of diffArrays(before.map(identify), after.map(identify))) {
    for (let left = count; left > 0; left--) {
      const at = exact ? to + 1 : undefined;
      const old = added ? undefined : before[from++];
      const line = removed ? undefined : after[to++];
      if (!line) changes.push({ mark: '-', line: old as Shown, at });
      else if (!old) changes.push({ mark: '+', line, at });
      else if (old.text !== line.text || (exact && old.depth !== line.depth))
        changes.push({ mark: '~', line, before: old, at });
    }
  }
  return changes;
}
