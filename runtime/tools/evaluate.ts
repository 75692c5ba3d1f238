import { quote } from '../common/quote.ts';
import { refuseIf } from '../common/refusal.ts';
import type { ArgumentsOf } from '../protocol/tools/tools.ts';
import { changesAfter } from './observe/look.ts';
import type { Call } from './shared/call.ts';
import { leasedTab } from './shared/leased-tab.ts';
import type { Reply } from './shared/reply.ts';
import { runTask } from './shared/task.ts';

const DEFAULT_MS = 5000;

export async function run(call: Call, args: ArgumentsOf<'browser_evaluate'>): Promise<Reply> {
  const { expression, write = false, timeoutMs: ms = DEFAULT_MS } = args;
  refuseIf(args.target && args.frame, "A script runs in its target's frame. Leave out one of target and frame.");
  const tab = await leasedTab(call, args.tab);
  const where = {
    target: args.target ? tab.target(args.target) : undefined,
    frame: args.frame ? tab.target(args.frame) : undefined,
  };
  // Whole, because a yes to half a script means nothing.
  const script = quote(expression, expression.length);
  const request = write
    ? { en: `run a script that may change anything there: ${script}`, zh: `运行一段可能改动任何内容的脚本：${script}` }
    : undefined;
  const report = await runTask(tab, {
    kind: write ? 'evaluate_write' : 'evaluate',
    request,
    requestNearSecret: request ?? {
      en: `run a script that reads the page: ${script}`,
      zh: `运行一段读取页面的脚本：${script}`,
    },
    locate: (signal) => tab.send('script.prepare', where, signal),
    perform: ({ origin, target }, signal) => {
      const found = target ? { by: 'ref' as const, handle: target.handle } : undefined;
      const pinned = where.target ? { target: found } : where;
      return tab.send('script.run', { ...pinned, origin, expression, write, ms }, signal);
    },
  });
  const changes = write && report.outcome !== 'refused' ? await changesAfter(tab) : [];
  return { lines: [{ ...report, step: 'evaluate' }, ...changes] };
}
