// What a model knows of a page: the lines of the replies so far, and which of them it would take for a target.

const ELEMENT = /^([\w-]+) ("(?:[^"\\]|\\.)*")(?: \[(e\d+)\])?(.*)$/;
const NOT_PAGE_CONTENT = /^(verified|no_effect|failed|refused|uncertain|skipped|late:|note:|more:|outline:|t\d+ ")/;
const OTHER_NAMES = /\b(?:text|placeholder|hint|value)=("(?:[^"\\]|\\.)*")/g;

const cellsOf = (text) => text.split(/ \|(?: |$)/).filter(Boolean);

function parseLine(line) {
  const content = line.replace(/^[-+~]? */, '');
  const [, role, quoted, ref, marks] = ELEMENT.exec(content) ?? [];
  if (!role) return { content, names: cellsOf(content) };
  const otherNames = [...marks.matchAll(OTHER_NAMES)].map((match) => match[1]);
  return { content, role, ref, names: [quoted, ...otherNames].map((name) => JSON.parse(name)) };
}

/** A reader passes over capitals, and over a label's asterisk, colon or icon. */
const plain = (name) => name.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '').toLowerCase();

const isName = (shown, name) => (name instanceof RegExp ? name.test(shown) : plain(shown) === plain(name));
const isCalled = (line, name) => line.names.some((shown) => isName(shown, name));

function findIn(reply, { roles, name, after, nth = 0 }, known) {
  const start = after ? reply.findIndex((line) => line.content.includes(after)) : 0;
  if (start < 0) return undefined;
  const lines = reply.slice(start);
  const fits = (line) => line.ref && (!roles || roles.includes(line.role));
  const named = lines.filter((line) => fits(line) && (name === undefined || isCalled(line, name)));
  if (name === undefined) return named[nth];
  // Of two with one name, such as a dialog's title and its button, the one with the more fitting role is meant.
  if (roles) named.sort((one, other) => roles.indexOf(one.role) - roles.indexOf(other.role));
  if (named[nth]) return named[nth];

  const label = lines.findIndex((line) => isCalled(line, name));
  if (label < 0) return undefined;
  // A control that has no name of its own is known by the label just above it.
  if (roles) return lines.slice(label + 1, label + 4 + nth).filter(fits)[nth];
  const isUnique = known.filter((line) => isCalled(line, name)).length === 1;
  return isUnique ? { ...lines[label], text: lines[label].names.findLast((shown) => isName(shown, name)) } : undefined;
}

export class Replies {
  /** Newest first. */
  #replies = [];

  add(text) {
    // A new observation, or a list of changes that was cut short, leaves older lines in doubt.
    if (/^(t\d+ "|changed: )/m.test(text)) this.forget();
    const lines = text.split('\n').filter((line) => !NOT_PAGE_CONTENT.test(line));
    const isGone = (line) => line.startsWith('- ');
    const gone = lines.filter(isGone).map(parseLine);
    for (const line of this.#replies.flat()) {
      line.gone ||= gone.some((old) => (line.ref ? old.ref === line.ref : old.content === line.content));
    }
    this.#replies.unshift(lines.filter((line) => !isGone(line)).map(parseLine));
  }

  forget() {
    this.#replies = [];
  }

  /** A ref, `text=…` for text that has none, or undefined. */
  find(target) {
    const known = this.#replies.flat().filter((line) => !line.gone);
    const line = this.#replies.map((reply) => findIn(reply, target, known)).find(Boolean);
    return line && !line.gone ? (line.ref ?? `text=${line.text}`) : undefined;
  }
}
