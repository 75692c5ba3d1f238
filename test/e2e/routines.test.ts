import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { until, useStack } from '../harness/index.ts';
import { ownEnv } from '../harness/own.ts';
import { refOf } from '../harness/results.ts';
import { CHANGE_THE_MEANING, KEEP_THE_MEANING, ORIGINAL } from '../pages/redesigns.ts';
import { paged, RANGE, recordsOf, tableOf } from '../pages/tables.ts';
import { openPopup } from './person.ts';

// The defaults: no site is allowed ahead, and each step is asked about. Nobody touches a page, so it needs no window.
const stack = useStack({
  broker: ['--access-mode', 'restricted'],
  agent: [],
  browser: { headless: true },
  env: ownEnv(),
});
const routine = (input) => stack.agent.call('browser_routine', input);
const fileOf = (name) => join(stack.home, 'routines', `${name}.json`);
const narrowestYes = ({ requestedSchema }) => requestedSchema.properties.allow.enum[0];
const open = (url) => stack.agent.call('browser_tabs', { action: 'open', url });

let credits = [];
/** Lets a test hold the site's answer back. */
let beforeAnswer = null;

beforeEach(() => {
  credits = [];
  beforeAnswer = undefined;
  stack.agent.answer = narrowestYes;
  stack.site.route('/members', ORIGINAL);
});

beforeAll(async () => {
  stack.site.route('/original', ORIGINAL);
  stack.site.route('/credits', async (request, response) => {
    credits.push(await text(request));
    const number = 7000 + credits.length;
    await beforeAnswer?.(credits.at(-1));
    response.end(String(number));
  });
});

const runCredit = (member, amount) => routine({ action: 'run', name: 'credit', inputs: { member, amount } });

test('a job is saved with one question, and then runs for other values with none', async () => {
  const { agent } = stack;
  const page = await open(`${stack.site.origin}/members`);
  await agent.act({ action: 'click', target: 'text=Nothing like this' });
  await agent.observe();
  await agent.act(
    { action: 'fill', target: refOf(page, 'Amount'), value: '125' },
    { action: 'click', target: refOf(page, 'Credit') },
    { action: 'click', target: 'role=button "Confirm"', expect: { text: 'Receipt 7001 was issued' } },
  );
  const save = { action: 'save', name: 'credit', inputs: { member: 'Ada', amount: 125 }, outputs: { receipt: '7001' } };

  agent.answer = 'decline';
  expect(await routine(save)).toMatch(/^refused APPROVAL_DENIED/);
  expect(await routine({})).toBe('No routine is saved.');

  Object.assign(agent, { answer: narrowestYes, asked: [] });
  expect(await routine(save)).toMatch(/^Saved/);
  expect(agent.asked).toEqual([expect.stringContaining(`on ${stack.site.origin} with no question`)]);
  expect(JSON.parse(readFileSync(fileOf('credit'), 'utf8')).steps).toMatchObject([
    { action: 'navigate' },
    { action: 'fill', target: { role: 'textbox', name: 'Amount', row: ['{{member}}'] }, value: '{{amount}}' },
    { action: 'click', target: { name: 'Credit', row: ['{{member}}'] }, evidence: expect.any(String) },
    { action: 'click', target: { name: 'Confirm', dialog: 'Credit a member' } },
    { action: 'read', name: 'receipt' },
  ]);

  await agent.endTurn();
  agent.asked = [];
  expect(await runCredit('Bob', '30')).toContain('receipt: "7002"');
  expect(credits).toEqual(['Ada 125', 'Bob 30']);
  expect(agent.asked).toEqual([]);
  // The yes was for the routine, and not for its site.
  agent.answer = 'decline';
  expect(await agent.observe()).toMatch(/^refused ORIGIN_DENIED/);
});

