// Reins beside its peers. It prints Markdown tables, and a whole run of the steps redraws docs/images/benchmark.svg.
//
//   npm run bench -- [PART]… [--rows WORDS] [--tools WORDS] [--rounds N] [--before FOLDER] [--profile]
//
// The parts are steps, bytes, jobs, honesty, gates, growth and rest. --rows and --tools choose by a regular expression.
// --before compares with a built checkout of another commit, and --profile shows where the time of Reins goes.
// With VERBOSE=1 it shows each call and reply.
import { writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { ROOT } from '../../harness/home.ts';
import { startStack } from '../../harness/stack.ts';
import { floor } from './floor.ts';
import { measureGrowth, measureRest, measureUnclaimed } from './growth.ts';
import { scoreHonesty } from './honesty.ts';
import { installPeers, VERSIONS } from './install.ts';
import { playJobs } from './jobs.ts';
import { takeTurns } from './measure.ts';
import { servePages } from './pages.ts';
import { PEERS } from './peers.ts';
import { profiler } from './profile.ts';
import * as report from './report.ts';
import { rowsOn, startRow } from './steps.ts';
import { countBytes } from './tasks.ts';
import { reins } from './tools.ts';

const PARTS = ['steps', 'bytes', 'jobs', 'honesty', 'gates', 'growth', 'rest'];
const HEADLESS = { browser: { headless: true } };
/** For each row and peer, unless --rounds is given. */
const ROW_MS = 5000;

const text = { type: 'string' };
const { values: options, positionals: parts } = parseArgs({
  allowPositionals: true,
  options: { rows: text, tools: text, rounds: text, before: text, profile: { type: 'boolean' } },
});
const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`No part is called "${unknown}". Choose from ${PARTS.join(', ')}.`);
const rounds = Number(options.rounds ?? 28);
if (!(Number.isInteger(rounds) && rounds > 0)) throw new Error('--rounds takes a whole number, such as 10.');

const wants = (part) => parts.length === 0 || parts.includes(part);
const wantsRow = (name) => new RegExp(options.rows ?? '', 'i').test(name);
const wantsTool = (name) => new RegExp(options.tools ?? (options.before ? '^$' : ''), 'i').test(name);
const peers = Object.entries(PEERS).filter(([name]) => wantsTool(name));
const print = (lines) => console.log(`${lines}\n`);

function starterOf(stack, name) {
  async function start(url) {
    const agent = await stack.connectAgent();
    const seen = await agent.call('browser_tabs', { action: 'open', url });
    return { seen, close: () => agent.endTurn().finally(agent.close) };
  }
  return { name, start };
}

