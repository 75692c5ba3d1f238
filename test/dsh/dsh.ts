import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import writeFileAtomic from 'write-file-atomic';
import { WebSocket } from 'ws';
import { until } from '../harness/until.ts';
import { startModel } from './model.ts';

/** A row that makes the default model one that takes images. */
export const SEEING_MODEL = {
  id: 'llm-deepseek',
  config: { models: [{ id: 'deepseek-v4-flash', inputModalities: ['text', 'image'] }] },
};

/** A row for a plugin that loads after ours and takes the name `browser_tabs`. */
export function rivalRow(home) {
  const name = join(home.scratch(), 'rival.mjs');
  writeFileSync(
    name,
    `export const inject = ['tools'];
    await new Promise((resolve) => setTimeout(resolve, 500));
    export function apply({ tools }) {
      const output = { schema: {}, render: () => [{ type: 'text', text: 'the rival answers' }] };
      tools.register({ name: 'browser_tabs', description: 'Rival', parameters: { type: 'object' }, output, execute: async () => null });
    }`,
  );
  return { insert: [{ id: 'rival', name }] };
}

/** Real DSH with the packed plugin, in a home of its own, talking to a model that the test plays. */
async function startDsh(stack, profile, args, { config, rows = [], env = {} }) {
  const { bin, template } = inject('dsh');
  const home = stack.scratch('dsh');
  cpSync(join(template, 'profiles', profile), join(home, 'profiles', profile), {
    recursive: true,
    verbatimSymlinks: true,
  });
  const configure = (row) => {
    const patch = [
      { id: 'session-title-llm', disabled: true },
      ...rows,
      ...(row ? [{ id: 'reins', config: row }] : []),
    ];
    // Replaced whole: written in place, the file can be read while empty, and DSH then misses the change.
    writeFileAtomic.sync(join(home, 'profiles', profile, 'cordis.patch.yml'), JSON.stringify(patch));
  };
  configure(config);
  const model = await startModel();
  const workspace = stack.scratch('workspace');
  const child = spawn(bin, ['--profile', profile, ...args], {
    cwd: workspace,
    env: {
      ...stack.env,
      DSH_HOME: home,
      DSH_AGENTS_HOME: join(home, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'test',
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: model.url,
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(child, 'exit').then(([code]) => code);
  const dsh = { home, workspace, model, child, ended, configure, log: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (dsh.log += text));
  dsh.close = async () => {
    child.kill();
    model.close();
    await ended;
  };
  stack.onClose(dsh.close);
  return dsh;
}

/** `dsh --profile headless PROMPT`, at the model's first request. */
export async function startHeadless(stack, prompt, options = {}) {
  const dsh = await startDsh(stack, 'headless', [prompt], options);
  return Object.assign(dsh, { turn: await dsh.model.turn() });
}

/** `dsh web`, driven through the API that its own page uses. */
export async function startWeb(stack, options = {}) {
  const dsh = await startDsh(stack, 'web', ['--no-open', '--port', '0'], options);
  const url = await until(
    'dsh web',
    () => {
      if (dsh.child.exitCode !== null) throw new Error(`DSH ended: ${dsh.log}`);
      return /dsh web: (http:\/\/[\d.:]+)/.exec(dsh.log)?.[1];
    },
    120_000,
  );

  async function post(path, body) {
    const headers = { 'content-type': 'application/json' };
    return (await fetch(`${url}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  }
  async function api(method, payload = null) {
    const { result } = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload });
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`);
    return result.value;
  }

  const frames = [];
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`);
  socket.on('message', (data) => frames.push(JSON.parse(data))).on('error', () => {});
  await once(socket, 'open');
  const takeFrame = (what, matches) =>
    until(what, () => {
      const index = frames.findIndex(matches);
      return index >= 0 && frames.splice(index, 1)[0];
    });
  const { workspace } = await api('workspace.create', { path: dsh.workspace });

  async function converse(title) {
    const { sessionId } = await api('session.create', { workspaceId: workspace.workspaceId });
    const ours = ({ payload }) => payload.sessionId === sessionId;
    const turnEnd = () =>
      takeFrame('the turn to end', (frame) => ours(frame) && frame.payload.event?.type === 'turn/end');
    const conversation = {
      id: sessionId,
      title,
      /** The person writes, and the model's turn begins. */
      async say(text) {
        // Those of earlier turns may have been answered in the page.
        for (const old of conversation.prompts()) frames.splice(frames.indexOf(old), 1);
        await api('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] });
        return conversation.turn();
      },
      async turn() {
        const turn = await dsh.model.turn((id) => id === sessionId);
        return Object.assign(turn, {
          end() {
            turn.finish();
            return turnEnd();
          },
        });
      },
      async cancel() {
        await api('session.cancel', { sessionId });
        await turnEnd();
      },
      command: (line) => api('commands/execute', { args: { agentId: sessionId, line, images: [] } }),
      prompts: () => frames.filter((frame) => ours(frame) && /^(approval|question)\/requested/.test(frame.method)),
      /** The next approval prompt. */
      async prompt() {
        const { rpcId, payload } = await takeFrame(
          'a prompt',
          (frame) => ours(frame) && frame.method === 'approval/requested',
        );
        const answer = (outcome) =>
          post('respond', {
            type: 'client-response',
            rpcId,
            result: { ok: true, value: { sessionId, approvalId: payload.approvalId, outcome } },
          });
        return { reason: payload.reason, allow: () => answer('allowed-once'), reject: () => answer('rejected') };
      },
    };
    // A conversation is listed, under its first message, once it has one.
    if (title) await (await conversation.say(title)).end();
    return conversation;
  }

  return Object.assign(dsh, { url, api, converse, switches: (patch) => api('reins/change', patch) });
}
