import { originOf } from '../common/addresses.ts';
import type { Wording } from '../common/languages.ts';
import { maskUrl } from '../common/mask.ts';
import { parseDestination, parseMove } from '../common/origin.ts';
import type { ArgumentsOf } from '../protocol/tools/tools.ts';
import { lookAfterArrival } from './observe/look.ts';
import { approveOrdinary } from './shared/approval.ts';
import type { Call } from './shared/call.ts';
import { announceAddress, approveCrossing } from './shared/crossing.ts';
import { noteDone } from './shared/job.ts';
import { leasedTab } from './shared/leased-tab.ts';
import type { Reply } from './shared/reply.ts';
import { goTo } from './shared/task.ts';

const MOVES: Record<string, Wording> = {
  back: { en: 'go back', zh: '后退' },
  forward: { en: 'go forward', zh: '前进' },
  reload: { en: 'reload the page', zh: '刷新页面' },
};

export async function run(call: Call, args: ArgumentsOf<'browser_navigate'>): Promise<Reply> {
  const move = parseMove(args.to);
  const destination = move ?? parseDestination(args.to).href;
  const address = maskUrl(destination).slice(0, 300);
  const doing = MOVES[destination] ?? { en: `go to ${address}`, zh: `前往 ${address} ` };
  const tab = await leasedTab(call, args.tab);
  return tab.lease.enqueue(async () => {
    const { url } = tab;
    const report = await goTo(tab, destination, async (signal) => {
      const crossing = announceAddress(call, destination);
      const asked = move ? undefined : await call.access.requireOrigin(destination, doing, tab.place);
      const approval = asked ?? (await approveOrdinary(tab, originOf(move ? tab.url : destination), [doing], signal));
      await approveCrossing(tab, crossing, signal);
      return approval;
    });
    if (report.outcome === 'verified') noteDone(tab, { action: 'navigate', url: destination }, { url });
    const arrived = report.outcome === 'refused' ? [] : (await lookAfterArrival(tab)).lines;
    return { lines: [{ ...report, step: move ? `navigate ${move}` : 'navigate' }, ...arrived] };
  });
}
