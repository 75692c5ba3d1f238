// What masking by value adds to an observation. `npm run bench:secrets`
// A page script masks only its own site's secrets, so the same page on two sites shows its share. The broker's share
// is in both, and is timed here on the same reply.
import { cpus, loadavg } from 'node:os';
import { maskKnown, rememberSecrets } from '../../runtime/common/known-secrets.ts';
import { outcomesOf } from '../harness/results.ts';
import { startStack } from '../harness/stack.ts';
import { interleaved, spreadOf, timed } from './peers/measure.ts';
import { tableOf } from './peers/pages.ts';

const ROUNDS = 300;
const PASSWORDS = ['correct horse battery staple', 'Tr0ub4dor&3', 'e9!Kq2#vLx7@pW4z'];
const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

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
    { name: 'masking', tab: await stack.claim(url, { background: true }) },
    { name: 'plain', tab: await stack.claim(url.replace(origin, otherOrigin), { background: true }) },
  ];
  const observe = ({ tab }) => tab.observe({ mode: 'ax' });
  const { masking, plain } = await interleaved(tabs, ROUNDS, (each) => timed(() => observe(each)));
  const reply = await observe(tabs[0]);
  const inBroker = [];
  for (let round = 0; round < ROUNDS; round++) inBroker.push(await timed(() => maskKnown(reply)));
  const without = plain.median - spreadOf(inBroker).median;
  const added = (100 * (masking.median / without - 1)).toFixed(1);
  console.log(
    `${elements} elements: ${without.toFixed(2)} ms without, ${masking.median.toFixed(2)} ms with: ${added}%`,
  );
}

const stack = await startStack({ env: { REINS_VAULT_PASSPHRASE: 'benchmark' } });
try {
  await useSecrets(stack);
  for (const elements of [100, 10_000]) await measure(stack, elements);
  console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
} finally {
  await stack.close();
}
