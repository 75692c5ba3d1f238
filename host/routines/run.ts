// `reins run`.
import { quote } from '../../runtime/common/quote.ts';
import { RunReport } from '../../runtime/protocol/routine.ts';
import { byInputName } from '../../runtime/tools/routine/bind.ts';
import { withBroker } from '../with-broker.ts';
import { parseWorkspace } from '../workspace.ts';
import { runSheet, type SheetOptions } from './run-sheet.ts';
import { Runner } from './runner.ts';

interface RunOptions extends Partial<SheetOptions> {
  set?: string[];
  browser?: string;
  workspace?: string;
}

function parseSetting(written: string): [string, string] {
  const at = written.indexOf('=');
  // What was written may be a password, so it is not repeated.
  if (at < 1) throw new Error(`--set takes INPUT=VALUE, as in --set ${quote('title=Hello')}.`);
  return [written.slice(0, at).trim(), written.slice(at + 1)];
}

async function runOnce(runner: Runner, inputs: Map<string, string>, json: boolean | undefined): Promise<boolean> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const { text, steps, data, tab } = await runner.run(inputs, { signal: interrupt.signal });
  const unreported = { outcome: steps[0]?.outcome === 'refused' ? 'stopped' : 'uncertain', values: {} };
  const report = data ? RunReport.parse(data) : unreported;
  if (report.outcome !== 'verified' && tab && !interrupt.signal.aborted) await runner.keepTab(tab.id);
  console.log(json ? JSON.stringify({ ...report, text, steps }) : text);
  return report.outcome === 'verified';
}

export async function run(name: string, options: RunOptions): Promise<void> {
  const { each, set = [], browser, json } = options;
  if (each === undefined && (options.row || options.results)) throw new Error('--row and --results go with --each.');
  const settings = set.map(parseSetting);
  const policy = { workspace: parseWorkspace(options.workspace), workingFolders: [process.cwd()] };
  const isVerified = await withBroker({ autoStart: true }, async (client) => {
    const runner = new Runner(client, name, browser, policy);
    try {
      const saved = await runner.routine();
      const given = byInputName(saved.routine, settings);
      if (each === undefined) return await runOnce(runner, given, json);
      return await runSheet(
        { runner, ...saved, given, folder: policy.workspace ?? process.cwd() },
        { ...options, each },
      );
    } finally {
      await runner.end();
    }
  });
  if (!isVerified) process.exitCode = 1;
}
