// Codex, and OpenAI's Responses API.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const configFor = (origin) => `
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${origin}/v1"
wire_api = "responses"
`;

/** `codex exec` would otherwise start without waiting for the tools, and has nobody to approve each call. */
const UNATTENDED = ['required=true', 'default_tools_approval_mode="approve"'].flatMap((setting) => [
  '-c',
  `mcp_servers.reins.${setting}`,
]);

const responseOf = (id, item) => [
  { type: 'response.created', response: { id } },
  { type: 'response.output_item.done', item },
  { type: 'response.completed', response: { id } },
];

export const codex = {
  title: 'Codex',
  program: 'codex',
  dependencies: { '@openai/codex': '0.177.3' },
  configure(home, origin) {
    writeFileSync(join(home, 'config.toml'), configFor(origin));
    return { CODEX_HOME: home };
  },
  argumentsFor: (flags, prompt) => ['exec', '--skip-git-repo-check', ...UNATTENDED, ...flags, prompt],
  calling: (id, name, input) =>
    responseOf(id, {
      type: 'function_call',
      call_id: id,
      namespace: 'mcp__reins',
      name,
      arguments: JSON.stringify(input),
    }),
  saying: (text) =>
    responseOf('last', { type: 'message', role: 'assistant', id: 'm', content: [{ type: 'output_text', text }] }),
  resultIn({ input }) {
    const { output } = input.findLast(({ type }) => type === 'function_call_output');
    return typeof output === 'string' ? output : output.map(({ text }) => text).join('\n');
  },
};
