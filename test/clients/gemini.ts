// Gemini CLI, and Google's generateContent API.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
  tools: { useRipgrep: false },
};

const responseOf = (part) => [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];

export const gemini = {
  title: 'Gemini CLI',
  program: 'gemini',
  dependencies: { '@google/gemini-cli': '0.72.0' },
  configure(home, origin) {
    mkdirSync(join(home, '.gemini'));
    writeFileSync(join(home, '.gemini/settings.json'), JSON.stringify(SETTINGS));
    return { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: origin, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
  argumentsFor: (flags, prompt) => [
    '--model',
    'gemini-3-pro-preview',
    '--approval-mode',
    'yolo',
    ...flags,
    '--prompt',
    prompt,
  ],
  // Gemini CLI adds `wait_for_previous` to each tool's schema, so a model sends it.
  calling: (id, name, input) =>
    responseOf({ functionCall: { id, name: `mcp_reins_${name}`, args: { ...input, wait_for_previous: true } } }),
  saying: (text) => responseOf({ text }),
  resultIn({ contents }) {
    const { response } = contents
      .flatMap(({ parts }) => parts)
      .findLast((part) => part.functionResponse).functionResponse;
    return response.output ?? response.error;
  },
};
