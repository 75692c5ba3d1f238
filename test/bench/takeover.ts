// Interruptions by real X input, agent steps that must not interrupt, and turns that must not leak a tab.
// `npm run bench:takeover`
import { cpus, loadavg } from 'node:os';
import { endTurns, interrupt, WAYS_TO_END, work } from '../e2e/person-runs.ts';
import { outcomesOf } from '../harness/results.ts';
import { startStack } from '../harness/stack.ts';

const TARGET_MS = 50;
const count = (items, test) => items.filter(test).length;

const RUNS = {
  async interruptions(stack) {
    const trials = await interrupt(stack, 100);
    const times = trials.map(({ ms }) => ms).sort((one, other) => one - other);
    const [median, p95, longest] = [49, 94, 99].map((rank) => times[rank].toFixed(1));
    const [missed, late] = [count(trials, ({ noticed }) => !noticed), count(trials, ({ sentAfter }) => sentAfter[0])];
    console.log(`100 interruptions: ${missed} missed, ${late} with new input after the extension heard.`);
    console.log(`Press to extension: median ${median} ms, p95 ${p95} ms (target ${TARGET_MS}), longest ${longest} ms.`);
    return missed + late === 0 && p95 < TARGET_MS;
  },
  async actions(stack) {
    const results = await work(stack, 1000);
    const outcomes = results.flatMap(outcomesOf).filter((outcome) => outcome !== 'skipped');
    const interrupted = count(results, (result) => result.includes('INTERRUPTED'));
    const verified = count(outcomes, (outcome) => outcome === 'verified');
    console.log(`${outcomes.length} agent steps: ${verified} verified, ${interrupted} false interruptions.`);
    return interrupted === 0 && outcomes.length === 1000;
  },
  async turns(stack) {
    const leaks = await endTurns(stack, 100);
    console.log([`100 turns, ended in ${WAYS_TO_END} ways: ${leaks.length} left a tab or group.`, ...leaks].join('\n'));
    return leaks.length === 0;
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNS)) {
  if (!RUNS[name]) throw new Error(`There is no run "${name}". Choose from ${Object.keys(RUNS).join(', ')}.`);
  const stack = await startStack();
  if (!(await RUNS[name](stack).finally(stack.close))) process.exitCode = 1;
}
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
