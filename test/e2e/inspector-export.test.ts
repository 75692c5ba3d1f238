import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createHome } from '../harness/index.ts';
import { openInspector, startInspector } from '../harness/inspector.ts';
import { startViewer } from '../harness/viewer.ts';
import { Script } from '../unit/support/script.ts';

const home = createHome();
const script = new Script(join(home.home, 'journal'));
script.morning();
script.close();

let viewer = null;
beforeAll(async () => {
  viewer = await startViewer();
});
afterAll(async () => {
  await viewer?.close();
  await home.close();
});

test('an exported page needs no server, and names from pages stay text in it and when served', async () => {
  const name = '</script><img src=/x onerror=alert(1)><!--<script>';
  const directory = home.scratch();
  const odd = new Script(directory);
  const action = odd.click(odd.claim(odd.conversation('a', { label: name }), 't1', `https://a.test/${name}`), { name });
  odd.close();
  const file = join(home.scratch(), 'incident.html');
  await home.must('journal', 'export', file, '--from', directory);

  for (const address of [pathToFileURL(file).href, (await startInspector(home, file)).url]) {
    const { page, shows, requests } = await openInspector(viewer, `${address}#actor=${action}`);
    await shows({ active: ['verified'], facts: { 'Asked by': `"${name}", from dsh` } });
    expect(await page.$eval('.row[aria-selected=true] .title', (row) => row.textContent)).toBe(`click "${name}"`);
    expect(await page.$('img')).toBeNull();
    expect(requests.filter((request) => !request.startsWith(address) && !request.startsWith('data:'))).toEqual([]);
  }
  expect(await home.must('replay', file)).toContain('0 divergences, 0 violations');
});

test('an exported page that was cut short or altered says so, and one that was only mailed does not', async () => {
  const file = join(home.scratch(), 'incident.html');
  await home.must('journal', 'export', file);
  const whole = readFileSync(file, 'utf8');
  const without = (index) => whole.split('\n').toSpliced(index, 1).join('\n');
  const page = await viewer.newPage();
  onTestFinished(() => page.close());
  const shown = async (html) => {
    writeFileSync(file, html);
    await page.goto('about:blank');
    await page.goto(pathToFileURL(file).href);
    return page.evaluate(() => document.body.innerText);
  };

  const damaged = {
    'cut in its records': whole.slice(0, whole.indexOf('"kind":"end"') - 500),
    'cut in its script': whole.slice(0, -5000),
    'a record altered': whole.replace('"name":"Pay now"', '"name":"Cancel"'),
    'a record removed': without(5),
    'its header removed': without(1),
    'its last line removed': whole.replace(/^\{"kind":"end".*\n/m, ''),
  };
  for (const [how, html] of Object.entries(damaged)) expect(await shown(html), how).toContain('cannot be trusted');
  const mailed = await shown(`\uFEFF${whole.replaceAll('\n', '\r\n')}`);
  expect(mailed).toContain('Order coffee');
  expect(mailed).not.toContain('cannot be trusted');
});
