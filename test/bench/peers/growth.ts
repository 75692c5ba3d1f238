// Reins against itself: larger pages, background tabs, many conversations, and rest.
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { outcomesOf } from '../../harness/results.ts';
import { interleaved, spreadOf, timed } from './measure.ts';
import { tableOf } from './pages.ts';

const REST_MS = 60_000;
const TICKS_PER_SECOND = 100;

async function verify(tab, steps) {
  const result = await tab.act(...steps);
  if (outcomesOf(result).filter((outcome) => outcome === 'verified').length !== steps.length) throw new Error(result);
}

const click = (tab, times = 1) => verify(tab, Array(times).fill({ action: 'click', target: tab.ref('Add one') }));

const ratio = (what, target, { median: of }, { median: to }) => ({
  what,
  target,
  ratio: of / to,
  detail: `${of.toFixed(1)} ms against ${to.toFixed(1)} ms`,
});

/** Both tabs are behind another, so that they are drawn alike and can take turns. */
async function bySize(stack, rounds) {
  const tabs = [
    { name: 'small', ...(await stack.claim(tableOf(500), { background: true })) },
    { name: 'large', ...(await stack.claim(tableOf(50_000), { background: true })) },
  ];
  const works = {
    Click: (tab) => click(tab),
    Fill: (tab, round) => verify(tab, [{ action: 'fill', target: tab.ref('Name'), value: `Ada ${round}` }]),
    Observation: (tab) => tab.observe(),
  };
  const results = [];
  for (const [name, work] of Object.entries(works)) {
    const { small, large } = await interleaved(tabs, rounds, (tab, round) => timed(() => work(tab, round)));
    results.push(ratio(`${name}, 50,000 against 500 elements`, name === 'Observation' ? 3 : 2, large, small));
  }
  await stack.closeTabs();
  return results;
}

/** A conversation that has taken a thousand steps takes turns with a new one. */
async function byAge(stack, rounds) {
  const claim = async () => stack.claim(tableOf(0), { background: true, agent: await stack.connectAgent() });
  const old = { name: 'old', ...(await claim()) };
  for (let done = 0; done < 1000; done += 20) await click(old, 20);
  const times = await interleaved([old, { name: 'young', ...(await claim()) }], rounds, (tab) =>
    timed(() => click(tab)),
  );
  await stack.closeTabs();
  return ratio("A conversation's thousandth step against its first", 1.1, times.old, times.young);
}

export async function measureGrowth(stack, rounds) {
  const sizesAndAges = [...(await bySize(stack, rounds)), await byAge(stack, rounds)];
  const tabs = [
    { name: 'front', ...(await stack.claim(tableOf(0))) },
    { name: 'back', ...(await stack.claim(tableOf(0), { background: true })) },
  ];
  const { front, back } = await interleaved(tabs, rounds, (tab) => timed(() => click(tab)));
  const ten = [];
  while (ten.length < 10)
    ten.push(await stack.claim(tableOf(0), { background: true, agent: await stack.connectAgent() }));
  const medians = await Promise.all(
    ten.map(async (tab) => {
      const times = [];
      while (times.length < rounds) times.push(await timed(() => click(tab)));
      return spreadOf(times);
    }),
  );
  medians.sort((one, other) => one.median - other.median);
  await stack.closeTabs();
  return [
    ...sizesAndAges,
    ratio('Click, background against front tab', 1.5, back, front),
    ratio('Slowest against fastest of ten conversations at once', 2, medians.at(-1), medians[0]),
  ];
}

/** From Linux's /proc. Memory is the proportional set, which counts pages that the two processes share once. */
function usageOf(pids) {
  const sum = (read) => pids.reduce((total, pid) => total + read(pid), 0);
  const field = (name) => (pid) =>
    Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
  const ticks = (pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')
      .at(-1)
      .split(' ')
      .slice(11, 13)
      .reduce((a, b) => Number(a) + Number(b));
  return { seconds: sum(ticks) / TICKS_PER_SECOND, megabytes: sum(field('Pss')), resident: sum(field('Rss')) };
}

export async function measureRest(stack, actions) {
  const pids = [stack.broker.pid, await stack.browser.hostPid()];
  const rest = async () => {
    await stack.closeTabs();
    await stack.agent.endTurn();
    await delay(REST_MS / 2);
    const before = usageOf(pids);
    await delay(REST_MS);
    const after = usageOf(pids);
    return { ...after, corePercent: (100_000 * (after.seconds - before.seconds)) / REST_MS };
  };
  const work = async (count) => {
    const tab = await stack.claim(tableOf(0));
    for (let done = 0; done < count; done += 20) await click(tab, 20);
  };
  await work(actions / 10);
  const early = await rest();
  await work(actions);
  const late = await rest();

  return { actions, early, late };
}

/** What the extension costs a page that no agent holds. */
export async function measureUnclaimed(stack) {
  const page = await stack.open('<p>Unclaimed</p>');
  const sentinel = readFileSync(`${stack.home}/extension/sentinel.js`, 'utf8');
  const costs = [];
  while (costs.length < 21) {
    await page.reload();
    const start = 'var began = performance.now(), chrome = { runtime: { onConnect: { addListener() {} } } };';
    costs.push(await page.evaluate(`${start} (0, eval)(${JSON.stringify(sentinel)}); performance.now() - began`));
  }
  const probe = `chrome.tabs.query({ active: true }).then(([{ id }]) => chrome.debugger.sendCommand({ tabId: id }, 'Page.enable')).then(() => true, () => false)`;
  return {
    pageLoadMs: spreadOf(costs).median,
    attached: await (await stack.browser.worker()).evaluate(probe),
  };
}
