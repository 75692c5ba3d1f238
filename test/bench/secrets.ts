// What masking by value adds to an observation. `npm run bench:secrets`
// A page script masks only its own site's secrets, so the same page on two sites shows its share. The broker's share
// is in both, and is timed here on the same reply.
import { cpus, loadavg } from 'node:os';
import { maskKnown, rememberSecrets } from '../../runtime/common/known-secrets.ts';
import { outcomesOf } from '../harness/results.ts';
import { startStack } from '../harness/stack.ts';
import { timed } from './peers/measure.ts';
import { tableOf } from './peers/pages.ts';

const ROUNDS = 300;
const PASSWORDS = ['correct horse battery staple', 'Tr0ub4dor&3', 'e9!Kq2#vLx7@pW4z'];
const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

/** The tenth percentile. Other work on the machine moves the median by more than masking does. */
const undisturbed = (times) => times.toSorted((one, other) => one - other)[Math.floor(times.length / 10)];

async function useSecrets(stack) {
  const store = (name, input, ...flags) =>
    stack.must('secret', 'set', name, '--origin', stack.site.origin, '--no-ask', ...flags, { input });
  for (const [index, password] of PASSWORDS.entries()) await store(`password${index}`, password);
  await store('code', SEED, '--totp');
  const tab = await stack.claim('<input id=password type=password><input id=code autocomplete=one-time-code>');
  const fills = PASSWORDS.map((_, index) => ({ action: 'fill', target: 'css=#password', secret: `password${index}` }));
  const reply = await tab.act(...fills, { action: 'fill', target: 'css=#code', secret: 'code' });
  if (outcomesOf(reply).some((outcome) => outcome !== 'verified')) throw new Error(reply);
  const known = [...PASSWORDS, SEED].map((value) => ({ value, origins: [], isCode: false }));
  rememberSecrets([...known, { value: await tab.value('#code'), origins: [], isCode: true }]);
}

async function measure(stack, elements) {
  const { origin, otherOrigin } = stack.site;
  const url = stack.site.page(tableOf(elements));
  const tabs = [
    { times: [], tab: await stack.claim(url, { background: true }) },
    { times: [], tab: await stack.claim(url.replace(origin, otherOrigin), { background: true }) },
  ];
  const observe = ({ tab }) => tab.observe({ mode: 'ax' });
  for (let round = 0; round < ROUNDS; round++) {
    for (const each of round % 2 ? tabs : tabs.toReversed()) each.times.push(await timed(() => observe(each)));
  }
  const reply = await observe(tabs[0]);
  const inBroker = [];
  for (let round = 0; round < ROUNDS; round++) inBroker.push(await timed(() => maskKnown(reply)));
  const [masking, plain, broker] = [...tabs.map(({ times }) => times), inBroker].map(undisturbed);
  const added = (100 * (masking / (plain - broker) - 1)).toFixed(1);
  const [without, total] = [plain - broker, masking].map((ms) => ms.toFixed(2));
  console.log(`${elements} elements: ${without} ms without, ${total} ms with: ${added}%`);
  console.log(`  One pass over its reply of ${reply.length} characters takes ${broker.toFixed(3)} ms.`);
}

const stack = await startStack({ env: { REINS_VAULT_PASSPHRASE: 'benchmark' } });
try {
  await useSecrets(stack);
  for (const elements of [100, 10_000]) await measure(stack, elements);
  console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
} finally {
  await stack.close();
}
