// The looks that other tools add to their answers.
import { Refusal } from '../../common/refusal.ts';
import type { Call } from '../shared/call.ts';
import { type LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import { headerOf } from './lines.ts';
import { changesIn, firstWindow, type Told } from './windows.ts';

/** A tab that may be read now: held, and on an origin that the person allows. */
export async function readableTab(call: Call, named: string | undefined): Promise<LeasedTab> {
  const tab = await leasedTab(call, named);
  tab.lease.requireHeld();
  await tab.requireOrigin();
  await noteReturn(tab);
  return tab;
}

/** After the person has had the tab, notes what they changed. */
export async function noteReturn(tab: LeasedTab): Promise<void> {
  if (!tab.lease.resumed) return;
  tab.lease.resumed = false;
  const back = `note: the person gave ${tab.id} back.`;
  const notes = await changesIn(tab, 'after an action').then(
    (changes) =>
      changes.length > 0 ? [`${back} Changed meanwhile:`, ...changes] : [`${back} Nothing in view changed meanwhile.`],
    () => [`${back} Observe it again.`],
  );
  tab.call.notes.push(...notes);
}

/** The tab's line and its first window, for a page that the conversation has just come to. */
export async function firstLook(tab: LeasedTab): Promise<string[]> {
  const lines = await firstWindow(tab, { byHabit: true });
  return [headerOf(tab), ...lines];
}

/** What a look shows, or why it shows nothing. The outcome of the step before it stands either way. */
async function tryToLook(tab: LeasedTab, look: () => Promise<string[]>): Promise<{ seen: boolean; lines: string[] }> {
  if (!tab.isHeld || tab.call.signal.aborted) return { seen: false, lines: [] };
  try {
    return { seen: true, lines: await look() };
  } catch (error) {
    const { code, message } = Refusal.from(error);
    const toldAlready = code === 'DIALOG_OPEN' || !tab.isHeld;
    return { seen: false, lines: toldAlready ? [] : [`note: the page cannot be seen now (${code}). ${message}`] };
  }
}

export async function changesAfter(tab: LeasedTab, told?: Told): Promise<string[]> {
  return (await tryToLook(tab, () => changesIn(tab, 'after an action', told))).lines;
}

/** The page that a navigation ended on. A redirect may have led to a site that the person must allow first. */
export function lookAfterArrival(tab: LeasedTab): Promise<{ seen: boolean; lines: string[] }> {
  return tryToLook(tab, async () => {
    await tab.requireOrigin();
    return firstLook(tab);
  });
}
