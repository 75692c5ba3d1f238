import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { until } from './until.ts';

/** An MCP client on `reins mcp`. With `elicitation: false` it cannot be asked, so questions go to the extension. */
export async function connectAgent({ bin, args, env, cwd, elicitation = true, roots, name = 'test agent' }) {
  const client = new Client(
    { name, version: '1' },
    { capabilities: { ...(elicitation && { elicitation: {} }), ...(roots && { roots: { listChanged: true } }) } },
  );
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((folder) => ({ uri: pathToFileURL(folder).href })),
    }));
  const transport = new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp', ...args], env, cwd });

  const agent = {
    client,
    transport,
    workspace: cwd,
    /** The text of each question so far. */
    asked: [],
    /** A person's 'accept' (once), 'conversation', 'always' or 'decline'; a whole elicitation result; or `(params, signal)` giving one of those. */
    answer: 'accept',
    /** `options.signal` cancels the call. */
    callRaw: (tool, input = {}, options = {}) =>
      client.callTool({ name: tool, arguments: input }, undefined, { timeout: 120_000, ...options }),
    call: async (...call) => (await agent.callRaw(...call)).content.flatMap(({ text }) => text ?? []).join('\n'),
    act: (...steps) => agent.call('browser_act', { steps }),
    observe: (input) => agent.call('browser_observe', input),
    endTurn: () => agent.call('browser_tabs', { action: 'end_turn' }),
    /** The id of the tab whose line holds `text`. */
    tabOf: (text) =>
      until(`a tab at ${text}`, async () => {
        const lines = (await agent.call('browser_tabs')).split('\n');
        return lines.map((line) => line.includes(text) && /^t\d+/.exec(line)?.[0]).find(Boolean);
      }),
    claim: async (url) => agent.call('browser_tabs', { action: 'claim', tab: await agent.tabOf(url) }),
    close: () => client.close(),
  };

  if (elicitation) {
    client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => {
      agent.asked.push(params.message);
      const answer = typeof agent.answer === 'function' ? await agent.answer(params, signal) : agent.answer;
      if (typeof answer !== 'string') return answer;
      return { action: 'accept', content: { allow: { accept: 'once', decline: 'no' }[answer] ?? answer } };
    });
  }
  await client.connect(transport);
  return agent;
}
