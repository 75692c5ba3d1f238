// Where a row's time goes: each message between the worker and the page, in the round of median length.
import { timed } from './measure.ts';

/** Runs in the extension's worker. */
function startTrace() {
  const now = () => performance.timeOrigin + performance.now();
  globalThis.trace = [];
  const begin = (what) => {
    const span = { what, from: now() };
    trace.push(span);
    return () => {
      span.to = now();
    };
  };
  const follow = (owner, name, label) => {
    const original = owner[name].bind(owner);
    owner[name] = (...args) => {
      const end = begin(label(...args));
      return original(...args).finally(end);
    };
  };
  follow(chrome.debugger, 'sendCommand', (_, method, params) => `${method} ${params?.type ?? ''}`);
  follow(chrome.scripting, 'executeScript', ({ files }) => `inject ${files}`);
  follow(chrome.webNavigation, 'getAllFrames', () => 'getAllFrames');
  follow(chrome.tabs, 'get', () => 'tabs.get');
  for (const event of ['onCommitted', 'onDOMContentLoaded'])
    chrome.webNavigation[event].addListener(() => begin(event)());
  const methodsOf = ({ method, args }) =>
    method === 'together' ? args[0].map((call) => call.method).join(', ') : method;
  const connect = chrome.tabs.connect;
  chrome.tabs.connect = (...args) => {
    const port = connect(...args);
    const post = port.postMessage.bind(port);
    const ends = new Map();
    port.postMessage = (message) => {
      ends.set(message.id, begin(message.method ? `page ${methodsOf(message)}` : 'draw the notice'));
      post(message);
    };
    port.onMessage.addListener(({ id }) => id && ends.get(id)?.());
    return port;
  };
}

/** `clock` times a trial, and `timeline` gives the lines for the trials since it was last called. */
export async function profiler(stack) {
  const worker = await stack.browser.worker();
  await worker.evaluate(startTrace);
  const rounds = [];
  async function clock(work) {
    const from = performance.timeOrigin + performance.now();
    const ms = await timed(work);
    rounds.push({ from, ms });
    return ms;
  }
  async function timeline() {
    const spans = await worker.evaluate('trace.splice(0)');
    const sorted = rounds.splice(0).sort((one, other) => one.ms - other.ms);
    const { from, ms } = sorted[Math.floor((sorted.length - 1) / 2)];
    const column = (time) => time.toFixed(1).padStart(7);
    const lines = spans
      .filter((span) => span.from >= from && span.from <= from + ms)
      .map((span) => `${column(span.from - from)} ${column((span.to ?? span.from) - span.from)}  ${span.what}`);
    return ['     at    took', ...lines, `${column(ms)}          the client has the reply`].join('\n');
  }
  return { clock, timeline };
}
