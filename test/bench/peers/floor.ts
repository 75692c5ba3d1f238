// The floor: raw input through the extension's own debugger permission, with no broker, no journal and no checks.
import { openWindow } from './tools.ts';

/** Runs in the extension's worker. */
async function inWorker(tabId, work, argument) {
  const send = (method, params) => chrome.debugger.sendCommand({ tabId }, method, params);
  const evaluate = async (expression) =>
    (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
  const find = (name) =>
    `[...document.querySelectorAll('button, label')].map((it) => it.control ?? it).find((it) => (it.labels[0] ?? it).textContent.trim().startsWith('${name}'))`;

  async function act({ action, name, value }) {
    if (action === 'fill') {
      await evaluate(`{ const field = ${find(name)}; field.focus(); field.select() }`);
      return send('Input.insertText', { text: value });
    }
    if (action === 'select') return evaluate(`${find(name)}.value = '${value}'`);
    const { x, y } = await evaluate(`${find(name)}.getBoundingClientRect().toJSON()`);
    const mouse = (type) =>
      send('Input.dispatchMouseEvent', { type, x: x + 5, y: y + 5, button: 'left', clickCount: 1 });
    return Promise.all([mouse('mousePressed'), mouse('mouseReleased')]);
  }

  if (work === 'screenshot') return (await send('Page.captureScreenshot')).data;
  if (work === 'act') for (const step of argument) await act(step);
  if (work === 'navigate') {
    const { promise: loaded, resolve } = Promise.withResolvers();
    const onEvent = (source, method) => source.tabId === tabId && method === 'Page.loadEventFired' && resolve();
    chrome.debugger.onEvent.addListener(onEvent);
    await Promise.all([send('Page.navigate', { url: argument }), loaded]);
    chrome.debugger.onEvent.removeListener(onEvent);
  }
  return evaluate('document.body.innerText');
}

export async function floor(stack) {
  const worker = await stack.browser.worker();
  const targetId = await openWindow(stack, stack.site.page('<p>Floor</p>'));
  const tabId = await worker.evaluate(async (id) => {
    const { tabId } = (await chrome.debugger.getTargets()).find((target) => target.id === id);
    await chrome.debugger.attach({ tabId }, '1.3');
    await chrome.debugger.sendCommand({ tabId }, 'Page.enable');
    await chrome.debugger.sendCommand({ tabId }, 'Emulation.setFocusEmulationEnabled', { enabled: true });
    return tabId;
  }, targetId);
  const run = (work, argument) => worker.evaluate(inWorker, tabId, work, argument);
  const tool = {
    name: 'Floor',
    seen: '',
    calls: [],
    async navigate(url) {
      tool.seen = await run('navigate', url);
    },
    look: async () => {},
    act: (step) => tool.run([step]),
    async run(steps) {
      tool.seen = await run('act', steps);
      tool.calls.push({ text: tool.seen });
    },
    screenshot: async () => Buffer.from(await run('screenshot'), 'base64'),
    close: () => worker.evaluate((id) => chrome.tabs.remove(id), tabId),
  };
  return tool;
}
