// The peers, each used in the best way that its own docs offer. `tools.ts` describes the interface.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { AGENT_BROWSER, CHROME, peerFile } from './install.ts';
import { anyOf, toolOver } from './tools.ts';

const FORM_ACTIONS = ['fill', 'check', 'select'];

async function connect(name, command, args, env, refPattern) {
  const workspace = mkdtempSync(join(tmpdir(), 'reins-bench-'));
  const client = new Client({ name: 'bench', version: '1' });
  const environment = { ...process.env, DISPLAY: '', ...env(workspace) };
  await client.connect(new StdioClientTransport({ command, args, cwd: workspace, env: environment, stderr: 'ignore' }));
  const tool = toolOver(name, (method, input) => client.callTool({ name: method, arguments: input }), refPattern);
  async function close() {
    await client.close();
    rmSync(workspace, { recursive: true, force: true, maxRetries: 5 });
  }
  return Object.assign(tool, { workspace, close });
}

/** Fields that follow each other go in one call. */
function inGroups(steps) {
  const groups = [];
  for (const [index, step] of steps.entries()) {
    const joins = [step, steps[index - 1]].every((each) => FORM_ACTIONS.includes(each?.action));
    if (joins) groups.at(-1).push(step);
    else groups.push([step]);
  }
  return groups;
}

/** Each of its calls starts a process, so one `batch` of steps and a look is quickest. Single calls give less to read. */
async function agentBrowser() {
  const env = (workspace) => ({
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_EXECUTABLE_PATH: CHROME,
    AGENT_BROWSER_SOCKET_DIR: workspace,
  });
  const tool = await connect('agent-browser', AGENT_BROWSER, ['mcp', '--tools', 'all'], env, /ref=(e\d+)/);
  const call = (method, input) => tool.call(`agent_browser_${method}`, input);
  /** In a batch or a delta, the snapshot is a JSON string. */
  const unescaped = (text) => text.replaceAll('\\n', '\n').replaceAll('\\"', '"');
  async function snapshot(input) {
    const { text } = await call('snapshot', input);
    tool.seen = input.delta ? `${unescaped(text)}\n${tool.seen}` : text;
  }
  const selectorOf = (target) => (tool.refOf(target) ? `@${tool.refOf(target)}` : `text=${target.name}`);

  function commandsOf(step) {
    const { action, value, to, accept } = step;
    if (action === 'dialog') return [['dialog', accept ? 'accept' : 'dismiss', ...(value ? [value] : [])]];
    if (action === 'press') return [['press', value]];
    const selector = selectorOf(step);
    // Its typing sends no key events, so the last character is pressed.
    if (action === 'type' && /\w$/.test(value))
      return [
        ['type', selector, value.slice(0, -1)],
        ['press', value.at(-1)],
      ];
    if (action === 'drag') return [['drag', selector, selectorOf({ name: to })]];
    if (action === 'download') return [['download', selector, join(tool.workspace, 'download')]];
    const command = { check: value ? 'check' : 'uncheck', scroll: 'scrollintoview' }[action] ?? action;
    return [[command, selector, ...(typeof value === 'string' ? [value] : [])]];
  }

  async function batch(commands) {
    const reply = await call('batch', { commands });
    if (commands.at(-1)[0] === 'snapshot') tool.seen = unescaped(reply.text);
    return { ...reply, ok: reply.ok && !reply.text.includes('"success": false') };
  }

  async function act(step) {
    const [[command, selector, text], ...more] = commandsOf(step);
    if (more.length > 0 || !['click', 'fill', 'download'].includes(command)) return batch(commandsOf(step));
    return call(command, { selector, ...(text !== undefined && { [command === 'fill' ? 'text' : 'path']: text }) });
  }

  const { close } = tool;
  const learn = () => snapshot({ interactive: false, compact: true, delta: tool.way === 'delta' });
  return Object.assign(tool, {
    ways: ['batch', 'controls', 'text', 'delta'],
    go: (url) => call('open', { url }),
    navigate: (url) =>
      batch([
        ['open', url],
        ['snapshot', '-c'],
      ]),
    observe: () => snapshot({ interactive: false, compact: true }),
    look: () => (tool.way === 'delta' ? learn() : snapshot({ interactive: true })),
    act,
    async run(steps, shows) {
      if ((tool.way ?? 'batch') === 'batch')
        return batch([...steps.flatMap(commandsOf), ...(shows ? [['snapshot', '-c']] : [])]);
      for (const step of steps) await act(step);
      if (!shows) return;
      if (tool.way === 'controls') await tool.look();
      if (tool.way !== 'controls' || !tool.seen.includes(shows)) await learn();
    },
    async screenshot() {
      const path = join(tool.workspace, 'shot.png');
      await call('screenshot', { path });
      return readFileSync(path);
    },
    evaluate: async (script) => /\btrue\b/.test((await call('eval', { script })).text.split('\n')[0]),
    close: () => call('close').finally(close),
  });
}

