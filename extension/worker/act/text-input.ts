// Sending text to the focus: key by key, whole, or as a paste.
import { type Key, keyFor, parseChord } from '../../../runtime/common/keys.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Clip } from '../../page/act/clipboard.ts';
import type { Frame } from '../frame.ts';
import { isMac } from '../input.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { sendAndJudge } from './follow-up.ts';
import type { Plan } from './plan.ts';
import { reach } from './pointing.ts';

export const FIELD_CHECKS = ['meaning', 'visible', 'enabled', 'editable', 'hit test', 'focus'];
/** From here on, Chrome takes noticeably long to insert the lines one by one. */
const MANY_LINES = 50;
export const END_OF_TEXT = isMac ? 'Meta+ArrowDown' : 'Control+End';

/** A part of a step's input. The focus is checked between any two. */
export type Piece = () => Promise<void>;

export const pressKey = (tab: LeasedTab, chord: string): Promise<void> => tab.input.press(parseChord(chord, isMac));

/** What a phone's keyboard sends beside its text. It types nothing, and wakes a page that reads its field on a key. */
const UNIDENTIFIED: Key = { key: 'Unidentified', code: '', keyCode: 0 };

export const wakeField = (tab: LeasedTab): Promise<void> => tab.input.press({ modifiers: [], key: UNIDENTIFIED });

export const hasManyLines = (text: string): boolean => text.split('\n', MANY_LINES).length === MANY_LINES;

/** One character as its key, or as an input method would give it. A tab key would leave the field. */
function typeOne(tab: LeasedTab, character: string): Promise<void> {
  const key = character.length === 1 && character !== '\t' ? keyFor(character) : undefined;
  return key ? tab.input.press({ modifiers: [], key }) : tab.input.insert(character);
}

export function keysFor(tab: LeasedTab, text: string): Piece[] {
  const graphemes = new Intl.Segmenter().segment(text.replace(/\r\n?/g, '\n'));
  return [...graphemes].map(
    ({ segment }) =>
      () =>
        typeOne(tab, segment),
  );
}

export async function insertText(tab: LeasedTab, frame: Frame, text: string): Promise<void> {
  if (!hasManyLines(text)) return tab.input.insert(text);
  tab.input.count();
  const rest = await frame.call('insertLines', text.replace(/\r\n?/g, '\n'));
  if (rest) await tab.input.insert(rest);
}

/** Offers the page a paste, and inserts the text if the page does not take it. */
export async function pasteText(tab: LeasedTab, frame: Frame, clip: Clip): Promise<void> {
  tab.input.count();
  if (await frame.call('paste', clip)) await insertText(tab, frame, clip['text/plain'] ?? '');
}

/** Where a code editor does not show all of its text, selects it to read it, and leaves the caret at the end. */
export async function readCodeEditor(tab: LeasedTab, frame: Frame): Promise<void> {
  if (await frame.call('isEditorConfirmed')) return;
  await pressKey(tab, 'Mod+A');
  await frame.call('noteEditorText');
  await pressKey(tab, END_OF_TEXT);
}

/** Stops as soon as the focus has gone elsewhere. */
export async function sendPieces(frame: Frame, pieces: Piece[]): Promise<void> {
  for (const [index, send] of pieces.entries()) {
    if (index > 0 && !(await frame.call('keepsFocus'))) return;
    await send();
  }
}

export function textPlan(
  tab: LeasedTab,
  frame: Frame,
  target: Named | null,
  send: () => Promise<void>,
  readsBack: boolean,
): Plan {
  const conclude = (mayLeave: boolean) => frame.call('concludeText', mayLeave);
  return {
    frame,
    target,
    checks: FIELD_CHECKS,
    perform: () => sendAndJudge(tab, { frame, send, conclude, readsBack }),
  };
}

/** Checks that a person could get at the element that is to take keys, and scrolls to it. */
export async function reachField(frame: Frame, id: number): Promise<void> {
  await reach({ frame, id: await frame.call('surfaceFor', id) });
}
