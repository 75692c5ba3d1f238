// Real Codex, with Reins as its MCP server and a model on loopback that the test plays.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROOT, run, until } from '../harness/index.ts';

const VERSION = '0.177.3';
const FOLDER = join(ROOT, '.cache/clients/codex');

export async function installCodex() {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ dependencies: { '@openai/codex': VERSION } }));
  const { ok, stderr } = await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline'], { cwd: FOLDER });
  if (!ok) throw new Error(`Codex could not be installed:\n${stderr}`);
}

const configFor = (port, stack) => `
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:${port}/v1"
wire_api = "responses"

[mcp_servers.reins]
command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(stack.bin)}, "mcp"]
env = { REINS_HOME = ${JSON.stringify(stack.home)} }
required = true
default_tools_approval_mode = "approve"
`;

/** Starts one turn of `codex exec`. `call` has the model call a tool, and gives what Codex shows it as the result. */
export async function startCodex(stack, flags) {
  const waiting = [];
  const model = createServer(async (request, response) => {
    if (request.method === 'POST') waiting.push({ body: await json(request), response });
    else response.writeHead(404).end();
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  const home = stack.scratch('codex');
  writeFileSync(join(home, 'config.toml'), configFor(model.address().port, stack));
  const codex = spawn(join(FOLDER, 'node_modules/.bin/codex'), ['exec', '--skip-git-repo-check', ...flags, 'Go.'], {
    cwd: stack.scratch('project'),
    env: { PATH: process.env.PATH, HOME: home, CODEX_HOME: home },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  codex.stderr.on('data', (text) => (log += text));
  const exited = once(codex, 'exit');
  stack.onClose(() => {
    codex.kill();
    model.close().closeAllConnections();
  });

  const nextRequest = () =>
    until('a request to the model', () => {
      if (codex.exitCode !== null) throw new Error(`Codex ended:\n${log}`);
      return waiting.shift();
    });
  let request = await nextRequest();
  let calls = 0;
  function reply(item) {
    const response = { id: `r${++calls}` };
    const events = [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
    request.response.writeHead(200, { 'content-type': 'text/event-stream' });
    request.response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  }

  return {
    async call(name, input) {
      reply({
        type: 'function_call',
        call_id: `c${calls}`,
        namespace: 'mcp__reins',
        name,
        arguments: JSON.stringify(input),
      });
      request = await nextRequest();
      const { output } = request.body.input.findLast(({ type }) => type === 'function_call_output');
      return typeof output === 'string' ? output : output.map(({ text }) => text).join('\n');
    },
    async finish() {
      reply({ type: 'message', role: 'assistant', id: 'm', content: [{ type: 'output_text', text: 'Done.' }] });
      await exited;
    },
  };
}
