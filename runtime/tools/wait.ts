import { refuseIf } from '../common/refusal.ts';
import type { ArgumentsOf } from '../protocol/tools/tools.ts';
import { changesAfter, readableTab } from './observe/look.ts';
import type { Call } from './shared/call.ts';
import { noteDone } from './shared/job.ts';
import type { Reply, StepReport } from './shared/reply.ts';
import { withTimeLimit } from './shared/time-limit.ts';

export const DEFAULT_WAIT_MS = 10_000;

export async function run(call: Call, args: ArgumentsOf<'browser_wait'>): Promise<Reply> {
  const { text, gone, url, target, load, timeoutMs = DEFAULT_WAIT_MS } = args;
  refuseIf(!(text || gone || url || target || load), 'Say what to wait for: text, gone, url, target or load.');
  const start = performance.now();
  const lease = await call.leaseOn(args.tab);
  await withTimeLimit(call.signal, timeoutMs, (signal) => lease.waitWhile(() => lease.is('blocked'), signal));
  const tab = await readableTab(call, args.tab);
  const condition = { text, gone, url, load: Boolean(load), target: target ? tab.target(target) : undefined };
  const left = Math.max(0, start + timeoutMs - performance.now());
  const { unmet, caveat } = await tab.send('wait', { condition, timeoutMs: left });
  if (!unmet && (text || gone || url)) noteDone(tab, { action: 'wait', text, gone, url, timeoutMs: args.timeoutMs });
  const took = `${Math.round(performance.now() - start)} ms`;
  const report: StepReport = unmet
    ? { outcome: 'failed', step: 'wait', detail: `after ${took}, ${tab.say(unmet)}` }
    : { outcome: 'verified', step: 'wait', detail: caveat ? `seen after ${took}; ${caveat}` : `seen after ${took}` };
  return { lines: [report, ...(await changesAfter(tab))] };
}