// One test, so that each run goes on in the tab of the last.
test('it runs after each redesign that keeps the meaning', async () => {
  for (const [redesign, html] of Object.entries(KEEP_THE_MEANING)) {
    stack.site.route('/members', html);
    expect.soft(await runCredit('Bob', '40'), redesign).toContain('every step was verified');
    expect.soft(credits.splice(0), redesign).toEqual(['Bob 40']);
  }
});

test('an edited routine asks again, and runs only after a yes', async () => {
  const saved = JSON.parse(readFileSync(fileOf('credit'), 'utf8'));
  writeFileSync(fileOf('credit'), JSON.stringify({ ...saved, timeoutMs: 0 }));
  stack.agent.answer = 'decline';
  expect(await runCredit('Cy', '1')).toMatch(/^refused APPROVAL_DENIED/);
  stack.agent.answer = narrowestYes;
  await runCredit('Cy', '2');
  await runCredit('Cy', '3');
  expect(credits).toEqual(['Cy 2', 'Cy 3']);
  expect(stack.agent.asked).toEqual(Array(2).fill(expect.stringContaining('was edited or imported')));
});

test.each(Object.entries(CHANGE_THE_MEANING))('it stops before input: %s', async (_, [html, allowed]) => {
  stack.site.route('/members', html);
  const report = await runCredit('Bob', '40');
  expect(report).toContain(`stopped at step ${allowed.length + 2} of 5`);
  const page = await stack.browser.pageAt('/members');
  const seen = await Promise.all(page.frames().map((frame) => frame.evaluate('seen')));
  expect({ seen: seen.flat(), credits, asked: stack.agent.asked }).toEqual({ seen: allowed, credits: [], asked: [] });
});

test('evidence of another kind stops it, and says that the input was sent', async () => {
  stack.site.route('/members', ORIGINAL.replace('return show(true)', "return location.assign('/original')"));
  expect(await runCredit('Bob', '40')).toMatch(/failed click .* evidence is of another kind.*may have been acted on/s);
});

test('an agent finishes a stopped run, and saves the mended routine', async () => {
  stack.site.route('/members', ORIGINAL.replace('>Confirm<', '>Book it<'));
  const report = await runCredit('Bob', '55');
  await stack.agent.act({ action: 'click', target: refOf(report, 'Book it') });
  expect(await routine({ action: 'save', name: 'mended' })).toMatch(/^Saved/);
  await routine({ action: 'run', name: 'mended', inputs: { member: 'Cy', amount: 66 } });
  expect(credits).toEqual(['Bob 55', 'Cy 66']);
});

