import { isFlat, overlaps } from './box.ts';
import { classify, isCell, type Kind } from './classify.ts';
import { hasAtMost } from './handlers.ts';
import { isDrawnByLabel, isTransparentControl, isWidgetInput } from './hidden-inputs.ts';
import { imageOf } from './image-map.ts';
import { type Item, isOnScreen, type Setting, TextRun } from './item.ts';
import { isLegible } from './legibility.ts';
import { seenTextOf } from './name.ts';
import { inVisualOrder, STRIDE, WIDE } from './order.ts';
import { isControlRole } from './role.ts';
import { type Route, stridesFor, Trails } from './route.ts';
import { rootSetting, settingIn, settingOf } from './setting.ts';
import { rectOf, styleOf } from './still.ts';
import { hasHeader, mergedCellsBefore, tableAround } from './tables.ts';
import { conceals } from './visibility.ts';

const NEVER_DRAWN = new Set(['head', 'script', 'style', 'noscript', 'template', 'defs', 'title', 'reins-presence']);

/** How much of a merged cell is repeated in the other rows and columns that it covers. */
const REPEATED_LENGTH = 40;

const STRUCK = new Set(['del', 's', 'strike']);

/** An element whose children are being visited. */
interface Level {
  element?: Element;
  style?: CSSStyleDeclaration;
  children: ArrayLike<Node>;
  index: number;
  strides?: number[];
  /** Children before this index come before the route's start. */
  start: number;
  inside: boolean;
  muted: boolean;
  legible?: boolean;
  keepsBreaks?: boolean;
  parent?: Item;
  setting: Setting;
  /** What its end does to the text: ends the line, parts words, or nothing. */
  edge: 'line' | 'space' | 'none';
  opensGroup?: boolean;
  /** The count of misses when it was entered. */
  misses?: number;
}

/** A row or list item that is small enough to be read as one thing. */
interface Group {
  head: Item;
  items: Item[];
  cells: number;
}

/**
 * The page's lines in visual order. A line is the same whichever route reaches it, because a walk skips only whole
 * blocks. It also yields undefined now and then, so that a caller can watch the clock while nothing is found.
 */
export function walk(route: Route): Generator<Item | undefined> {
  return new Walk(route).items();
}

class Walk {
  readonly #route: Route;
  readonly #within?: Trails;
  readonly #from: Trails;
  readonly #pinned: Trails;
  readonly #run: TextRun;
  readonly #levels: Level[];
  #ready: Item[] = [];
  #group?: Group;
  /** Counts what a walk of the screen passed by. */
  #misses = 0;

  constructor(route: Route) {
    this.#route = route;
    this.#within = route.within && new Trails(route.within);
    this.#from = new Trails(route.from ? [route.from] : []);
    this.#pinned = new Trails(route.screen?.pinned ?? []);
    this.#run = new TextRun(route.skim ? 16_000_000 : 60_000);
    const children = document.documentElement ? [document.documentElement] : [];
    const setting = rootSetting();
    this.#levels = [{ children, index: -1, start: 0, inside: !route.within, muted: false, setting, edge: 'line' }];
  }

  *items(): Generator<Item | undefined> {
    const { screen, covered } = this.#route;
    for (let steps = 1, level = this.#levels.at(-1); level; steps++, level = this.#levels.at(-1)) {
      const node = this.#advance(level);
      if (!node) this.#leave(level);
      else if (node instanceof Text) this.#text(node, level);
      else if (node instanceof Element && !NEVER_DRAWN.has(node.localName)) this.#element(node, level);
      if (this.#ready.length > 0) {
        const ready = this.#ready;
        this.#ready = [];
        const wanted = screen ? ready.filter(isOnScreen) : ready;
        this.#misses += ready.length - wanted.length;
        yield* wanted;
      } else if (steps % 256 === 0) yield undefined;
      if (screen && !node && level.element && level.misses === this.#misses) covered?.add(level.element);
    }
  }

  #advance(level: Level): Node | undefined {
    level.index++;
    if (level.children.length > WIDE && level.index % STRIDE === 0) {
      this.#endText();
      const least = Math.floor(Math.max(level.index, Math.min(level.start, level.children.length)) / STRIDE);
      const stride = level.strides ? level.strides.find((each) => each >= least) : least;
      if (stride === undefined) return undefined;
      level.index = stride * STRIDE;
    }
    return level.children[level.index];
  }

