import { text as readText } from 'node:stream/consumers';
import { optionOf } from '../../adapter/tools/definitions.ts';
import { textWithImagePath } from '../../adapter/tools/results.ts';
import type { ApprovalMode } from '../../runtime/protocol/client-link.ts';
import { Refusal } from '../../runtime/protocol/refusal.ts';
import { parseArguments, ToolName } from '../../runtime/protocol/tools.ts';
import { withBroker } from '../with-broker.ts';
import { parseWorkspace } from '../workspace.ts';

const MAX_SCOPE_LENGTH = 100;

interface CallOptions {
  scope: string;
  approval?: ApprovalMode;
  workspace?: string;
  enable?: string[];
}

export async function run(name: string, json: string | undefined, options: CallOptions): Promise<void> {
  const text = await call(name, json === '-' ? await readText(process.stdin) : json, options).catch(
    (error: unknown) => Refusal.from(error).line,
  );
  console.log(text);
  // No page text can start a line with an outcome word.
  if (/^(refused|failed|uncertain|no_effect) /m.test(text)) process.exitCode = 1;
}

async function call(
  name: string,
  json: string | undefined,
  { scope, approval, workspace, enable = [] }: CallOptions,
): Promise<string> {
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
  const result = await withBroker({ autoStart: true }, (client) =>
    client.callTool({
      conversation: { client: 'cli', name: scope, label: `reins call (${scope})` },
      policy: { approvalMode: approval, workspace: parseWorkspace(workspace), workingFolders: [process.cwd()] },
      tool,
      input,
      signal: interrupt.signal,
      // A shell may be an agent's, so the question goes on to the browser.
      async ask() {
        console.error('Waiting for your answer in the Reins popup or live view.');
        return 'unreachable';
      },
    }),
  );
  return textWithImagePath(result);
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
