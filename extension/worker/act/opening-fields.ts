// Works a date picker and a grid's cell, whose value goes in through parts that open on the way.
import type { Finding, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Handle } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { withheldBy } from '../withholding.ts';
import { sendAndJudge } from './follow-up.ts';
import { mismatch } from './plan.ts';
import { pointAt } from './pointing.ts';
import { pressKey } from './text-input.ts';

/** Twenty years, in a calendar that turns only by the month. */
const MOST_TURNS = 240;

/** Fills a field that has opened on the way. */
export type FillPart = (id: number, text: string) => Promise<Finding | Withheld>;

/** Chooses in a list that has opened on the way. */
export type SelectPart = (list: Handle, label: string) => Promise<Finding | Withheld>;

async function press(tab: LeasedTab, frame: Frame, id: number): Promise<void> {
  await pointAt(tab, { frame, id }, 'part');
  await tab.input.click('left', 1);
}

/** Once some of a step's input has gone out, a part that is refused makes the step a failure and not a refusal. */
export async function inParts(tab: LeasedTab, work: () => Promise<Finding | Withheld>): Promise<Finding | Withheld> {
  const sentBefore = tab.input.sent;
  const result = await work().catch((error) => {
    tab.requireHeld();
    tab.input.signal?.throwIfAborted();
    return withheldBy(error);
  });
  return 'code' in result && tab.input.sent > sentBefore
    ? mismatch('value', 'it stopped part way. ', ...result.why)
    : result;
}

export async function confirmAndClosePicker(tab: LeasedTab, frame: Frame): Promise<Finding> {
  const confirm = await frame.call('findConfirmButton');
  if (confirm !== null) await press(tab, frame, confirm);
  return frame.call('closePicker');
}

/** Turns the open calendar to the day's month and presses the day. */
export async function pickDay(tab: LeasedTab, frame: Frame, year: number, fillPart: FillPart): Promise<Finding> {
  let shown: number | undefined;
  let mayFillYear = true;
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    const move = await frame.call('nextCalendarMove', shown, mayFillYear);
    if ('stuck' in move) {
      await frame.call('closePicker');
      return mismatch('value', move.stuck);
    }
    if ('pressDay' in move) {
      await press(tab, frame, move.pressDay);
      return confirmAndClosePicker(tab, frame);
    }
    if ('pressArrow' in move) {
      await press(tab, frame, move.pressArrow);
      shown = move.shown;
    } else {
      // If the year is not taken, the arrows are still there.
      await fillPart(move.fillYear, String(year));
      mayFillYear = false;
      shown = undefined;
    }
  }
  return mismatch('value', `its calendar was turned ${MOST_TURNS} times and is not there yet. Fill it again to go on`);
}

/** Opens the cell under the pointer with a click, a double click or F2, fills its editor, and ends the edit. */
export async function editCell(
  tab: LeasedTab,
  frame: Frame,
  text: string,
  fillPart: FillPart,
  selectPart: SelectPart | undefined,
): Promise<Finding | Withheld> {
  await tab.input.click('left', 1);
  let opened = await frame.call('findCellEditor');
  if (!opened) {
    await tab.input.click('left', 2);
    opened = await frame.call('findCellEditor');
  }
  if (!opened && (await frame.call('armCellKey'))) {
    await pressKey(tab, 'F2');
    opened = await frame.call('findCellEditor');
  }
  if (!opened) return mismatch('value', 'a double click on the cell opened no editor');

  const { editor, isList } = opened;
  const filled = await (isList && selectPart ? selectPart(editor.handle, text) : fillPart(editor.handle.id, text));
  if ('code' in filled || filled.finding !== 'effect') {
    // The grid would store the wrong text when the focus moves on.
    if (await frame.call('armCellKey')) await pressKey(tab, 'Escape');
    return filled;
  }
  const send = async (): Promise<void> => {
    if (await frame.call('armCellCommit')) await pressKey(tab, 'Enter');
  };
  return sendAndJudge(tab, { frame, send, conclude: () => frame.call('concludeCell', text), readsBack: true });
}
