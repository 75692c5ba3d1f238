import { logUnless } from '../../../runtime/common/log.ts';
import { maskText } from '../../../runtime/common/mask.ts';
import type { Ready, Step } from '../../../runtime/protocol/acting-link.ts';
import type { Description } from '../../../runtime/protocol/meaning.ts';
import type { Handle, Target } from '../../../runtime/protocol/target.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';

async function describe(tab: LeasedTab, target: Target): Promise<Description> {
  const { frame, id } = await locate(tab, target);
  return frame.call('describeMeaning', id);
}

/** What a step's targets mean, in case it is saved in a routine. The step goes ahead without. */
export async function meaningsOf(tab: LeasedTab, step: Step, handle: Handle | undefined): Promise<Ready['meanings']> {
  const { dialog } = tab.control;
  if (step.action === 'dialog' && dialog)
    return { dialog: maskText(dialog.message).replace(/\s+/g, ' ').slice(0, 300).toWellFormed() };
  if (!handle || step.target?.by === 'meaning') return undefined;
  const unknown = logUnless(['pageGone', 'refused'], 'say what a target means');
  const [target, to] = await Promise.all([
    describe(tab, { by: 'ref', handle }).catch(unknown),
    step.to && describe(tab, step.to).catch(unknown),
  ]);
  return { target, to };
}