/** `quick` switches off its fixed wait of 500 ms after each action, which these pages do not need. */
async function playwrightMcp({ quick } = {}) {
  const args = [
    peerFile('@playwright/mcp/cli.js'),
    ...['--headless', '--isolated', '--no-sandbox', '--executable-path', CHROME, '--viewport-size', '1280x720'],
    ...(quick ? ['--timeout-settle', '0'] : []),
  ];
  const tool = await connect('Playwright MCP', process.execPath, args, () => ({}), /\[ref=(\w+)\]/);
  const call = (method, input) => tool.call(`browser_${method}`, input);
  const fieldOf = (step) => ({
    name: step.name ?? 'field',
    target: tool.refOf(step),
    type: { check: 'checkbox', select: 'combobox' }[step.action] ?? 'textbox',
    value: String(step.value),
  });

  async function act(step) {
    const { action, value, to, accept } = step;
    const target = tool.refOf(step);
    if (action === 'dialog') return call('handle_dialog', { accept, promptText: value });
    if (action === 'press') return call('press_key', { key: value });
    if (action === 'drag') return call('drag', { startTarget: target, endTarget: tool.ref(to) });
    if (action === 'fill' || action === 'type') return call('type', { target, text: value, slowly: action === 'type' });
    if (action === 'check') return call('fill_form', { fields: [fieldOf(step)] });
    if (action === 'select') return call('select_option', { target, values: [value] });
    const done = await call(action === 'hover' || action === 'scroll' ? 'hover' : 'click', { target });
    return action === 'upload' ? call('file_upload', { paths: [value] }) : done;
  }

  return Object.assign(tool, {
    ways: ['whole', 'search'],
    go: (url) => call('navigate', { url }),
    observe: () => tool.see('browser_snapshot'),
    look: (names) =>
      tool.way === 'search' && names
        ? tool.see('browser_find', { regex: anyOf(names), maxResults: 20 })
        : tool.observe(),
    act,
    async run(steps, shows) {
      for (const group of inGroups(steps)) {
        const [step, ...more] = group;
        const submits = step.action === 'fill' && steps[steps.indexOf(step) + 1]?.value === 'Enter';
        const wasSubmitted = step.value === 'Enter' && steps[steps.indexOf(step) - 1]?.action === 'fill';
        if (more.length > 0) await call('fill_form', { fields: group.map(fieldOf) });
        else if (submits) await call('type', { target: tool.refOf(step), text: step.value, submit: true });
        else if (!wasSubmitted) await act(step);
      }
      if (shows) await tool.look([shows]);
    },
    screenshot: async () => Buffer.from((await call('take_screenshot', { type: 'png', scale: 'css' })).image, 'base64'),
    evaluate: async (expression) => /^true$/m.test((await call('evaluate', { function: `() => ${expression}` })).text),
  });
}

/** It can add a snapshot to an action's reply. Only its verbose snapshot shows the options of some lists. */
async function devtoolsMcp() {
  const args = [
    peerFile('chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js'),
    ...['--headless', '--isolated', '--executablePath', CHROME, '--viewport', '1280x720'],
    ...['--no-usage-statistics', '--no-performance-crux'],
  ];
  const env = () => ({ CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' });
  const tool = await connect('chrome-devtools-mcp', process.execPath, args, env, /uid=(\S+)/);
  const call = (method, input) => tool[input?.includeSnapshot ? 'see' : 'call'](method, { pageId: 1, ...input });
  const fieldOf = (step) => ({ uid: tool.refOf(step), value: String(step.value) });
  const observe = (verbose = false) => tool.see('take_snapshot', { pageId: 1, verbose });

  function act(step, more = {}) {
    const { action, value, to, accept } = step;
    const uid = tool.refOf(step);
    if (action === 'dialog') return call('handle_dialog', { action: accept ? 'accept' : 'dismiss', promptText: value });
    if (action === 'press') return call('press_key', { key: value, ...more });
    if (action === 'drag') return call('drag', { from_uid: uid, to_uid: tool.ref(to), ...more });
    if (action === 'upload') return call('upload_file', { uid, filePaths: [value], ...more });
    if (['type', ...FORM_ACTIONS].includes(action)) return call('fill', { ...fieldOf(step), ...more });
    return call(action === 'hover' || action === 'scroll' ? 'hover' : 'click', { uid, ...more });
  }

  return Object.assign(tool, {
    ways: ['whole', 'verbose'],
    attachesLook: true,
    go: (url) => call('navigate_page', { type: 'url', url }),
    observe: () => observe(),
    look: () => observe(),
    act,
    async run(steps, shows) {
      const groups = inGroups(steps);
      const looksApart = tool.way === 'verbose' || steps.at(-1).action === 'dialog';
      for (const group of groups) {
        const more = { includeSnapshot: Boolean(shows) && !looksApart && group === groups.at(-1) };
        if (group.length > 1) await call('fill_form', { elements: group.map(fieldOf), ...more });
        else await act(group[0], more);
      }
      if (shows && looksApart) await observe(tool.way === 'verbose');
    },
    screenshot: async () => Buffer.from((await call('take_screenshot')).image, 'base64'),
    evaluate: async (expression) =>
      /^true$/m.test((await call('evaluate_script', { function: `() => ${expression}` })).text),
  });
}

export const PEERS = {
  'agent-browser': agentBrowser,
  'Playwright MCP': playwrightMcp,
  'chrome-devtools-mcp': devtoolsMcp,
};
