// Turns the values that a job used into its routine's inputs.
import { quote } from '../../common/quote.ts';
import { refuseIf } from '../../common/refusal.ts';
import { escapeForPattern, hasWords, wholeWords } from '../../common/whole-words.ts';
import { foldName, literal, placeholder, soleNameIn } from '../../policy/routines/template.ts';
import type { Description, Meaning } from '../../protocol/meaning.ts';

export interface Parameter {
  name: string;
  value: string;
  hidden?: boolean;
  /** The indexes of the steps whose whole value it is. */
  enteredAt: number[];
  /** "1", "true" or a value that two inputs share may be anywhere by chance. */
  isDoubtful: boolean;
}

/** A step's value, and the name of the field that took it. */
export interface Entry {
  index: number;
  value: string;
  field: string;
}

const isShort = (value: string): boolean => /^(?:[ -~]{1,2}|true|false)$/i.test(value);
const isSameText = (one: string, other: string): boolean => one.trim().toLowerCase() === other.trim().toLowerCase();

/** Finds where each input was entered. Where a value leaves that open, the field's name decides. */
export function placeInputs(inputs: Map<string, string>, entries: Entry[]): Parameter[] {
  return [...inputs].map(([name, value]) => {
    const twin = [...inputs].find(([other, its]) => other !== name && its === value)?.[0];
    const isDoubtful = twin !== undefined || isShort(value);
    let places = entries.filter((entry) => isSameText(entry.value, value));
    if (twin !== undefined || (isDoubtful && places.length > 1)) {
      places = places.filter(({ field }) => foldName(field).includes(foldName(name)));
      const why = twin === undefined ? 'several steps entered its value' : `${quote(twin)} has the same value`;
      refuseIf(
        places.length !== 1,
        `It is not clear where the input ${quote(name)} goes: ${why}. Name it after its field, or do the job with a value of its own.`,
      );
    }
    return { name, value, enteredAt: places.map(({ index }) => index), isDoubtful };
  });
}

interface Replacing {
  anyCase?: boolean;
  /** For the text between the values. */
  rest?(text: string): string;
}

function replaceIn(text: string, parameters: Parameter[], { anyCase, rest = literal }: Replacing = {}): string {
  const longestFirst = parameters.toSorted((one, other) => other.value.length - one.value.length);
  if (longestFirst.length === 0) return rest(text);
  const source = longestFirst.map(
    ({ value, hidden }) => `(${hidden ? escapeForPattern(value) : wholeWords(value.trim())})`,
  );
  let written = '';
  let done = 0;
  for (const match of text.matchAll(new RegExp(source.join('|'), anyCase ? 'giu' : 'gu'))) {
    const found = longestFirst[match.slice(1).findIndex((group) => group !== undefined)] as Parameter;
    written += rest(text.slice(done, match.index)) + placeholder(found.name);
    done = match.index + match[0].length;
  }
  return written + rest(text.slice(done));
}

function decoded(piece: string, isQuery: boolean): string {
  return new URLSearchParams(`v=${isQuery ? piece : piece.replaceAll('+', '%2B')}`).get('v') ?? piece;
}

const NUMBER = /(?<![\p{L}\d])\d+(?:[.,:/-]\d+)*/gu;
const TICKING = /\d+:\d\d|\b(?:ago|now|today|yesterday)\b/i;

/** Writes one step's texts with the inputs in place of their values. */
export class StepWriter {
  readonly #all: Parameter[];
  readonly #index: number;

  constructor(parameters: Parameter[], index: number) {
    this.#all = parameters;
    this.#index = index;
  }

