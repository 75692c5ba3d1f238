import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import type { StepArguments } from '../../runtime/protocol/actions/step.ts';
import type { ToolName } from '../../runtime/protocol/tools/tools.ts';
import { distFile } from '../package-files.ts';
import type { Shop } from './shop.ts';

const indented = (text: string): string => text.trimEnd().replace(/^/gm, '    ');

/** Plays an agent's part with the real tools. Throws if an answer is not the one that the shop has earned. */
export async function takeTour({
  client,
  shop,
  home,
  pauseMs,
}: {
  client: BrokerClient;
  shop: Shop;
  home: string;
  pauseMs: number;
}): Promise<void> {
  async function call(tool: ToolName, input: object): Promise<string> {
    const { text } = await client.callTool({
      conversation: { client: 'mcp', name: 'demo', label: 'Reins demo' },
      policy: { approvalMode: 'per-lease' },
      tool,
      input,
      async ask(question) {
        console.log(indented(`Reins asks you: ${question.text.en}\nThe demo answers yes for you.`));
        return question.offers[0] ?? 'no';
      },
    });
    return text;
  }

  async function show(story: string, tool: ToolName, input: object, expected: RegExp): Promise<string> {
    await delay(pauseMs);
    console.log(`\n${story}\n  > ${tool} ${JSON.stringify(input)}`);
    const text = await call(tool, input);
    console.log(indented(text));
    if (!expected.test(text))
      throw new Error('That is not the answer that this step should get, so the demo ends here.');
    return text;
  }

  const act = (story: string, expected: RegExp, ...steps: StepArguments[]): Promise<string> =>
    show(story, 'browser_act', { steps }, expected);

  await show(
    'You have a shop open. The agent sees no tab on a site that you have not allowed.',
    'browser_tabs',
    {},
    /not shown/,
  );
  const page = await show(
    'It asks for the shop, and reads it.',
    'browser_tabs',
    { action: 'claim', url: shop.url },
    /Place order/,
  );
  const ref = (name: string): string | undefined => new RegExp(`"${name}" \\[(e\\d+)\\]`).exec(page)?.[1];

  await act('A click counts only when its effect is seen.', /^verified/, {
    action: 'click',
    target: ref('Add Oolong'),
  });
  await act('A dialog has opened over the form. Reins will not click through it, and says why.', /^refused COVERED/, {
    action: 'click',
    target: ref('Place order'),
  });
  await act(
    'The agent closes the dialog and fills in the form, in one call.',
    /^(verified .*\n?){3}/,
    { action: 'click', target: 'role=button "No thanks"' },
    { action: 'fill', target: ref('Email'), value: 'tea@shop.test' },
    { action: 'check', target: ref('Gift wrap'), value: true },
  );
  await act('This button is dead. Reins does not call that a success.', /^no_effect/, {
    action: 'click',
    target: ref('Save for later'),
  });
  await act('The agent orders, and says what it expects to see.', /^verified/, {
    action: 'click',
    target: ref('Place order'),
    expect: { text: 'on its way' },
  });
  await show(
    'You will want that again, so the agent saves it as a routine: the verified steps, with the address as an input.',
    'browser_routine',
    { action: 'save', name: 'order-tea', inputs: { email: 'tea@shop.test' }, outputs: { order: 'Order {1}' } },
    /^Saved/,
  );
  await show('Its turn ends, and the tab is yours again.', 'browser_tabs', { action: 'end_turn' }, /^(?!refused)/);

  // Not a blocking call, because this process serves the shop.
  const env = { ...process.env, REINS_HOME: home };
  async function reins(story: string, ...args: string[]): Promise<void> {
    await delay(pauseMs);
    console.log(`\n${story}\n  > reins ${args.join(' ')}`);
    console.log(indented((await promisify(execFile)(process.execPath, [distFile('cli.js'), ...args], { env })).stdout));
  }
  await reins(
    'The same job for someone else, with no model and no question.',
    'run',
    'order-tea',
    '--set',
    'email=cup@shop.test',
  );

  console.log("\nWhat the shop's own server received:");
  for (const order of shop.orders) console.log(indented(JSON.stringify(Object.fromEntries(order))));
  if (shop.orders.length !== 2)
    throw new Error(`The shop should have exactly two orders, and has ${shop.orders.length}.`);

  await reins('The journal of all this, replayed with no browser:', 'replay');
  console.log('\nTo use Reins in your own browser, run `reins setup` (in a clone: `npx reins setup`).');
  await delay(pauseMs * 2);
}