describe('signing in', () => {
  const PASSWORD = 'tr0ub4dor-horse';
  let sent = [];
  beforeEach(() => {
    sent = [];
    stack.site.route('/session', async (request, response) => response.end(String(sent.push(await text(request)))));
  });
  const signIn = () =>
    stack.site.page(`<label>Password <input type="password"></label>
      <button onclick="fetch('/session', { method: 'POST', body: document.querySelector('input').value }).then(() => this.after('Welcome'))">Sign in</button>`);
  const press = { action: 'click', target: 'role=button "Sign in"' };

  test('a typed password is written nowhere', async () => {
    await open(signIn());
    await stack.agent.act({ action: 'fill', target: 'label=Password', value: PASSWORD }, press);
    const saved = await routine({ action: 'save', name: 'typed' });
    expect(await routine({ action: 'run', name: 'typed' })).toMatch(/^refused INVALID_ARGUMENT .*"password"/);
    const ran = await routine({ action: 'run', name: 'typed', inputs: { password: `${PASSWORD}2` } });
    expect(sent).toEqual([PASSWORD, `${PASSWORD}2`]);

    const written = ['routines', 'routine-state', 'journal'].flatMap((folder) =>
      readdirSync(join(stack.home, folder)).map((file) => readFileSync(join(stack.home, folder, file), 'utf8')),
    );
    expect([saved, ran, ...stack.agent.asked, ...written].join()).not.toContain(PASSWORD);
  });

  test('a secret goes by its name, and a run is not asked about it', async () => {
    await stack.must('secret', 'set', 'shop', '--origin', stack.site.origin, { input: 'st0red-in-the-vault' });
    await open(signIn());
    await stack.agent.act({ action: 'fill', target: 'label=Password', secret: 'shop' }, press);
    await routine({ action: 'save', name: 'stored' });
    expect(await stack.must('run', 'stored')).toContain('every step was verified');
    expect(sent).toEqual(Array(2).fill('st0red-in-the-vault'));
    expect(readFileSync(fileOf('stored'), 'utf8')).not.toContain('st0red');
  });

  test('a run hands over while a sign-in is asked for, and goes on', async () => {
    const form = `<input type="password" aria-label="Password">`;
    const button = `<button onclick="fetch('/session', { method: 'POST', body: 'ping' }).then(() => this.after('Pong'))">Ping</button>`;
    const url = stack.site.route('/gate', form + button);
    const popup = await openPopup(stack);
    await open(url);
    await Promise.all([
      stack.agent.call('browser_handoff', { reason: 'Please sign in', wait: true }),
      popup.press('Continue'),
    ]);
    await stack.agent.act({ action: 'click', target: 'text=Ping' });
    await routine({ action: 'save', name: 'gated' });
    await stack.agent.endTurn();

    const [handedOver] = await Promise.all([routine({ action: 'run', name: 'gated' }), popup.press('Continue')]);
    expect(handedOver).toContain('the person pressed Continue');
    stack.site.route('/gate', button);
    expect(await routine({ action: 'run', name: 'gated' })).toContain('not needed');
    expect(sent).toEqual(['ping', 'ping', 'ping']);
    await popup.page.close();
  });
});

test("a cookie notice may be gone, a page may cling, and a dialog's message must be the same", async () => {
  const notice = `<div style="position: fixed; bottom: 0">We use cookies. <button onclick="parentNode.remove()">Reject all</button></div>`;
  const form = (message) => `<script>onbeforeunload = (event) => event.preventDefault()</script>
    <button onclick="confirm('${message}') && fetch('/credits', { method: 'POST', body: 'yes' }).then(() => this.after('Noted'))">Note</button>`;
  await open(stack.site.route('/note', notice + form('Note ticket 4711?')));
  await stack.agent.act(
    { action: 'click', target: 'text=Reject all' },
    { action: 'click', target: 'role=button "Note"' },
    { action: 'dialog', value: 'accept' },
  );
  await routine({ action: 'save', name: 'note' });
  const runOn = (html) => stack.site.route('/note', html) && routine({ action: 'run', name: 'note' });

  expect(await runOn(form('Note ticket 4712?'))).toContain('every step was verified');
  expect(await runOn(form('Close ticket 4713?'))).toMatch(/^refused SIDE_EFFECT dialog: .*"Close ticket 4713\?"/m);
  expect(credits).toEqual(['yes', 'yes']);
});

test('a run follows the job into a tab that the page opens', async () => {
  await open(stack.site.page('<a href="/members" target="_blank">Members</a>'));
  await stack.agent.act({ action: 'click', target: 'text=Members' });
  const page = await stack.agent.claim('/members');
  await stack.agent.act(
    { action: 'click', target: refOf(page, 'Credit', 1) },
    { action: 'click', target: 'text=Confirm' },
  );
  await routine({
    action: 'save',
    name: 'two tabs',
    from: Number(/(\d+)\. navigate[^\n]*\n[^\n]*"Members"/.exec(await routine({ action: 'show' }))[1]),
  });
  expect(await routine({ action: 'run', name: 'two tabs' })).toContain('every step was verified');
  expect(credits).toEqual(['Bob ', 'Bob ']);
});

