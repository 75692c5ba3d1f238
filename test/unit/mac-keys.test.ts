import { expect, test } from 'vitest';
import { chordEvents, keysForClosedList } from '../../runtime/common/key-events.ts';
import { parseChord } from '../../runtime/common/keys.ts';

const eventsOf = (written, mac) => chordEvents(parseChord(written, mac), mac);
const commandsOf = (written, mac) => eventsOf(written, mac).downs.flatMap(({ commands }) => commands);

test('on a Mac, Mod+A holds Command around an A that types nothing and names its command', () => {
  const meta = { key: 'Meta', code: 'MetaLeft', windowsVirtualKeyCode: 91 };
  const letter = { key: 'a', code: 'KeyA', windowsVirtualKeyCode: 65 };

  expect(eventsOf('Mod+A', true)).toEqual({
    downs: [
      { ...meta, type: 'rawKeyDown', modifiers: 4, commands: [] },
      { ...letter, type: 'rawKeyDown', modifiers: 4, commands: ['selectAll'] },
    ],
    ups: [
      { ...letter, type: 'keyUp', modifiers: 4 },
      { ...meta, type: 'keyUp', modifiers: 0 },
    ],
  });
});

test.each([
  ['Cmd+Z', 'undo'],
  ['Shift+Mod+Z', 'redo'],
  ['Mod+Down', 'moveToEndOfDocument'],
  ['Mod+Shift+Left', 'moveToBeginningOfLineAndModifySelection'],
  ['Shift+Option+Right', 'moveWordRightAndModifySelection'],
  ['Option+Backspace', 'deleteWordBackward'],
  ['Mod+Backspace', 'deleteToBeginningOfLine'],
])('%s names %s on a Mac, and no command elsewhere', (chord, command) => {
  expect(commandsOf(chord, true)).toEqual([command]);
  expect(commandsOf(chord, false)).toEqual([]);
});

test.each(['Mod+C', 'Mod+X', 'Mod+V', 'Mod+Option+A', 'A', 'Left'])('%s names no command on a Mac', (chord) => {
  expect(commandsOf(chord, true)).toEqual([]);
});

test.each([
  [['France', 'Spain'], ['F']],
  [['\u00a0\u00a0Paris'], ['P']],
  [['中国'], ['中']],
  [['🇫🇷 France', '', 'Other'], ['O']],
  [['🇫🇷 France', '🇪🇸 Spain'], []],
])('a closed list of %j takes the keys %j on a Mac, where an arrow would open it', (labels, keys) => {
  expect(keysForClosedList(labels, true)).toEqual(keys);
  expect(keysForClosedList(labels, false)).toEqual(['ArrowDown']);
});
