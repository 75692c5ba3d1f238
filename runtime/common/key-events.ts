// The DevTools events that press a chord, on a Mac and elsewhere.
import type { Protocol } from 'devtools-protocol';
import { type Chord, type Key, keyFor, MODIFIER_BITS, type Modifier } from './keys.ts';

type KeyEvent = Protocol.Input.DispatchKeyEventRequest;

/** With Shift, each of these selects what it moves over. */
const MAC_MOVES = {
  'Meta+ArrowLeft': 'moveToBeginningOfLine',
  'Meta+ArrowRight': 'moveToEndOfLine',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
  'Alt+ArrowUp': 'moveToBeginningOfParagraph',
  'Alt+ArrowDown': 'moveToEndOfParagraph',
};

/** Cut, copy and paste are left out, because they would use the person's clipboard. */
const MAC_COMMANDS = new Map<string, string>([
  ['Meta+KeyA', 'selectAll'],
  ['Meta+KeyZ', 'undo'],
  ['Meta+Shift+KeyZ', 'redo'],
  ['Meta+Backspace', 'deleteToBeginningOfLine'],
  ['Alt+Backspace', 'deleteWordBackward'],
  ['Alt+Delete', 'deleteWordForward'],
  ...Object.entries(MAC_MOVES),
  ...Object.entries(MAC_MOVES).map(
    ([chord, command]) => [chord.replace('+', '+Shift+'), `${command}AndModifySelection`] as const,
  ),
]);

/** On a Mac the system turns editing chords into commands. It never sees our events, so they must name the command. */
export function macCommands(modifierBits: number, code: string): string[] {
  const held = Object.entries(MODIFIER_BITS).flatMap(([name, bit]) => (modifierBits & bit ? name : []));
  const command = MAC_COMMANDS.get([...held, code].join('+'));
  return command ? [command] : [];
}

const bitsOf = (held: Modifier[]): number => held.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

/** The modifiers go down first and come up last. */
export function chordEvents({ modifiers, key }: Chord, mac: boolean): { downs: KeyEvent[]; ups: KeyEvent[] } {
  const types = modifiers.every((name) => name === 'Shift');
  const keys = [...modifiers.map((name) => keyFor(name) as Key), types ? key : { ...key, text: undefined }];
  const bitsOfFirst = (count: number): number =>
    bitsOf(modifiers.slice(0, count)) | (key.shifted ? MODIFIER_BITS.Shift : 0);
  const identity = ({ key: name, code, keyCode }: Key) => ({ key: name, code, windowsVirtualKeyCode: keyCode });
  const downs = keys.map(
    (each, index): KeyEvent => ({
      ...identity(each),
      type: each.text ? 'keyDown' : 'rawKeyDown',
      text: each.text,
      modifiers: bitsOfFirst(index + 1),
      commands: mac ? macCommands(bitsOfFirst(index + 1), each.code) : [],
    }),
  );
  const ups = keys.map(
    (each, index): KeyEvent => ({ ...identity(each), type: 'keyUp', modifiers: bitsOfFirst(index) }),
  );
  return { downs, ups: ups.reverse() };
}

/**
 * A key that makes a closed native list choose one of these labels, or none. On a Mac the arrows open its popup, so a
 * label's first letter is typed there. Chrome skips leading spaces, and no key types an emoji.
 */
export function keysForClosedList(labels: string[], mac: boolean): string[] {
  if (!mac) return ['ArrowDown'];
  const letters = labels.map((label) => label.replace(/^[ \u00a0]+/, '').charAt(0));
  return letters.filter((letter) => /[\p{L}\p{N}]/u.test(letter)).slice(0, 1);
}
