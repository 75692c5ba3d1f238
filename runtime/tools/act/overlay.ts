import type { Approval } from '../../../machines/effects.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import type { ActionReport, LeasedTab } from '../shared/leased-tab.ts';

/** A step that is refused for a cookie banner, or for an overlay that it may dismiss, gets one more try. */
export async function pastOverlay(
  tab: LeasedTab,
  { dismiss }: { dismiss?: boolean },
  attempt: () => Promise<ActionReport>,
  approveClosing: (risky: Ready | undefined, signal: AbortSignal) => Promise<Approval>,
): Promise<ActionReport> {
  const report = await attempt();
  const { closer } = report;
  if (!closer || !(closer.consent || dismiss)) return report;
  const { outcome } = await tab.act({
    kind: 'click',
    sought: closer.control,
    step: () => ({ action: 'click', target: { by: 'ref', handle: closer.control.handle }, values: [] }),
    approve: approveClosing,
  });
  const what = `${closer.consent ? 'the cookie banner' : 'the overlay'} with ${tab.say([closer.control])}`;
  if (outcome !== 'verified') return { ...report, aside: ` (tried to close ${what}: ${outcome})` };
  return { ...(await attempt()), aside: ` (first closed ${what})` };
}
