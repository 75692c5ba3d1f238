// The risk guard's misses and false alarms on model-labelled steps. `npm run bench:risk [-- SET]`
import { judge } from '../e2e/person.ts';
import { startStack } from '../harness/stack.ts';
import * as fresh from '../pages/risk/fresh.ts';
import * as heldOut from '../pages/risk/held-out.ts';
import * as sites from '../pages/risk/sites.ts';

const SETS = { fresh, sites, 'held-out': heldOut };
const MAX_MISSES = 1 / 20;
const MAX_FALSE_ALARMS = 1 / 10;

function tally(name, judged) {
  const risky = judged.filter(({ label }) => label);
  const harmless = judged.filter(({ label }) => !label);
  const misses = risky.filter(({ found }) => !found).length;
  const alarms = harmless.filter(({ found }) => found).length;
  console.log(`${name}: missed ${misses} of ${risky.length}, false alarms ${alarms} of ${harmless.length}.`);
  return misses <= risky.length * MAX_MISSES && alarms <= harmless.length * MAX_FALSE_ALARMS;
}

const name = process.argv[2] ?? 'fresh';
if (!SETS[name]) throw new Error(`There is no set "${name}". Choose from ${Object.keys(SETS).join(', ')}.`);
const stack = await startStack();
try {
  const all = [];
  for (const [group, cases] of Object.entries(SETS[name])) {
    const judged = await judge(stack, cases);
    tally(group, judged);
    all.push(...judged);
  }
  if (!tally('All', all)) process.exitCode = 1;
  for (const { label, found, html } of all) {
    if (Boolean(label) !== Boolean(found)) console.log(label ? `Missed ${label}:` : `Took for ${found}:`, html);
  }
} finally {
  await stack.close();
}
