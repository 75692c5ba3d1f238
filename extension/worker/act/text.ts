// The steps that work with a field's text: `fill`, `type`, `paste` and `select_text`.

import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Named, Target } from '../../../runtime/protocol/target.ts';
import { mayBeDateOrTime } from '../../page/act/formatting.ts';
import type { KeyStepping } from '../../page/act/key-step.ts';
import type { ArmedText } from '../../page/act/typing.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate, locateFocus } from '../locate.ts';
import { clipboardOf } from './clipboard.ts';
import { sendAndJudge } from './follow-up.ts';
import { hearingOfField } from './key-listeners.ts';
import { confirmAndClosePicker, editCell, type FillPart, inParts, pickDay, type SelectPart } from './opening-fields.ts';
import { effect, type Plan } from './plan.ts';
import { pointAt, reach } from './pointing.ts';
import { moveThumbs } from './slider.ts';
import {
  END_OF_TEXT,
  FIELD_CHECKS,
  hasManyLines,
  insertText,
  keysFor,
  type Piece,
  pasteText,
  pressKey,
  reachField,
  readCodeEditor,
  sendPieces,
  textPlan,
  wakeField,
} from './text-input.ts';

/** Longer text goes in whole, whatever the field. */
const MAX_KEYED = 100;

async function piecesFor(tab: LeasedTab, frame: Frame, armed: ArmedText, text: string): Promise<Piece[]> {
  const { kind, wasEmpty } = armed;
  // An editor keeps a selection of its own, and may show only part of its text.
  const selectAll = () => pressKey(tab, 'Mod+A');
  const erase = () => pressKey(tab, 'Backspace');
  const paste = () => pasteText(tab, frame, { 'text/plain': text });
  const insert = () => insertText(tab, frame, text);
  const wake = () => wakeField(tab);
  // That key harms nothing wherever it lands, so the focus is not checked before it.
  const insertAndWake = () => insert().then(wake);

  if (kind === 'terminal') return keysFor(tab, text);
  // A code editor takes a paste as it is, where it would indent typed lines and close their brackets.
  if (kind === 'code editor') return [selectAll, text ? paste : erase, () => readCodeEditor(tab, frame)];
  if (kind === 'rich editor') {
    const put = hasManyLines(text) ? paste : insert;
    return [...(wasEmpty ? [] : [selectAll]), ...(text ? [put, wake] : [erase])];
  }
  if (!text) return [erase];
  const canBeKeyed = text.length <= MAX_KEYED && !/[\r\n]/.test(text);
  if (!canBeKeyed) return [insertAndWake];
  const hearing =
    kind === 'plain' ? await tab.foreignFrames.repeating(() => hearingOfField(tab, frame, armed)) : 'only keys';
  if (hearing !== 'only keys') return [hearing === 'no keys' ? insert : insertAndWake];
  // In a row of boxes, Backspace moves to the box before.
  return [...(wasEmpty || kind === 'code boxes' ? [] : [erase]), ...keysFor(tab, text)];
}

export function keyStepPlan(tab: LeasedTab, frame: Frame, target: Named, stepping: KeyStepping): Plan {
  const plan = { frame, target, checks: FIELD_CHECKS };
  if ('already' in stepping) return { ...plan, perform: async () => effect('value', ...stepping.already, ' already') };
  const send = async (): Promise<void> => {
    if (stepping.keys.length === 0) await frame.call('announceWithoutKey');
    for (const name of stepping.keys) await pressKey(tab, name);
  };
  return {
    ...plan,
    perform: () => sendAndJudge(tab, { frame, send, conclude: () => frame.call('concludeKeyStep'), readsBack: true }),
  };
}

/** A date or time that is typed leaves its picker open over the page, and often counts only once that has closed. */
function withPickerClosed(tab: LeasedTab, frame: Frame, plan: Plan): Plan {
  const perform = async (): Promise<Finding | Withheld> => {
    const typed = await plan.perform();
    const holds = 'finding' in typed && typed.finding === 'effect';
    if (!holds || frame.gone || tab.control.dialog || !(await frame.call('isPickerOpen'))) return typed;
    return { ...(await confirmAndClosePicker(tab, frame)), undid: typed.undid };
  };
  return { ...plan, perform: () => inParts(tab, perform) };
}

