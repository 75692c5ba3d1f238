import { capture } from '../developer/capture.ts';
import { devtools } from '../developer/devtools.ts';
import { evaluate } from '../developer/evaluate.ts';
import { seeingCalls } from '../observation/calls.ts';
import { maskOutput } from '../protocol/mask.ts';
import { LinkLost } from '../protocol/peer.ts';
import { Refusal } from '../protocol/refusal.ts';
import { type ArgumentsOf, parseArguments, type ToolName, type ToolResult } from '../protocol/tools.ts';
import { login } from '../vault/login.ts';
import { act } from './act.ts';
import { Call, type Caller } from './call.ts';
import { files } from './files.ts';
import { handoff } from './handoff.ts';
import { navigate } from './navigate.ts';
import { tabs } from './tabs.ts';
import { wait } from './wait.ts';

const TOOLS: { [Name in ToolName]: (call: Call, args: ArgumentsOf<Name>) => Promise<ToolResult> } = {
  ...seeingCalls,
  browser_tabs: tabs,
  browser_navigate: navigate,
  browser_act: act,
  browser_wait: wait,
  browser_handoff: handoff,
  browser_files: files,
  browser_evaluate: evaluate,
  browser_capture: capture,
  browser_devtools: devtools,
  browser_login: login,
};

/** The person enables these to show a page's own data. A capture masks as it records, unless it is set to be raw. */
const UNMASKED: ReadonlySet<ToolName> = new Set(['browser_evaluate', 'browser_capture']);

/** The one way out for every reply, and so the place where its secrets are masked. */
export async function runTool(tool: ToolName, input: unknown, caller: Caller): Promise<ToolResult> {
  const mask = UNMASKED.has(tool) ? (text: string) => text : maskOutput;
  const result = await answer(tool, input, () => new Call(caller, mask));
  return { ...result, text: mask(result.text) };
}

/** What every tool needs, once: its arguments parsed, its refusals as text, and the news of its tab. */
async function answer<Name extends ToolName>(tool: Name, input: unknown, startCall: () => Call): Promise<ToolResult> {
  let call: Call | undefined;
  try {
    const args = parseArguments(tool, input);
    call = startCall();
    const result = await TOOLS[tool](call, args);
    const hold = call.subject;
    if (!hold || tool === 'browser_act') return result;
    const [first, ...rest] = result.text.split('\n');
    const text = [first, ...(await hold.lateLines()), ...rest, ...hold.notes].join('\n');
    call.core.system.send(hold.tenancy.lease, { type: 'page.read', tool, bytes: Buffer.byteLength(text) }, 'adapter');
    return { ...result, text };
  } catch (error) {
    if (error instanceof LinkLost)
      return { text: 'refused UNAVAILABLE The browser disconnected. List the tabs and claim yours again.' };
    if (!(error instanceof Refusal)) console.error(`${tool} failed:`, error);
    return { text: Refusal.from(error).line };
  } finally {
    for (const cleanUp of call?.cleanUps ?? []) cleanUp();
  }
}
