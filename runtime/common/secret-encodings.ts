// A pattern that finds a value in the usual ways of writing it: as it is, escaped for an address, JSON, HTML or
// Markdown, and in base64 or hexadecimal.

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
/** JSON in JSON in a quoted reply has doubled each backslash three times. */
const MAX_BACKSLASHES = 8;
/** A shorter run of base64 turns up by chance. */
const MIN_BASE64 = 7;
/** A shorter word or number turns up inside other words and numbers. */
const SHORT_AND_PLAIN = /^[a-z\d]{1,7}$/i;
/** The edge of a word. An escape such as `%20` or `\n` ends in a letter or digit, and is an edge too. */
const WORD_START = String.raw`(?<=^|[^A-Za-z\d]|%[\dA-Fa-f]{2}|\\[nrt]|\\u[\dA-Fa-f]{4})`;

const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];
const anyOf = (forms: string[]): string => `(?:${forms.join('|')})`;

/** In either case. */
function hex(number: number, digits: number): string {
  const written = number.toString(16).padStart(digits, '0');
  return written.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

function unitsOf(character: string): number[] {
  return Array.from({ length: character.length }, (_, index) => character.charCodeAt(index));
}

function formsOf(character: string): string[] {
  const code = character.codePointAt(0) as number;
  const units = unitsOf(character);
  const literal = units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
  const backslashes = `\\\\{1,${MAX_BACKSLASHES}}`;
  const percent = (byte: number): string => `%(?:25){0,3}${hex(byte, 2)}`;
  const forms = [
    bytesOf(character).map(percent).join(''),
    units.map((unit) => `${backslashes}u${hex(unit, 4)}`).join(''),
    `&(?:amp;)?${anyOf([`#0{0,4}${code}`, `#[xX]0{0,4}${hex(code, 1)}`, ...(ENTITIES[character]?.split(' ') ?? [])])};`,
  ];
  if (code < 256) forms.push(`${backslashes}x${hex(code, 2)}`);
  if (code >= 128 && code < 256) forms.push(percent(code));
  if (/[^\p{L}\d\\]/u.test(character)) forms.push(`(?:${backslashes}|%5[Cc])${anyOf([literal, percent(code)])}`);
  // Last, so that `%` and `&` take the whole of their escapes.
  return [...forms, literal];
}

/** Runs are matched as one, or a text full of spaces or backslashes would take for ever to rule out. */
function textPattern(text: string): string {
  const parts = text.match(/\s+|\\+|./gsu) ?? [];
  const patternOf = (part: string): string => {
    if (part.startsWith('\\')) {
      const backslash = anyOf([String.raw`\\(?:u005[Cc]|x5[Cc])?`, '%(?:25){0,3}5[Cc]', '&#(?:92|[xX]5[Cc]);']);
      return `${backslash}{${part.length},${part.length * MAX_BACKSLASHES}}`;
    }
    if (/\S/.test(part)) return anyOf(formsOf(part));
    const spaces = [...new Set(part)].flatMap((space) => formsOf(space).slice(0, 3));
    return `${anyOf([String.raw`[\s+]`, '%2[Bb]', '&nbsp;', String.raw`\\{1,4}t`, ...spaces])}{1,${part.length}}`;
  };
  return parts.map(patternOf).join('');
}

/** The value may start at any byte of a group of three, as it does after `user:` in a Basic header. */
function base64Patterns(bytes: number[]): string[] {
  const cores = [0, 1, 2].map((offset) => {
    const encoded = btoa(String.fromCharCode(...new Array(offset).fill(0), ...bytes));
    // The characters at either end also hold bits of what stands beside the value.
    return encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
  });
  const patternOf = (core: string): string =>
    core.replace(/[+/]/g, (sign) => (sign === '+' ? '(?:[-+ ]|%2[Bb])' : String.raw`(?:_|\\{0,4}/|%2[Ff])`));
  return cores.filter(({ length }) => length >= MIN_BASE64).map((core) => `${patternOf(core)}[\\w+/-]?={0,2}`);
}

export function patternFor({ value, isCode }: { value: string; isCode: boolean }): RegExp {
  const text = value.trim();
  if (isCode) return new RegExp(`(?<=^|\\D|%[\\dA-Fa-f]{2})${[...text].join('[ \u00a0-]?')}(?!\\d)`, 'g');
  const spellings = [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])].map(textPattern);
  const written = SHORT_AND_PLAIN.test(text) ? [`${WORD_START}${anyOf(spellings)}(?![A-Za-z\\d])`] : spellings;
  const bytes = bytesOf(value);
  const inLatin1 = /[\u0080-\u00ff]/.test(value) && !/[\u0100-\uffff]/.test(value) ? [unitsOf(value)] : [];
  const encoded = [...[bytes, ...inLatin1].flatMap(base64Patterns), bytes.map((byte) => hex(byte, 2)).join('')];
  // A page's style may change the capitals. A plain word keeps them, or "password" would mask every "Password".
  return new RegExp(anyOf([...written, ...encoded]), /^\p{L}+$/u.test(text) ? 'g' : 'gi');
}