/** Plans to fill a field. Without `selectPart`, a grid's cell that opens a list is typed into. */
export async function prepareFill(
  tab: LeasedTab,
  { target, values: [text = ''], next }: Pick<Step, 'target' | 'values' | 'next'>,
  selectPart?: SelectPart,
): Promise<Plan> {
  const { frame, id } = await locate(tab, target as Target);
  const armed = await frame.call('armFill', id, text, next);
  const { field } = armed;
  const surface = { frame, id: armed.surface };
  if (frame.parent) await reach(surface);
  const planOf = (perform: Plan['perform']): Plan => ({ frame, target: field, checks: FIELD_CHECKS, perform });
  const fillPart: FillPart = async (part, value) => {
    const handle = { document: field.handle.document, id: part };
    return (await prepareFill(tab, { target: { by: 'ref', handle }, values: [value] }, selectPart)).perform();
  };

  switch (armed.way) {
    case 'already':
      return planOf(async () => effect('value', ...armed.detail, ' already'));
    case 'keyStep':
      return keyStepPlan(tab, frame, field, armed.stepping);
    case 'thumbs':
      return planOf(() => inParts(tab, () => moveThumbs(tab, frame, armed.order)));
    case 'cell':
      await pointAt(tab, surface, 'part');
      return planOf(() => inParts(tab, () => editCell(tab, frame, text, fillPart, selectPart)));
    case 'calendar': {
      if (!armed.open) await pointAt(tab, surface, 'part');
      const openAndPick = async (): Promise<Finding> => {
        if (!armed.open) await tab.input.click('left', 1);
        return pickDay(tab, frame, armed.year, fillPart);
      };
      return planOf(() => inParts(tab, openAndPick));
    }
    case 'text': {
      if (armed.typing.wasEmpty && !text) return planOf(async () => effect('value', 'it was already empty'));
      // These are worked out while the broker syncs its journal.
      const pieces = piecesFor(tab, frame, armed.typing, text);
      const send = async (): Promise<void> => sendPieces(frame, await pieces);
      const plan = { ...textPlan(tab, frame, field, send, true), arrival: pieces };
      return mayBeDateOrTime(text) ? withPickerClosed(tab, frame, plan) : plan;
    }
  }
}

/** type and paste add to what is there. With no target they go to the focus, at its caret. */
async function planAddition(tab: LeasedTab, { action, target, values: [given] }: Step): Promise<Plan> {
  const clip = given === undefined ? clipboardOf(tab) : { 'text/plain': given };
  const text = clip['text/plain'] ?? '';
  if (!text)
    throw new Refusal('INVALID_ARGUMENT', "This conversation's clipboard is empty. Give paste a value, or copy first.");
  const { frame, id: aimed } = target ? await locate(tab, target) : await locateFocus(tab);
  const found = aimed === undefined ? undefined : await frame.call('findField', aimed, false);
  const id = found?.field.handle.id;
  if (id !== undefined && (target || found?.kind === 'stepped')) await reachField(frame, id);
  if (found?.kind === 'stepped') {
    return keyStepPlan(tab, frame, found.field, await frame.call('armStepped', found.field.handle.id, text));
  }
  const request = { action: action === 'type' ? 'type' : 'paste', text, atCaret: !target } as const;
  const { kind, readsBack, atEnd } = await frame.call('armText', id, request);
  const pieces = action === 'type' ? keysFor(tab, text) : [() => pasteText(tab, frame, clip)];
  const goToEnd = async (): Promise<void> => {
    await pressKey(tab, END_OF_TEXT);
    await frame.call('noteEditorStart');
  };
  if (kind === 'code editor' && atEnd) pieces.unshift(goToEnd);
  if (kind === 'code editor') pieces.push(() => readCodeEditor(tab, frame));
  return textPlan(tab, frame, found?.field ?? null, () => sendPieces(frame, pieces), readsBack);
}

export async function planSelectText(tab: LeasedTab, { target, values: [words] }: Step): Promise<Plan> {
  const { frame, id } = await locate(tab, target as Target);
  await reachField(frame, id);
  await frame.call('selectText', id, words, true);
  const perform = async () =>
    (await frame.call('selectText', id, words, false)) as NonNullable<Awaited<ReturnType<Plan['perform']>>>;
  return { frame, target: await frame.call('describe', id), checks: ['meaning', 'visible', 'hit test'], perform };
}

export const planType = planAddition;
export const planPaste = planAddition;
