// opencode, and OpenAI's Chat Completions API.
const SWITCHED_OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'DEFAULT_PLUGINS',
  'LSP_DOWNLOAD',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
];

const configFor = (origin) => ({
  model: 'scripted/scripted',
  enabled_providers: ['scripted'],
  share: 'disabled',
  provider: {
    scripted: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${origin}/v1`, apiKey: 'scripted' },
      models: { scripted: { modalities: { input: ['text', 'image'], output: ['text'] } } },
    },
  },
});

const responseOf = (delta, reason) => [
  { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
  { choices: [{ index: 0, delta: {}, finish_reason: reason }] },
];

export const opencode = {
  title: 'opencode',
  program: 'opencode',
  dependencies: { 'opencode-ai': '1.19.5' },
  configure: (_home, origin) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify(configFor(origin)),
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  }),
  argumentsFor: (flags, prompt) => ['run', ...flags, prompt],
  calling(id, name, input) {
    const call = { name: `reins_${name}`, arguments: JSON.stringify(input) };
    return responseOf({ tool_calls: [{ index: 0, id, type: 'function', function: call }] }, 'tool_calls');
  },
  saying: (content) => responseOf({ content }, 'stop'),
  resultIn: ({ messages }) => messages.findLast(({ role }) => role === 'tool').content,
};
