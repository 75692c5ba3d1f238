import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step } from '../../../runtime/protocol/acting-link.ts';
import { dialogInWords } from '../happenings.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { Blockers } from './blockers.ts';
import { askIfReadable, FollowUp, joined, lastFrames } from './follow-up.ts';
import { effect, type Plan } from './plan.ts';

const OPENING_MS = 300;
const START_MS = 1000;
const LEAVING_MS = 5000;

export async function planDialog(tab: LeasedTab, { values: [answer], text }: Step): Promise<Plan> {
  using opening = new FollowUp(tab);
  const dialog = await opening.until(() => tab.control.dialog, OPENING_MS);
  if (!dialog) {
    const why = tab.control.stuck
      ? 'A dialog from before the claim is one that only the person can close.'
      : "No JavaScript dialog is open. For one of the page's own, click its button.";
    throw new Refusal('NOT_FOUND', why);
  }
  if (dialog.type === 'print') throw new Refusal('DIALOG_OPEN', `${dialogInWords(dialog)}.`);
  const accept = answer === 'accept';
  const perform = async (): Promise<Finding> => {
    if (tab.control.dialog !== dialog) throw new Refusal('STALE_REF', 'That dialog has closed. Observe again.');
    using followUp = new FollowUp(tab);
    using blockers = new Blockers(tab);
    await tab.input.answerDialog(accept, text);
    if (tab.control.dialog === dialog) tab.control.dialog = undefined;
    const leaves = accept && dialog.type === 'beforeunload';
    // The page goes on from where the dialog stopped it. After a yes, that is often where it sends its write.
    const commits = accept && (dialog.type === 'confirm' || dialog.type === 'prompt');
    const stopped = commits ? lastFrames.get(tab) : undefined;
    const resumed = await askIfReadable(stopped, (frame) => frame.call('concludeResumed'));
    if (!leaves && !stopped) await askIfReadable(await tab.frames.top(), (frame) => frame.call('isLoaded'));

    const failure = typeof resumed === 'object' && resumed && (await blockers.resolve(resumed));
    const startMs = leaves ? LEAVING_MS : resumed === 'leaving' ? START_MS : 0;
    const findings = [
      effect('dialog', `the ${dialog.type} dialog was ${accept ? 'accepted' : 'dismissed'}`),
      failure && failure.finding !== 'nothing' ? failure : undefined,
      await followUp.navigation(resumed === 'leaving' ? undefined : [0], startMs),
      followUp.sideEffects(),
    ].filter((each) => each !== undefined);
    const decisive = findings.find(({ finding }) => finding !== 'effect');
    const all = findings.reduce((first, second) => joined(first, second) as Finding);
    return decisive ? { ...decisive, detail: all.detail } : all;
  };
  return { frame: undefined, target: null, checks: ['dialog open'], perform };
}
