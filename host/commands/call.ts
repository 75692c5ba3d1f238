import { text as readText } from 'node:stream/consumers';
import { optionOf } from '../../adapter/tools/definitions.ts';
import { parseArguments } from '../../runtime/client/arguments.ts';
import { refusedResult } from '../../runtime/client/results.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import type { ApprovalMode } from '../../runtime/protocol/client-link.ts';
import { WAITING_FOR_PERSON } from '../../runtime/protocol/relay-link.ts';
import { ToolName, type ToolResult } from '../../runtime/protocol/tools/tools.ts';
import { withBroker } from '../with-broker.ts';
import { parseWorkspace } from '../workspace.ts';

const MAX_SCOPE_LENGTH = 100;

interface CallOptions {
  scope: string;
  approval?: ApprovalMode;
  workspace?: string;
  enable?: string[];
  json?: boolean;
}

export async function run(name: string, written: string | undefined, options: CallOptions): Promise<void> {
  const json = written === '-' ? await readText(process.stdin) : written;
  const { text, steps, tab, image } = await call(name, json, options).catch((error: unknown) =>
    refusedResult(Refusal.from(error)),
  );
  console.log(options.json ? JSON.stringify({ text, steps, tab, image: image?.path }) : text);
  if (steps.some(({ outcome }) => outcome !== 'verified')) process.exitCode = 1;
}

async function call(
  name: string,
  json: string | undefined,
  { scope, approval, workspace, enable = [] }: CallOptions,
): Promise<ToolResult> {
  const tool = parseTool(name);
  const option = optionOf(tool);
  // A vault needs no switch here: it is how the person manages their sign-ins from a shell.
  if (
    option &&
    option !== 'login' &&
    !enable.some((word) => word.trim().toLowerCase().replace('browser_', '') === option)
  ) {
    throw new Refusal('UNAVAILABLE', `${tool} is off. Add --enable ${option}.`);
  }
  const input = parseJson(json?.trim() || '{}');
  // The broker checks again; this spares starting one for a typing mistake.
  parseArguments(tool, input);
  if (!scope || scope.length > MAX_SCOPE_LENGTH) {
    throw new Refusal('INVALID_ARGUMENT', `--scope takes a name of 1 to ${MAX_SCOPE_LENGTH} characters.`);
  }
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  return withBroker({ autoStart: true }, (client) =>
    client.callTool({
      conversation: { client: 'cli', name: scope, label: `reins call (${scope})` },
      policy: { approvalMode: approval, workspace: parseWorkspace(workspace), workingFolders: [process.cwd()] },
      tool,
      input,
      signal: interrupt.signal,
      // A shell may be an agent's, so the question goes on to the browser.
      async ask() {
        console.error(WAITING_FOR_PERSON);
        return 'unreachable';
      },
      onProgress(message) {
        if (message === WAITING_FOR_PERSON) console.error(message);
      },
    }),
  );
}

function parseTool(name: string): ToolName {
  const tool = ToolName.options.find((known) => known === name || known === `browser_${name}`);
  if (tool) return tool;
  const known = ToolName.options.join(', ');
  throw new Refusal('INVALID_ARGUMENT', `There is no tool ${JSON.stringify(name)}. Use one of ${known}.`);
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const example = `Quote them for your shell, as in '{"action":"list"}', or pass - and send them on stdin.`;
    throw new Refusal('INVALID_ARGUMENT', `The arguments are not JSON: ${(error as Error).message}. ${example}`);
  }
}