  #text(node: Text, level: Level): void {
    const { element, style } = level;
    if (level.muted || !element || !style) return;
    if (level.legible === undefined && /\S/.test(node.substringData(0, 2000))) {
      level.legible = style.visibility === 'visible' && isLegible(element, style);
    }
    if (level.legible === false) return;
    const wanted = level.index >= level.start && (level.inside || Boolean(this.#within?.endsAt(node)));
    level.keepsBreaks ??= style.whiteSpaceCollapse !== 'collapse';
    // Without this, ten to the third would read as 103.
    if (element.localName === 'sup' && /^[-−\d]/.test(node.substringData(0, 1))) this.#run.separate('^');
    this.#run.add(node, wanted, level.keepsBreaks, () => this.#itemAt(node, level, level.setting));
    if (STRUCK.has(element.localName) && !node.nextSibling) this.#run.separate(' (struck out)');
  }

  #element(element: Element, level: Level): void {
    const style = styleOf(element);
    const { display, position } = style;
    const boxless = display === 'contents';
    const isBlock = !boxless && display !== 'none' && !display.startsWith('inline') && !display.startsWith('ruby');
    const inside = level.inside || Boolean(this.#within?.endsAt(element));
    const onTrail = Boolean(this.#within?.passes(element));
    const setting = settingOf(style, position, level.setting);
    const inRow = this.#group?.head.role === 'row';
    if (element.localName === 'br' || isBlock) {
      if (inRow) this.#run.separate(' ');
      else this.#endText();
    }
    if (isBlock && !this.#group && this.#isOffRoute(element, level, setting, inside || onTrail)) {
      this.#misses++;
      return;
    }

    const rendered = boxless || element.checkVisibility() || imageOf(element) !== undefined;
    const concealed = !rendered || (!onTrail && conceals(element, style));
    const invisible = style.visibility !== 'visible';
    const drawn =
      ((concealed || invisible) && isDrawnByLabel(element)) ||
      (concealed && rendered && !invisible && isWidgetInput(element));
    if (concealed && !drawn && !(rendered && isTransparentControl(element, style))) return;

    const kind: Kind =
      invisible && !drawn
        ? { role: 'generic', line: 'none', content: element.matches('textarea, select, iframe') ? 'skipped' : 'shown' }
        : classify(element, style, {
            muted: level.muted,
            parent: level.parent,
            probes: !this.#route.skim,
            targeted: inside && this.#within !== undefined,
          });
    const inner =
      kind.content === 'skipped' || display === 'inline' || boxless
        ? { setting, scrolls: false }
        : settingIn(element, style, position, setting);
    if (this.#route.dom && element !== document.documentElement) kind.line = 'own';
    if (inner.scrolls) {
      if (kind.line === 'none') kind.role = 'scrollable';
      Object.assign(kind, { line: 'own', hasRef: true });
    }
    if (inRow && isCell(kind.role) && this.#group) this.#startCell(this.#group, element);
    const opensGroup = kind.line === 'none' && !this.#group && !level.muted && isSmallGroup(element, kind.role);
    if (kind.role === 'row' && kind.hasRef && !opensGroup) kind.line = 'own';

    let { parent } = level;
    if (kind.line !== 'none' || opensGroup) {
      this.#endText();
      const { role, hasRef, spelledOut } = kind;
      const shownAs = { role, hasRef, spelledOut, scrolls: inner.scrolls };
      parent = { ...this.#itemAt(element, level, setting), ...shownAs };
      parent.concealed = concealed && !drawn && !element.matches('input, select');
      if (opensGroup) this.#group = { head: parent, items: [], cells: 0 };
      else if (kind.line === 'own' && level.index >= level.start && (inside || onTrail)) this.#emit([parent]);
    } else if (!isBlock && display !== 'inline') this.#run.separate(boxless ? '' : ' ');
    if (
      kind.content === 'skipped' ||
      (concealed && !drawn) ||
      (isBlock && style.contentVisibility === 'hidden' && !opensGroup)
    )
      return;

    const children = inVisualOrder(element, style, display);
    const strides = stridesFor(element, children, {
      area: this.#route.screen && inner.setting.clip,
      pinned: this.#pinned,
      within: inside ? undefined : this.#within,
    });
    const endsLine = parent !== level.parent || (isBlock && !inRow);
    this.#levels.push({
      element,
      style,
      children,
      index: -1,
      strides,
      start: level.index < level.start ? children.length : (this.#from.indexesIn(element, children)[0] ?? 0),
      inside,
      muted: kind.content === 'muted' || (level.muted && !kind.spelledOut),
      parent,
      setting: inner.setting,
      edge: endsLine ? 'line' : display === 'inline' || boxless ? 'none' : 'space',
      opensGroup,
      misses: this.#misses,
    });
    if (strides) this.#misses++;
  }

  /** Keeps each cell under its heading, past merged cells and empty ones. With no cell, ends the row. */
  #startCell(row: Group, cell?: Element): void {
    const element = row.head.node as Element;
    const repeated = mergedCellsBefore(element, cell).map(repeatedTextOf);
    const table = tableAround(element);
    const mayLead = row.items.length === 0 && table !== undefined && hasHeader(table);
    for (const text of cell ? [...repeated, ''] : repeated) {
      const mark = row.cells++ > 0 ? ` | ${text}` : text;
      if (mayLead) this.#run.leadOrSeparate(mark);
      else this.#run.separate(mark);
    }
  }

  #isOffRoute(element: Element, level: Level, setting: Setting, within: boolean): boolean {
    if (level.index < level.start || !within) return true;
    if (!this.#route.screen) return Boolean(this.#route.covered?.has(element));
    if (this.#pinned.touches(element) || this.#levels.length <= 2) return false;
    const box = rectOf(element);
    if (isFlat(box) || overlaps(box, setting.clip)) return false;
    // A box of fixed height can spill its content onto the screen.
    const spills = box.bottom <= setting.clip.top && box.top + element.scrollHeight > setting.clip.top;
    return !spills;
  }

  #leave(level: Level): void {
    this.#levels.pop();
    if (level.opensGroup && this.#group?.head.role === 'row') this.#startCell(this.#group);
    if (level.edge === 'line') this.#endText();
    else if (level.edge === 'space') this.#run.separate(' ');
    if (level.opensGroup && this.#group) this.#endGroup(this.#group);
  }

  /** A row of plain text is one line. A list item gets a line only where it ties text to controls. */
  #endGroup({ head, items }: Group): void {
    this.#group = undefined;
    const [first] = items;
    if (head.role === 'row' && first?.text && items.length === 1) {
      this.#emit([{ ...head, text: first.text, masked: first.masked }]);
      return;
    }
    const acts = items.some(({ role }) => role && role !== 'link' && isControlRole(role));
    head.omitted = head.role !== 'row' && !(acts && items.length > 1);
    for (const item of items) item.group = items;
    this.#emit(items);
  }

  #itemAt(node: Node, level: Level, setting: Setting): Item {
    return { node, part: 0, order: this.#levels.map(({ index }) => index), parent: level.parent, setting };
  }

  #endText(): void {
    this.#emit(this.#run.take());
  }

  #emit(items: Item[]): void {
    for (const item of items) (this.#group?.items ?? this.#ready).push(item);
  }
}

function repeatedTextOf(cell: Element): string {
  const text = seenTextOf(cell);
  return text.length > REPEATED_LENGTH ? `${text.slice(0, REPEATED_LENGTH).toWellFormed()}…` : text;
}

function isSmallGroup(element: Element, role: string): boolean {
  if ((role !== 'row' && role !== 'listitem') || !hasAtMost(role === 'row' ? 150 : 24, element)) return false;
  return element.textContent.length < 900 && !element.querySelector('table, li, h1, h2, h3');
}
