// Runs exported routines with Playwright itself, in the machine's own Chromium.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { findBrowser } from '../../host/browser/find.ts';
import { fromNpm } from '../apps/install.ts';
import { run } from '../harness/home.ts';
import { refOf } from '../harness/results.ts';
import { ORIGINAL } from '../pages/redesigns.ts';
import { issuesIn } from './gitea.ts';

export const installPlaywright = () => fromNpm('playwright', { '@playwright/test': '1.66.1' });

const FORM = `<form method="post" action="/orders">
  <p><span>Name</span> <input name="name"></p>
  <label>Tea <select name="tea"><option>Jasmine<option>Oolong</select></label>
  <fieldset><legend>Gift wrap</legend><label><input type="radio" name="wrap" value="yes"> Yes</label></fieldset>
  <fieldset><legend>Letter</legend><label><input type="radio" name="letter" value="yes"> Yes</label></fieldset>
  <button onclick="return confirm('Go on?')">Send</button></form>`;

async function saveOwnRoutines({ agent, site }) {
  const received = [];
  const receive = async (request, response) => {
    received.push(await text(request));
    response
      .setHeader('content-type', 'text/html')
      .end(request.url === '/orders' ? 'Thank you' : String(7000 + received.length));
  };
  for (const path of ['/credits', '/orders']) site.route(path, receive);
  async function save(name, html, steps, more) {
    const page = await agent.call('browser_tabs', { action: 'open', url: site.route(`/${name}`, html) });
    const acted = await agent.act(...steps(page));
    const saved = await agent.call('browser_routine', { action: 'save', name, ...more });
    if (!saved.startsWith('Saved') || /^skipped/m.test(acted)) throw new Error(`${acted}\n${saved}`);
  }
  await save(
    'credit',
    ORIGINAL,
    (page) => [
      { action: 'fill', target: refOf(page, 'Amount'), value: '125' },
      { action: 'click', target: refOf(page, 'Credit') },
      { action: 'click', target: 'role=button "Confirm"', expect: { text: 'was issued' } },
    ],
    { inputs: { member: 'Ada', amount: '125' }, outputs: { receipt: '7001' } },
  );
  await save(
    'order',
    FORM,
    () => [
      { action: 'fill', target: 'css=[name=name]', value: 'Ada' },
      { action: 'select', target: 'css=select', value: 'Oolong' },
      { action: 'check', target: 'css=[name=letter]' },
      { action: 'click', target: 'text=Send' },
      { action: 'dialog', value: 'accept', expect: { text: 'Thank you' } },
    ],
    { inputs: { name: 'Ada' } },
  );
  await agent.endTurn();
  return received;
}

export async function runExported(stack, gitea, cookies) {
  const received = await saveOwnRoutines(stack);
  const modules = installPlaywright();
  const folder = stack.scratch('playwright');
  symlinkSync(modules, join(folder, 'node_modules'));
  for (const name of ['credit', 'order', 'issue'])
    writeFileSync(join(folder, `${name}.spec.mjs`), await stack.must('routine', 'export', name));
  const launchOptions = {
    executablePath: findBrowser(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
  };
  const config = { workers: 1, use: { launchOptions, storageState: { cookies, origins: [] } } };
  writeFileSync(join(folder, 'playwright.config.mjs'), `export default ${JSON.stringify(config)};`);
  const playwright = (...args) =>
    run(process.execPath, [join(modules, '@playwright/test/cli.js'), 'test', '--reporter=list', ...args], {
      cwd: folder,
      env: { ...process.env, INPUT_MEMBER: 'Bob', INPUT_TITLE: 'Filed by Playwright' },
    });

  received.length = 0;
  const { ok, stdout, stderr } = await playwright();
  console.log(stdout + stderr);
  const arrived =
    isDeepStrictEqual(received, ['Bob 125', 'name=Ada&tea=Oolong&letter=yes']) &&
    (await issuesIn(gitea)).some(({ title }) => title === 'Filed by Playwright');
  stack.site.route('/credit', ORIGINAL.replace('was issued', 'was refused'));
  const noticesFault = !(await playwright('credit')).ok;
  console.log(
    `Exported tests pass: ${ok}. The sites got their input: ${arrived}. A broken page fails: ${noticesFault}.`,
  );
  return ok && arrived && noticesFault;
}