/** Another commit is started by its own harness, which speaks its broker's protocol. */
async function startEarlierStack(folder) {
  const outfile = resolve(folder, '.cache/bench/stack.mjs');
  const entryPoints = [resolve(folder, 'test/harness/stack.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return (await import(pathToFileURL(outfile).href)).startStack(HEADLESS);
}

/** Reins takes turns with one other tool at a time, so that no more than two browsers share the machine. */
async function timeSteps(stack, ours, pages) {
  const rows = rowsOn(pages).filter(({ work }) => wantsRow(work));
  const starts = [startRow(pages)].filter(({ work }) => wantsRow(work));
  const results = new Map([...rows, ...starts].map((row) => [row, { ...row, pairs: {} }]));
  async function compare(chosen, pair) {
    for (const row of chosen) {
      const limitMs = options.rounds ? undefined : ROW_MS;
      results.get(row).pairs[pair[1].name] = await takeTurns(pair, rounds, row.trial, limitMs);
      for (const tool of pair) tool.calls = [];
    }
  }
  const ourStarter = starterOf(stack, 'Reins');

  for (const [name, connect] of peers) {
    const peer = await connect({ quick: true });
    await compare(rows, [ours, peer]).finally(peer.close);
    async function start(url) {
      const tool = await connect();
      await tool.navigate(url);
      return tool;
    }
    await compare(starts, [ourStarter, { name, start }]);
  }
  if (options.before) {
    const earlier = await startEarlierStack(options.before);
    try {
      await compare(rows, [ours, await reins(earlier, 'Before')]);
      await compare(starts, [ourStarter, starterOf(earlier, 'Before')]);
    } finally {
      await earlier.close();
    }
  }
  if (wantsTool(report.FLOOR)) {
    const raw = await floor(stack);
    const withFloor = rows.filter(({ hasFloor }) => hasFloor);
    await compare(withFloor, [ours, raw]).finally(raw.close);
  }
  print(report.stepsTable([...results.values()]));
  if (!options.rows && !options.tools && !options.before)
    writeFileSync(join(ROOT, 'docs/images/benchmark.svg'), report.chartOf([...results.values()]));
}

async function profileOf(stack, ours, pages) {
  const { clock, timeline } = await profiler(stack);
  for (const { work, trial } of rowsOn(pages, clock).filter(({ work }) => wantsRow(work))) {
    await takeTurns([ours], rounds, trial, ROW_MS);
    print(`${ours.name}: ${work}\n${await timeline()}`);
  }
}

async function profileSteps(stack, ours, pages) {
  await profileOf(stack, ours, pages);
  if (!options.before) return;
  const earlier = await startEarlierStack(options.before);
  await profileOf(earlier, await reins(earlier, 'Before'), pages).finally(earlier.close);
}

/** What `measure` gives for Reins and then for each peer. */
async function forEachTool(ours, measure) {
  const results = { Reins: await measure(ours) };
  for (const [name, connect] of peers) {
    const peer = await connect();
    results[name] = await measure(peer).finally(peer.close);
  }
  return results;
}

async function besidePeers(stack) {
  const pages = await servePages(stack.site);
  const ours = await reins(stack);
  try {
    if (wants('steps')) await (options.profile ? profileSteps : timeSteps)(stack, ours, pages);
    if (wants('bytes')) {
      const results = await forEachTool(ours, (tool) => countBytes(tool, pages, wantsRow));
      print(`${report.bytesTable(results)}\n\n${report.callsTable(results)}`);
    }
    if (wants('jobs')) {
      const results = await forEachTool(ours, (tool) => playJobs(tool, stack.scratch, wantsRow));
      print(`${report.jobsTable(results)}\n\n${report.callsTable(results)}`);
    }
    if (wants('honesty'))
      print(report.honestyTable(await forEachTool(ours, (tool) => scoreHonesty(tool, pages, stack.site))));
  } finally {
    await ours.close();
    pages.close();
  }
}

/** The gates that the work so far has not touched: the person taking over, and tabs left at the end of a turn. */
async function gates(stack) {
  for (let turn = 0; turn < 20; turn++) {
    const url = stack.site.page('<p>Agent tab</p>');
    await stack.agent.call('browser_tabs', { action: 'open', url });
    const tab = await stack.claim('<p>Their tab</p>');
    await tab.page.keyboard.press('a');
    await tab.observe();
    await stack.closeTabs();
    await stack.agent.endTurn();
    const client = stack.client();
    const conversation = { client: 'dsh', name: `turn-${turn}`, label: 'bench' };
    await client.request('tool.call', {
      call: 'open',
      conversation,
      policy: {},
      tool: 'browser_tabs',
      input: { action: 'open', url },
    });
    await client.request('conversation.shown', { name: 'another' });
    await client.request('conversation.event', { conversation, type: 'turn.ended' });
  }
  print(await stack.must('journal', 'stats'));
}

installPeers();
const stack = await startStack(HEADLESS);
try {
  const versions = Object.entries(VERSIONS).map((entry) => entry.join(' '));
  print(
    `${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}; Node ${process.version}; ${await stack.browser.puppeteer.version()}; ${versions.join(', ')}`,
  );
  if (['steps', 'bytes', 'jobs', 'honesty'].some(wants)) await besidePeers(stack);
  if (wants('gates')) await gates(stack);
} finally {
  await stack.close();
}
for (const [part, measure] of Object.entries({
  growth: async (fresh) =>
    `${report.growthTable(await measureGrowth(fresh, rounds))}\n\n${report.unclaimedLine(await measureUnclaimed(fresh))}`,
  rest: async (fresh) => report.restTable(await measureRest(fresh, 10_000)),
})) {
  if (!wants(part)) continue;
  // With a window, since only then does Chrome hold background tabs back.
  const fresh = await startStack();
  print(await measure(fresh).finally(fresh.close));
}
process.exit(0);
