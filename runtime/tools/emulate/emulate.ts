import { refuseIf } from '../../common/refusal.ts';
import type { Finding } from '../../protocol/acting-link.ts';
import type { Emulated } from '../../protocol/emulation-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { changesAfter } from '../observe/look.ts';
import type { Call } from '../shared/call.ts';
import { type LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { done, runTask } from '../shared/task.ts';

function inWords({ device, viewport, colorScheme, locale }: Emulated): string {
  const size = viewport && `${viewport.width}x${viewport.height}`;
  return [device?.name, size, device?.touch && 'touch', colorScheme, locale].filter(Boolean).join(', ');
}

async function emulate(tab: LeasedTab, change: Emulated, reset: boolean, signal: AbortSignal): Promise<Finding> {
  const { emulated, seen, unmet } = await tab.send('emulate', { change, reset }, signal);
  if (unmet.length > 0)
    return { finding: 'mismatch', evidence: 'state', detail: [`the page does not show the ${unmet.join(' or ')}`] };
  const remarks = [
    inWords(emulated) || 'nothing is emulated',
    emulated.device && seen.layoutWidth > seen.screen.width && `the page is ${seen.layoutWidth} wide, so it is shrunk`,
    (change.device || change.locale) && 'reload for what the site decides as it loads',
  ];
  return done('state', remarks.filter(Boolean).join('; '));
}

export async function run(call: Call, args: ArgumentsOf<'browser_emulate'>): Promise<Reply> {
  const { reset = false } = args;
  const change = (await import('./settings.ts')).changeFor(args);
  const asked = inWords(change);
  refuseIf(!asked && !reset, 'Say what to emulate: device, viewport, colorScheme or locale. Or pass reset.');
  const tab = await leasedTab(call, args.tab);
  const report = await runTask(tab, {
    kind: 'emulate',
    request: asked ? { en: `show the page as: ${asked}`, zh: `按以下设置显示页面：${asked}` } : undefined,
    perform: (_, signal) => emulate(tab, change, reset, signal),
  });
  const changes = report.outcome === 'refused' ? [] : await changesAfter(tab);
  return { lines: [{ ...report, step: 'emulate' }, ...changes] };
}
