// Runs a real client with Reins as its MCP server, and a model on loopback that the test plays.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROOT, run, until } from '../harness/index.ts';
import { atTerminal } from '../harness/terminal.ts';

const folderOf = (client) => join(ROOT, '.cache/clients', client.program);

export async function install(client) {
  const cwd = folderOf(client);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: client.dependencies }));
  const { ok, stderr } = await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline'], { cwd });
  if (!ok) throw new Error(`${client.title} could not be installed:\n${stderr}`);
}

/** A newcomer's environment: an empty home, this client alone on the PATH, and no way out of the machine. */
function environmentFor(client, stack, origin) {
  const nodeOnly = stack.scratch('bin');
  symlinkSync(process.execPath, join(nodeOnly, 'node'));
  const HOME = stack.scratch(client.program);
  return {
    PATH: `${join(folderOf(client), 'node_modules/.bin')}:${nodeOnly}:/usr/bin:/bin`,
    HOME,
    HTTPS_PROXY: origin,
    NO_PROXY: '127.0.0.1',
    npm_config_offline: 'true',
    ...client.configure(HOME, origin),
  };
}

async function registerBySetup(client, stack, env) {
  const args = ['setup', '--browser', 'chromium', '--access-mode', 'restricted', '--no-wait'];
  const answer = (prompt) => (prompt.includes(client.title) ? 'y' : 'n');
  const { screen } = await atTerminal(stack, args, { ...env, REINS_HOME: stack.home }, answer);
  if (!screen.includes(`Registered with ${client.title}`)) throw new Error(`setup did not register:\n${screen}`);
}

/** Starts one unattended turn. `call` has the model call a tool, and gives what the client shows it as the result. */
export async function startClient(client, stack, flags = []) {
  const waiting = [];
  const model = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    // A request with no tools is the client's own, such as for the conversation's title.
    if (body.tools?.length) waiting.push({ body, response });
    else stream(response, client.saying('Done.'));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  stack.onClose(() => model.close().closeAllConnections());
  const env = environmentFor(client, stack, `http://127.0.0.1:${model.address().port}`);
  await registerBySetup(client, stack, env);

  const workspace = stack.scratch('project');
  const child = spawn(client.program, client.argumentsFor(flags, 'Go.'), {
    cwd: workspace,
    env: { ...env, PWD: workspace },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const exited = once(child, 'exit');
  stack.onClose(() => child.kill());

  const nextRequest = () =>
    until('a request to the model', () => {
      if (child.exitCode !== null) throw new Error(`${client.title} ended:\n${log}`);
      return waiting.shift();
    });
  let request = await nextRequest();
  let calls = 0;
  return {
    workspace,
    async call(tool, input) {
      stream(request.response, client.calling(`c${++calls}`, tool, input));
      request = await nextRequest();
      return client.resultIn(request.body);
    },
    /** The last request that the model got, as JSON text. */
    lastRequest: () => JSON.stringify(request.body),
    /** Ends the turn, and gives the client's exit code. */
    async finish() {
      stream(request.response, client.saying('Done.'));
      return (await exited)[0];
    },
  };
}

function stream(response, events) {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.join(''));
}
