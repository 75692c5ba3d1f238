// A routine made in Gitea files 200 issues from a sheet, while the broker, the browser and the command are killed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { GITEA_USER } from '../apps/servers.ts';
import { startBrowser } from '../harness/browser.ts';

const ROWS = Number(process.env.ROWS ?? 200);
const KILLS = Number(process.env.KILLS ?? 20);
const SEED = Number(process.env.SEED ?? 1);
const VICTIMS = ['broker', 'browser', 'command'];

const titleOf = (row) => `Leak ${row} in the pond`;
const bodyOf = (row) => `It loses ${row} cm; "a lot", they say.\nSeen by Zoë.`;

async function sessionCookies({ origin }) {
  const body = new URLSearchParams({ user_name: GITEA_USER.name, password: GITEA_USER.password });
  const response = await fetch(`${origin}/user/login`, { method: 'POST', body, redirect: 'manual' });
  return response.headers.getSetCookie().map((cookie) => {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie);
    return { name, value, domain: new URL(origin).hostname, path: '/' };
  });
}

/** Files one issue as an agent would, and saves that. Gives the session's cookies. */
export async function makeRoutine({ agent, browser }, gitea) {
  const cookies = await sessionCookies(gitea);
  await browser.puppeteer.setCookie(...cookies);
  await gitea.api('/api/v1/user/repos', { name: 'pond', auto_init: true, readme: 'Default' });
  const inputs = { title: 'The first report', body: 'Filed by the agent.' };
  agent.answer = ({ requestedSchema }) => requestedSchema.properties.allow.enum[0];
  await agent.call('browser_tabs', { action: 'open', url: `${gitea.origin}/ada/pond/issues/new` });
  await agent.call('browser_wait', { text: 'Drop files or click here to upload' });
  const acted = await agent.act(
    { action: 'fill', target: 'role=textbox "Title"', value: inputs.title },
    { action: 'fill', target: 'role=textbox "Leave a comment"', value: inputs.body },
    { action: 'click', target: 'role=button "Create Issue"' },
  );
  const saved = await agent.call('browser_routine', { action: 'save', name: 'issue', inputs, outputs: { number: 1 } });
  if (!saved.startsWith('Saved')) throw new Error(`${acted}\n${saved}`);
  console.log(saved);
  await agent.endTurn();
  return cookies;
}

export async function issuesIn(gitea) {
  const issues = [];
  for (let page = 1; ; page++) {
    const some = await gitea.api(`/api/v1/repos/ada/pond/issues?state=all&limit=50&page=${page}`);
    if (some.length === 0) return issues;
    issues.push(...some);
  }
}

/** Each kill comes after a share of its stretch of the rows, and then a share of a row's time. */
function plannedKills() {
  const share = fc.noBias(fc.integer({ min: 0, max: 999 })).map((thousandths) => thousandths / 1000);
  return fc.sample(fc.tuple(share, share), { seed: SEED, numRuns: KILLS }).map(([ofStretch, ofRow], index) => ({
    victim: VICTIMS[index % VICTIMS.length],
    afterRow: 2 + Math.floor((ROWS / KILLS) * (index + ofStretch * 0.7)),
    ofRow,
  }));
}

/** Runs the command once, and makes the kill if its moment comes. */
async function runUntil(stack, sheet, kill, pace) {
  const command = stack.spawn('run', 'issue', '--each', sheet, '--json');
  let printed = '';
  let lastRowAt = 0;
  let killing = null;
  command.stdout.on('data', (text) => (printed += text));
  for await (const line of createInterface({ input: command.stderr })) {
    const row = Number(/\] row (\d+)/.exec(line)?.[1]);
    if (!row) continue;
    if (lastRowAt) pace.rowMs = performance.now() - lastRowAt;
    lastRowAt = performance.now();
    if (!kill || row < kill.afterRow) continue;
    const victim = { broker: stack.broker, browser: stack.browser.process, command }[kill.victim];
    killing ??= delay(kill.ofRow * pace.rowMs).then(() => victim.kill('SIGKILL'));
  }
  await Promise.all([command.ended, killing]);
  return { wasKilled: killing !== null, summary: printed ? JSON.parse(printed) : undefined, log: command.log };
}

export async function fileIssues(stack, gitea, cookies) {
  const rows = Array.from({ length: ROWS }, (_, index) => index + 2);
  const sheet = join(stack.scratch(), 'issues.csv');
  const lines = rows.map((row) => `${titleOf(row)};"${bodyOf(row).replaceAll('"', '""')}"\r\n`);
  writeFileSync(sheet, `\ufeffTitle;Body\r\n${lines.join('')}`);

  const pace = { rowMs: 1000 };
  for (const kill of plannedKills()) {
    const { wasKilled, log } = await runUntil(stack, sheet, kill, pace);
    if (!wasKilled) throw new Error(`The run ended before the ${kill.victim} was killed:\n${log.slice(-3000)}`);
    console.log(`Killed the ${kill.victim} ${kill.ofRow.toFixed(2)} of a row after row ${kill.afterRow}.`);
    if (kill.victim === 'broker') await stack.startBroker();
    if (kill.victim === 'browser') {
      await stack.browser.close();
      stack.browser = await startBrowser(stack, { profile: stack.browser.profile, install: false });
      await stack.browser.puppeteer.setCookie(...cookies);
    }
    await stack.connected();
  }
  const { summary } = await runUntil(stack, sheet, undefined, pace);

  const issues = await issuesIn(gitea);
  const results = summary.rows.map((result) => ({
    ...result,
    filed: issues.filter(({ title }) => title === titleOf(result.row)),
  }));
  const count = (test) => results.filter(test).length;
  const isRight = ({ filed: [issue], row, values }) =>
    issue?.body.replaceAll('\r\n', '\n') === bodyOf(row) && String(issue.number) === values.number;
  const figures = {
    rows: results.length,
    verified: count(({ outcome }) => outcome === 'verified'),
    'uncertain, and filed': count(({ outcome, filed }) => outcome === 'uncertain' && filed.length > 0),
    'uncertain, and missing': count(({ outcome, filed }) => outcome === 'uncertain' && filed.length === 0),
  };
  const faults = {
    doubled: count(({ filed }) => filed.length > 1),
    'missing, and not reported as uncertain': count(
      ({ outcome, filed }) => filed.length === 0 && outcome !== 'uncertain',
    ),
    'verified, with the wrong text or number': count((result) => result.outcome === 'verified' && !isRight(result)),
    'faults in the replay': (await stack.cli('replay')).code,
  };
  for (const [name, figure] of Object.entries({ ...figures, ...faults })) console.log(`${name}: ${figure}`);
  return results.length === ROWS && Object.values(faults).every((figure) => figure === 0);
}
