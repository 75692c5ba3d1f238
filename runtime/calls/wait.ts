import { whatChanged } from '../observation/calls.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { ArgumentsOf, ToolResult } from '../protocol/tools.ts';
import { changesAfter } from './act.ts';
import type { Call } from './call.ts';
import { follow } from './follow.ts';

const DEFAULT_WAIT_MS = 10_000;

export async function wait(
  call: Call,
  { tab, timeoutMs = DEFAULT_WAIT_MS, ...wanted }: ArgumentsOf<'browser_wait'>,
): Promise<ToolResult> {
  const { text, gone, url, target, load } = wanted;
  if (!(text || gone || url || target || load))
    throw new Refusal('INVALID_ARGUMENT', 'Say what to wait for: text, gone, url, target or load.');
  const start = performance.now();
  const { lease } = (await call.leased(tab)).tenancy;
  if (call.core.system.get(lease)?.matches('blocked')) {
    const signal = AbortSignal.any([call.signal, AbortSignal.timeout(Math.ceil(timeoutMs))]);
    await follow(call.core.system, lease, { until: (snapshot) => !snapshot.matches('blocked'), signal });
  }
  const hold = await call.hold(tab);
  const condition = { text, gone, url, load: Boolean(load), target: target ? hold.target(target) : undefined };
  const { unmet, caveat } = await hold.send('wait', {
    condition,
    timeoutMs: Math.max(0, start + timeoutMs - performance.now()),
  });
  const took = `${Math.round(performance.now() - start)} ms`;
  const seen = caveat ? `seen after ${took}; ${caveat}` : `seen after ${took}`;
  const line = unmet ? `failed wait: after ${took}, ${hold.say(unmet)}` : `verified wait: ${seen}`;
  return { text: [line, ...(await changesAfter(hold, whatChanged))].join('\n') };
}
