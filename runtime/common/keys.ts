import { quote } from './quote.ts';
import { Refusal } from './refusal.ts';

/** A key of a US keyboard, as Chrome's input events describe it. */
export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  /** Typed with Shift. */
  shifted?: boolean;
}

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  PrintScreen: 44,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  NumLock: 144,
  ScrollLock: 145,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

/** Each key's code, its key code, and what it types without and with Shift. */
const PRINTING: Array<[string, number, string]> = [
  ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter, index): [string, number, string] => [
    `Key${letter.toUpperCase()}`,
    65 + index,
    letter + letter.toUpperCase(),
  ]),
  ...[...')!@#$%^&*('].map((mark, digit): [string, number, string] => [`Digit${digit}`, 48 + digit, digit + mark]),
  ['Space', 32, '  '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, `'"`],
  ...Array.from({ length: 10 }, (_, digit): [string, number, string] => [
    `Numpad${digit}`,
    96 + digit,
    `${digit}${digit}`,
  ]),
  ['NumpadMultiply', 106, '**'],
  ['NumpadAdd', 107, '++'],
  ['NumpadSubtract', 109, '--'],
  ['NumpadDecimal', 110, '..'],
  ['NumpadDivide', 111, '//'],
];

const ALIASES = new Map(
  Object.entries({
    ctrl: 'control',
    cmd: 'meta',
    command: 'meta',
    win: 'meta',
    super: 'meta',
    option: 'alt',
    esc: 'escape',
    ...{
      return: 'enter',
      numpadenter: 'enter',
      '\n': 'enter',
      del: 'delete',
      ins: 'insert',
      plus: '+',
      spacebar: 'space',
    },
    up: 'arrowup',
    down: 'arrowdown',
    left: 'arrowleft',
    right: 'arrowright',
    pgup: 'pageup',
    pgdn: 'pagedown',
  }),
);

/** The key with this name or code, or the one that types this character. */
export function keyFor(name: string, shift = false): Key | undefined {
  const word = ALIASES.get(name.toLowerCase()) ?? name.toLowerCase();
  const named = Object.entries(NAMED).find(([key]) => key.toLowerCase() === word);
  if (named) {
    const [key, keyCode] = named;
    return { key, keyCode, code: key in MODIFIER_BITS ? `${key}Left` : key, ...(key === 'Enter' && { text: '\r' }) };
  }
  const character = name.length === 1 ? name : word;
  const printing = PRINTING.find(
    ([code, , pair]) => code.toLowerCase() === word || (character.length === 1 && pair.includes(character)),
  );
  if (!printing) return name.length === 1 && name > ' ' ? { key: name, code: '', keyCode: 0, text: name } : undefined;
  const [code, keyCode, pair] = printing;
  const shifted = shift || pair.indexOf(character) === 1;
  const text = pair.charAt(shifted ? 1 : 0);
  return { key: text, code, keyCode, text, shifted };
}

/** `Mod` is Command on a Mac and Control elsewhere. In `Mod+A` the capital is spelling, not Shift. */
export function parseChord(written: string, mac: boolean): Chord {
  const parts = written.length === 1 ? [written] : written.trim().split(/\s*\+\s*(?=.)/);
  const find = (name: string, shift = false): Key | undefined =>
    keyFor(/^(mod|controlormeta|cmdorctrl)$/i.test(name) ? (mac ? 'Meta' : 'Control') : name, shift);
  const last = parts.pop() ?? '';
  const modifiers = parts.map((name) => find(name)?.key ?? name);
  const key = find(modifiers.length > 0 ? last.toLowerCase() : last, modifiers.includes('Shift'));
  if (key && modifiers.every((name): name is Modifier => Object.hasOwn(MODIFIER_BITS, name))) return { modifiers, key };
  throw new Refusal(
    'INVALID_ARGUMENT',
    `${quote(written, 40)} is not a key or chord. Write it like Enter, ArrowDown, F2, Shift+Tab or Mod+A; use type for text.`,
  );
}