test("in the agent's own browser, Ctrl-C lets the row on its way finish and sends no more", async () => {
  const sheet = join(stack.scratch(), 'own.tsv');
  writeFileSync(sheet, 'member\nAda\nBob\n');
  const command = stack.spawn('run', 'credit', '--each', sheet, '--set', 'amount=9', '--browser', 'own');
  beforeAnswer = () =>
    command.kill('SIGINT') && until('the command to hear', () => command.log.includes('Stopping after'));
  expect(await command.ended).toBe(1);
  expect(command.log).toContain('2 rows: 1 verified, 1 pending.');
  expect(credits).toEqual(['Ada 9']);
});

test('a sheet goes on after Stop, and a row that may have been sent is not sent again', async () => {
  const sheet = join(stack.scratch(), 'credits.csv');
  writeFileSync(sheet, '\ufeffMEMBER;Amount\r\nAda;1,5\r\n;\r\nAda;1,5\r\nBob;=2\r\nCy;3\r\n');
  const run = async (...more) => {
    const { code, stdout } = await stack.cli('run', 'credit', '--each', sheet, '--json', ...more);
    return { code, rows: JSON.parse(stdout).rows.map(({ row, outcome }) => `${row} ${outcome}`) };
  };
  const popup = await openPopup(stack);
  beforeAnswer = async (credit) => {
    if (credit !== 'Bob =2') return;
    beforeAnswer = undefined;
    await until('the row in the popup', async () => (await popup.text()).includes('Row 3 of 4'));
    await stack.client().request('stop', null);
  };

  expect(await run()).toEqual({ code: 1, rows: ['2 verified', '4 verified', '5 uncertain', '6 pending'] });
  expect(await run()).toEqual({ code: 1, rows: ['2 verified', '4 verified', '5 uncertain', '6 verified'] });
  expect(credits).toEqual(['Ada 1,5', 'Ada 1,5', 'Bob =2', 'Cy 3']);
  expect(readFileSync(sheet.replace('.csv', '.results.csv'), 'utf8')).toMatch(
    /^Bob;'=2;uncertain;.*\r\nCy;3;verified;7004;\r$/m,
  );
  expect(await run('--again', '--row', '5')).toEqual({ code: 0, rows: ['5 verified'] });
  expect(credits).toHaveLength(5);

  await popup.press('Drop credit');
  await popup.press('Drop');
  await until('the routine to go', async () => !(await routine({})).includes('"credit"'));
  await popup.page.close();
});

test('the journal of all these runs replays, and each input had its approval', async () => {
  expect(await stack.cli('replay')).toMatchObject({ code: 0 });
  const ends = (await stack.journal())
    .filter(({ actor, done }) => actor.startsWith('run:') && done)
    .map(({ to }) => to);
  expect(new Set(ends)).toEqual(new Set(['verified', 'stopped', 'uncertain']));
});

test('a table step saves the same table whole with no question, and stops when that is gone', async () => {
  const { agent, site } = stack;
  await agent.endTurn();
  await open(site.route('/balances', paged(recordsOf(12), { status: RANGE })));
  expect(await agent.call('browser_table', { file: 'march.json' })).toMatch(/^complete 12 rows/);
  const steps = (await routine({ action: 'show' })).match(/^\d+(?=\. )/gm);
  const save = { action: 'save', name: 'balances', inputs: { month: 'march' }, from: Number(steps.at(-2)) };
  expect(await routine(save)).toMatch(/^Saved/);
  const run = (month) => routine({ action: 'run', name: 'balances', inputs: { month } });

  agent.asked = [];
  site.route('/balances', paged(recordsOf(23), { status: RANGE }));
  expect(await run('april')).toMatch(/^verified/);
  expect(agent.asked).toEqual([]);
  const saved = JSON.parse(readFileSync(join(agent.workspace, 'april.json'), 'utf8'));
  expect(saved.map(Object.values)).toEqual(recordsOf(23));

  site.route('/balances', tableOf(recordsOf(3)).replace('Name', 'Item').replace('Balance', 'Price'));
  expect(await run('may')).toContain('no table like the one that was saved');
});
