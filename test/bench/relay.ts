// A verified click through the relay beside a local one, on one browser and in turns. `npm run bench:relay`
import { cpus, loadavg } from 'node:os';
import { farSide, startSshd } from '../harness/relay.ts';
import { startStack } from '../harness/stack.ts';
import { interleaved, timed } from './peers/measure.ts';

const ROUNDS = 60;
const COUNTER = '<button onclick="this.textContent++">0</button>';

const stack = await startStack();
try {
  const agents = {
    Local: stack.agent,
    'Local again, as a measure of noise': await stack.connectAgent(),
    'Through a plain relay': await farSide(stack).connectAgent(),
    'Through sshd on loopback': await farSide(stack, await startSshd(stack)).connectAgent(),
  };
  const ways = [];
  for (const [name, agent] of Object.entries(agents)) ways.push({ name, tab: await stack.claim(COUNTER, { agent }) });

  const times = await interleaved(ways, ROUNDS, async ({ name, tab }, round) => {
    await tab.page.bringToFront();
    let result = '';
    const ms = await timed(async () => {
      result = await tab.act({ action: 'click', target: 'css=button' });
    });
    const clickedOnce = (await tab.text('button')) === String(round + 1);
    if (!result.startsWith('verified') || !clickedOnce) throw new Error(`${name}: ${result}`);
    return ms;
  });

  console.log('| Click | Median, ms | p95, ms | Median over local |\n|---|---|---|---|');
  for (const [name, { median, p95 }] of Object.entries(times))
    console.log(`| ${name} | ${median.toFixed(1)} | ${p95.toFixed(1)} | ${(median / times.Local.median).toFixed(2)} |`);
  console.log(`\n${ROUNDS} clicks each. ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
} finally {
  await stack.close();
}
