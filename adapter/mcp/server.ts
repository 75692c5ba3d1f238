import { randomUUID } from 'node:crypto';
import { type CallToolResult, Server, type ServerContext } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { refuseArguments, refused, wasRefused } from '../../runtime/client/results.ts';
import { logUnless } from '../../runtime/common/log.ts';
import { quote } from '../../runtime/common/quote.ts';
import type { ApprovalMode, Conversation } from '../../runtime/protocol/client-link.ts';
import type { ToolResult } from '../../runtime/protocol/tools/tools.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import { listTools, optionOf, ToolOption } from '../tools/definitions.ts';
import { GUIDANCE } from '../tools/guidance.ts';
import { elicit } from './elicitation.ts';
import { followRoots } from './roots.ts';

const HEARTBEAT_MS = 10_000;

/** MCP has no turns, but Codex names its own in each call. */
const TurnMetadata = z.object({ 'x-codex-turn-metadata': z.object({ turn_id: z.string() }) });

type Report = (message?: string) => void;

interface McpOptions {
  client: BrokerClient;
  approvalMode?: ApprovalMode;
  trustedOrigins?: string[];
  browser?: string;
  workspace?: string;
  enable?: string[];
}

/** Serves the tools on stdio as one conversation. Resolves, with the client closed, once stdin has closed. */
export async function serveMcp({
  client,
  approvalMode,
  trustedOrigins,
  browser,
  workspace,
  enable = [],
}: McpOptions): Promise<void> {
  const tools = listTools(enable.map(parseOption));
  const server = new Server(
    { name: 'reins', version: VERSION },
    { capabilities: { tools: {} }, instructions: GUIDANCE },
  );
  const roots = followRoots(server);
  let conversation: Conversation | undefined;
  let turn: string | undefined;

  async function noteTurn(metadata: unknown): Promise<void> {
    const last = turn;
    turn = TurnMetadata.safeParse(metadata).data?.['x-codex-turn-metadata'].turn_id ?? last;
    // Without a connection the broker has ended the turn itself.
    if (conversation && last !== undefined && turn !== last && client.connected)
      await client.request('conversation.event', { conversation, type: 'turn.ended' });
  }

  async function call(name: string, input: unknown, signal: AbortSignal, onProgress: Report): Promise<ToolResult> {
    const tool = tools.find((candidate) => candidate.name === name)?.name;
    if (!tool) {
      const option = optionOf(name);
      const hint = option ? ` The person can offer it with \`reins mcp --enable ${option}\`.` : '';
      const known = tools.map((candidate) => candidate.name).join(', ');
      return refused('INVALID_ARGUMENT', `There is no tool ${quote(name)}. Use one of ${known}.${hint}`);
    }
    const refusal = refuseArguments(tool, input);
    if (refusal) return refusal;
    conversation ??= {
      client: 'mcp',
      name: randomUUID().slice(0, 8),
      label: server.getClientVersion()?.name.slice(0, 80) || 'MCP client',
    };
    const listed = workspace ? [] : await roots();
    return client.callTool({
      conversation,
      policy: {
        approvalMode,
        trustedOrigins,
        browser,
        workspace,
        workingFolders: listed.length > 0 ? listed : [process.cwd()],
      },
      tool,
      input,
      signal,
      onProgress,
      ask: (question, withdrawn) => elicit(server, question, withdrawn),
    });
  }

  server.setRequestHandler('tools/list', () => ({
    tools: tools.map(({ readOnly, ...tool }) => (readOnly ? { ...tool, annotations: { readOnlyHint: true } } : tool)),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const report = reporterFor(context);
    // A question or a handoff can outlast a client's timeout, which progress renews.
    const heartbeat = setInterval(report, HEARTBEAT_MS);
    try {
      await noteTurn(context.mcpReq._meta);
      return render(await call(params.name, params.arguments?.written, context.mcpReq.signal, report));
    } finally {
      clearInterval(heartbeat);
    }
  });

  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const transport = new StdioServerTransport();
  await server.connect(transport);
  acceptAnyArguments(transport);
  await closed;
  // If the broker cannot be told, the closed connection releases the tabs all the same.
  if (conversation && client.connected)
    await client
      .request('conversation.event', { conversation, type: 'scope.ended' })
      .catch(logUnless('disconnected', 'end the conversation'));
  client.close();
}

/**
 * The SDK answers arguments that are `null`, a list or JSON text with a protocol error, which many clients never show
 * the model. Wrapped in an object they pass its check, and get the same reading or refusal as from any other client.
 */
function acceptAnyArguments(transport: StdioServerTransport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    if ('method' in message && message.method === 'tools/call' && message.params)
      message.params = { ...message.params, arguments: { written: message.params.arguments } };
    deliver?.(message);
  };
}

function parseOption(text: string): ToolOption {
  const option = ToolOption.safeParse(
    text
      .trim()
      .toLowerCase()
      .replace(/^browser_/, ''),
  );
  if (option.success) return option.data;
  throw new Error(`${quote(text)} is not an optional tool. Choose from ${ToolOption.options.join(', ')}.`);
}

function reporterFor({ mcpReq }: ServerContext): Report {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(logUnless('disconnected', 'report progress'));
  };
}

function render(result: ToolResult): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text: result.text }];
  if (result.image) content.push({ type: 'image', data: result.image.base64, mimeType: result.image.mediaType });
  return wasRefused(result) ? { content, isError: true } : { content };
}
