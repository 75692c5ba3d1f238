// Each tool behind one small interface, used as a model would use it: look, pick a ref by its name, act.
//
//   go(url)                 opens a page
//   navigate(url)           opens a page and reads it
//   observe()               reads the page, text included
//   look(names)             the smallest look that should give refs for these names
//   act(step)               one step, with no look after it
//   run(steps, shows)       the steps in as few calls as the tool allows; with `shows`, until a reply has the result
//   ways                    the ways of looking that its docs offer. `way` is the one in use.
import { outcomesOf } from '../../harness/results.ts';

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\/]/g, '\\$&');
export const anyOf = (names) => names.map(escaped).join('|');

/** Counts the calls and the text that a model would read, and remembers the last look. */
export function toolOver(name, send, refPattern) {
  const tool = {
    name,
    refPattern,
    calls: [],
    seen: '',
    async call(method, input = {}) {
      const start = performance.now();
      const { content, isError } = await send(method, input);
      const ms = performance.now() - start;
      const text = content.flatMap((part) => part.text ?? []).join('\n');
      tool.calls.push({ method, ms, text, bytes: Buffer.byteLength(text) });
      if (process.env.VERBOSE) console.error(`> ${name} ${method} ${JSON.stringify(input)}\n${text.slice(0, 1500)}`);
      return { ok: !isError, text, image: content.find(({ type }) => type === 'image')?.data };
    },
    async see(method, input) {
      const reply = await tool.call(method, input);
      tool.seen = reply.text;
      return reply;
    },
    ref(label, nth = 0) {
      const lines = tool.seen.split('\n').filter((line) => refPattern.test(line));
      const isText = (line) => /StaticText|LabelText|InlineTextBox|heading|uid=\S+ "/.test(line);
      const named = lines.filter((line) => line.includes(`"${label}"`) || line.includes(`"${label} "`));
      const found = [named.filter((line) => !isText(line)), named, lines.filter((line) => line.includes(label))].find(
        (some) => some.length > nth,
      );
      return found && refPattern.exec(found[nth])[1];
    },
    refOf: ({ ref, name: label, nth }) => ref ?? (label && tool.ref(label, nth)),
    async navigate(url) {
      await tool.go(url);
      await tool.observe();
    },
  };
  return tool;
}

/** A tab in front, as the peers have. Puppeteer is given no page for it, so it switches on no domain that would slow it. */
export async function openWindow(stack, url) {
  const session = await stack.browser.puppeteer.target().createCDPSession();
  const { targetId } = await session.send('Target.createTarget', { url, newWindow: true, width: 1280, height: 807 });
  await session.detach();
  return targetId;
}

/** Reins over MCP, through the broker, its journal, the native host and the extension. */
export async function reins(stack, name = 'Reins') {
  const { agent } = stack;
  const tool = toolOver(name, agent.callRaw, /\[(e\d+)\]/);
  const home = stack.site.page('<p>Start</p>');
  const targetId = await openWindow(stack, home);
  await agent.claim(home);

  const targetOf = (target) => tool.refOf(target) ?? (target.name && `text=${target.name}`);
  function stepOf(step) {
    const { action, value, to, accept } = step;
    if (action === 'dialog') return { action, value: accept ? 'accept' : 'dismiss', text: value };
    return {
      action: action === 'download' ? 'click' : action,
      target: targetOf(step),
      value,
      to: targetOf({ name: to }),
    };
  }
  async function run(steps) {
    const { text } = await tool.call('browser_act', { steps: steps.map(stepOf) });
    tool.seen += `\n${text.match(/^\+ .*/gm)?.join('\n') ?? ''}`;
    const outcomes = outcomesOf(text);
    return { ok: outcomes.every((outcome) => outcome === 'verified'), outcome: outcomes[0], text };
  }
  const page = async () =>
    (await stack.browser.puppeteer.waitForTarget(({ _targetId }) => _targetId === targetId)).page();
  const go = (url) => tool.see('browser_navigate', { to: url });
  return Object.assign(tool, {
    workspace: agent.workspace,
    ways: ['whole', 'search'],
    go,
    navigate: go,
    observe: () => tool.see('browser_observe'),
    look: (names) => tool.see('browser_observe', tool.way === 'search' && names ? { query: `/${anyOf(names)}/` } : {}),
    act: (step) => run([step]),
    run,
    screenshot: async () => Buffer.from((await tool.call('browser_screenshot')).image, 'base64'),
    evaluate: async (expression) => (await page()).evaluate(expression),
    close: () => agent.endTurn(),
  });
}