  value(text: string): string {
    const whole = this.#all.find(({ enteredAt, value }) => enteredAt.includes(this.#index) && isSameText(value, text));
    return whole ? placeholder(whole.name) : replaceIn(text, this.#sure);
  }

  address(url: string): string {
    const whole = this.#all.find(({ value }) => URL.parse(value)?.href === url);
    if (whole) return placeholder(whole.name);
    const { origin, href } = new URL(url);
    const usable = this.#all.filter((each) => !each.isDoubtful || !this.#isYetToEnter(each));
    const path = usable.find(({ value }) => value.includes('/') && hasWords(href, encodeURI(value)));
    const inPieces = (text: string): string =>
      text.replace(/[^/?&=#;]+(?![^/?&=#;])(?!=)/g, (piece, at: number) => {
        const plain = decoded(piece, text.slice(0, at).includes('?'));
        const written = replaceIn(plain, usable, { anyCase: true, rest: encodeURIComponent });
        return written === encodeURIComponent(plain) ? literal(piece) : written;
      });
    const rest = href.slice(href.indexOf('/', origin.indexOf('//') + 2));
    if (!path) return origin + inPieces(rest);
    return origin + rest.split(encodeURI(path.value)).map(inPieces).join(`{{${path.name}|path}}`);
  }

  /** A number that is no input, such as an order's, will be another next time, so the longest part without one is kept. */
  shownText(text: string): string | undefined {
    const parts = replaceIn(text, this.#sure, { rest: (plain) => literal(plain).replace(NUMBER, '\0') }).split('\0');
    const [longest] = parts.map((part) => part.trim()).sort((one, other) => other.length - one.length);
    return longest && /\p{L}/u.test(longest) ? longest : undefined;
  }

  exactText(text: string): string {
    return replaceIn(text, this.#sure);
  }

  /** A site spells a value in its own way there, so any spelling will do. */
  partOfAddress(text: string): string {
    const [, origin = '', path = ''] = /^(https?:\/\/[^/]*)?(.*)$/s.exec(text) ?? [];
    let general = path;
    for (const { value } of this.#sure) {
      const words = value.match(/[\p{L}\p{N}]+/gu)?.map(encodeURIComponent) ?? [];
      if (words.length > 0) general = general.replace(new RegExp(words.join('(?:%[\\dA-F]{2}|[\\W_])+'), 'gi'), '*');
    }
    return literal(origin + general.replace(/(?<=^|[/=#-])\d+(?![\p{L}\d])/gu, '*'));
  }

  name(text: string): string {
    const others = this.#all.filter(({ hidden, enteredAt }) => !hidden && !enteredAt.includes(this.#index));
    const whole = others.find((each) => isSameText(each.value, text) && !(each.isDoubtful && this.#isYetToEnter(each)));
    if (whole) return placeholder(whole.name);
    // The page cannot be showing what has yet to be typed.
    const shown = others.filter(
      (each) => each.enteredAt.length === 0 || (!each.isDoubtful && !this.#isYetToEnter(each)),
    );
    return replaceIn(text, shown);
  }

  /** A long number that is neither an input nor a price is most likely this time's id. */
  title(text: string): string {
    return this.name(text).replace(
      /\{\{.*?\}\}|(?<![\p{L}\p{Sc}\d.,]|\p{Sc} )\d{3,}(?![\p{L}\d]|[.,]\d| ?\p{Sc})/gu,
      (found) => (found.startsWith('{') ? found : '#'),
    );
  }

  target(description: Description): Meaning {
    const { cells, inRow, bySection, hasTwin, isSecret, answersCookies, name, dialog, group, section, ...rest } =
      description;
    const optional = (text: string | undefined): string | undefined => (text === undefined ? text : this.name(text));
    const written = { name: this.name(name), dialog: dialog && this.title(dialog), group: optional(group) };
    const above = optional(section) || undefined;
    const isExact = bySection || soleNameIn(above ?? '') !== undefined;
    // A name that holds an input says which row it is, and the rest of that row goes with the old value.
    const row = this.#rowByInputs(cells) ?? (inRow && written.name === literal(name) ? this.#rowAsItIs(cells) : {});
    return {
      ...rest,
      ...written,
      ...row,
      ...(row.row || row.mentions ? { section: above } : { [isExact ? 'heading' : 'section']: above }),
    };
  }

  get #sure(): Parameter[] {
    return this.#all.filter(({ isDoubtful }) => !isDoubtful);
  }

  #isYetToEnter({ enteredAt: [first] }: Parameter): boolean {
    return first !== undefined && first >= this.#index;
  }

  /** The row for "Ada" is the row for whoever is named next, whose other cells are not Ada's. */
  #rowByInputs(cells: Description['cells']): Pick<Meaning, 'row' | 'column' | 'mentions'> | undefined {
    const row: string[] = [];
    const mentions: string[] = [];
    let column: string | undefined;
    const usable = this.#all.filter((each) => !each.hidden && (each.enteredAt.length === 0 || !each.isDoubtful));
    for (const { name, value, enteredAt } of usable) {
      if (enteredAt.includes(this.#index)) continue;
      // What the job has typed into a row does not say which row it is.
      const own = cells.filter(({ isField }) => !isField || enteredAt.length === 0);
      const cell = own.find(({ text }) => isSameText(text, value));
      const around = own.find(({ text }) => hasWords(text, value.trim()));
      if (cell) {
        if (row.length === 0) column = cell.column;
        row.push(placeholder(name));
      } else if (around) {
        // A bare number could be any amount, so it keeps the word before it.
        const before = /\p{L}/u.test(value)
          ? ''
          : new RegExp(`(?:\\p{L}+\\W{0,3}|#)(?=${wholeWords(value)})`, 'u').exec(around.text)?.[0];
        mentions.push(literal(before ?? '') + placeholder(name));
      }
    }
    if (row.length + mentions.length === 0) return undefined;
    return { row: row.length > 0 ? row : undefined, column, mentions: mentions.length > 0 ? mentions : undefined };
  }

  #rowAsItIs(all: Description['cells']): Pick<Meaning, 'row' | 'column' | 'mentions'> {
    const cells = all.filter(({ text }) => !this.#all.some(({ hidden, value }) => hidden && text.includes(value)));
    const telling = cells
      .filter((cell) => cell.telling)
      .sort((one, other) => Number(one.isField) - Number(other.isField));
    const best = telling.find(({ text }) => /\p{L}/u.test(text) && !TICKING.test(text)) ?? telling[0];
    const kept = best ? [best] : cells;
    return kept[0] ? { row: kept.map(({ text }) => this.name(text)), column: kept[0].column } : {};
  }
}
