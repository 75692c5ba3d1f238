import { isAllowed } from '../../../runtime/common/origin.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step } from '../../../runtime/protocol/acting-link.ts';
import { dialogInWords } from '../happenings.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { FollowUp, joined, NO_ANSWER } from './follow-up.ts';
import { effect, type Plan } from './plan.ts';

const START_MS = 3000;

/** These need no answer from the page, so they also get a tab out of a page that hangs. */
async function commandFor(tab: LeasedTab, to: string): Promise<() => Promise<unknown>> {
  const { cdp } = tab.foreignFrames;
  const requireAllowed = (url: string): void => {
    if (!isAllowed(url, tab.permit))
      throw new Refusal('ORIGIN_DENIED', 'That page is not on an allowed site. Navigate to an address instead.');
  };
  if (to === 'reload') return () => cdp('Page.reload', {});
  if (to !== 'back' && to !== 'forward') {
    requireAllowed(to);
    return () => cdp('Page.navigate', { url: to });
  }
  const { entries, currentIndex } = await cdp('Page.getNavigationHistory');
  const entry = entries[currentIndex + (to === 'back' ? -1 : 1)];
  if (!entry || entry.url === 'about:blank') throw new Refusal('NOT_FOUND', `There is no page to go ${to} to.`);
  requireAllowed(entry.url);
  return () => cdp('Page.navigateToHistoryEntry', { entryId: entry.id });
}

export async function planNavigate(tab: LeasedTab, { values: [to = ''] }: Step): Promise<Plan> {
  const { dialog } = tab.control;
  if (dialog) throw new Refusal('DIALOG_OPEN', `On the page, ${dialogInWords(dialog)}.`);
  const command = await commandFor(tab, to);
  const perform = async (): Promise<Finding> => {
    using followUp = new FollowUp(tab);
    tab.input.count();
    // The reply comes when this navigation ends, so a redirect that was under way is not taken for it.
    // If it is an error, the tab's happenings tell more.
    const replied = Promise.allSettled([command()]);
    const ended = await followUp.untilSettled(replied);
    if (!ended && !tab.control.dialog) return NO_ANSWER;
    const arrival = await followUp.navigation([0], START_MS);
    const beside = followUp.sideEffects();
    if (!arrival && tab.control.dialog && beside) return { ...beside, finding: 'mismatch' };
    if (arrival || beside) return joined(arrival, beside) as Finding;
    if (!followUp.seen.some(({ kind }) => kind === 'moved')) {
      const detail = followUp.noContent()?.detail ?? ['the tab stayed on its page'];
      return { finding: 'nothing', evidence: 'navigation', detail };
    }
    await tab.announce();
    return effect('navigation', 'arrived at ', { address: (await tab.frames.top()).url });
  };
  return { frame: undefined, target: null, checks: ['origin'], perform };
}
