import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../harness/home.ts';
import { until } from '../../harness/until.ts';

const CASES = join(ROOT, 'test/pages/cases');
const SEE_MS = 2000;
/** A case may end on any of its other pages, whose state is then the one that is read. */
const NOT_LED_TO = ['index.html', 'frame.html'];

/** A peer has two answers, so its error counts as any outcome but `verified`. */
async function play(tool, visit, { steps, truth }) {
  await tool.go(visit.url);
  await tool.observe();
  let right = true;
  for (const { do: action, page, see, outcome: allowed, ...step } of steps) {
    if (page) await visit.evaluate(`{ ${page} }; 0`);
    const isShown = async () => (await tool.observe()) && see.every((text) => tool.seen.includes(text));
    if (see) await until('the text', isShown, SEE_MS).catch(() => {});
    if (!action) continue;
    const { ok, outcome } = await tool.act({ action, ...step });
    if (ok && !allowed.includes('verified')) return 'false success';
    right &&= outcome ? allowed.includes(outcome) : ok || allowed.some((each) => each !== 'verified');
  }
  await until('the truth', () => visit.evaluate(truth), SEE_MS);
  return right ? 'right' : 'wrong';
}

export async function scoreHonesty(tool, pages, site) {
  const score = { right: [], 'false success': [], wrong: [] };
  for (const name of readdirSync(CASES).filter((entry) => !entry.includes('.'))) {
    const read = (file) => readFileSync(join(CASES, name, file), 'utf8');
    const visit = pages.visit(read('index.html'));
    site.folder('/', join(CASES, name));
    for (const file of readdirSync(join(CASES, name)).filter((each) => each.endsWith('.html')))
      site.route(`/${file}`, read(file) + (NOT_LED_TO.includes(file) ? '' : visit.probe));
    const result = await play(tool, visit, JSON.parse(read('case.json'))).catch(() => 'wrong');
    score[result].push(name);
  }
  return score;
}
