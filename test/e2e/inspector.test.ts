import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { charts } from '../../machines/charts.ts';
import { faultsInEachLook, tabTo } from '../harness/accessibility.ts';
import { createHome, ROOT, serveSite } from '../harness/index.ts';
import { openInspector, startInspector, viewsOf } from '../harness/inspector.ts';
import { startViewer } from '../harness/viewer.ts';
import { editLines, eventsIn, segmentsIn } from '../unit/support/scratch.ts';
import { Script } from '../unit/support/script.ts';

const home = createHome();
const journal = join(home.home, 'journal');
const script = new Script(journal);
const cast = script.morning();
script.close();
const events = eventsIn(journal);
const lastOf = (actor) => events.findLast((event) => event.actor === actor).seq;

let viewer = null;
let site = null;
let url = '';
beforeAll(async () => {
  site = await serveSite();
  [viewer, { url }] = await Promise.all([
    startViewer(),
    startInspector(home, journal, '--stately-url', `${site.origin}/receiver`),
  ]);
});
afterAll(async () => {
  await viewer?.close();
  site?.close();
  await home.close();
});

const open = (address) => openInspector(viewer, address);

describe('reviewing a journal', () => {
  test('at every step, the tree, the chart, the lanes and the context show that step', async () => {
    const { page } = await open(`${url}#seq=1`);
    const leaves = (value) =>
      typeof value === 'string'
        ? [value]
        : Object.entries(value).flatMap(([key, inner]) => leaves(inner).map((leaf) => `${key}.${leaf}`));
    for (const { seq, actor, from, to, changes = {} } of events) {
      const views = await viewsOf(page);
      expect(views).toMatchObject({ seq, selected: actor, lane: actor });
      expect(views.active.sort()).toEqual(leaves(to).sort());
      if (typeof from === 'string' && typeof to === 'string' && from !== to)
        expect(views.lit, `step ${seq}`).toEqual([expect.stringMatching(`^(${from}|\\*) ${to}$`)]);
      if (from !== null)
        for (const [key, value] of Object.entries(changes))
          expect(views.changes.find((line) => line.startsWith(`${key} `))).toContain(JSON.stringify(value));
      await page.keyboard.press('ArrowRight');
    }
    const marks = await page.$$eval('.moment[data-seq]', (all) =>
      all.map((mark) => [Number(mark.dataset.seq), mark.querySelector('.mark').dataset.source]),
    );
    expect(marks.length).toBeGreaterThan(40);
    expect(marks).toEqual(events.slice(-marks.length).map(({ seq, source }) => [seq, source]));
  });

  test("an action's story says who asked, who approved, what was checked and what was seen", async () => {
    const { page, shows } = await open(`${url}#view=charts`);
    await page.click(`.row[data-actor="${cast.paid}"] .pick`);
    await shows({
      seq: lastOf(cast.paid),
      facts: {
        'Asked by': '"Order coffee", from dsh',
        'Approved by': 'The person',
        Risk: 'payment',
        Checks: 'visible, hit',
        Input: 'Sent, once',
        Evidence: 'navigation',
        Outcome: 'verified',
      },
      durations: ['approving3.0 s', 'preparing20 ms', 'dispatching5 ms', 'verifying15 ms'],
      tree: expect.arrayContaining([
        [cast.shopping, 1, 'open'],
        [cast.cart, 2, 'held'],
        [cast.paid, 3, 'verified'],
      ]),
    });
    await page.keyboard.press('ArrowUp');
    await shows({ selected: cast.uncertain, facts: { Input: 'May have been sent; never repeated' } });
    await page.click(`.row[data-actor="${cast.refused}"] .pick`);
    await shows({ facts: { Checks: 'Failed: STALE_REF', Input: 'Not sent' } });
  });

  test('the mouse scrubs, steps and plays', async () => {
    const { page, shows } = await open(`${url}#view=charts`);
    await page.click('.moment[data-seq="40"] .mark');
    await shows({ seq: 40 });
    await page.click('[aria-label="Previous step"]');
    await shows({ seq: 39 });
    const { x, y, width } = await (await page.$('.scrubber')).boundingBox();
    await page.mouse.move(x + width / 2, y + 8);
    await page.mouse.down();
    await page.mouse.move(x, y + 8, { steps: 3 });
    await page.mouse.up();
    await shows({ seq: 1 });
    await page.click('[aria-label="Last step"]');
    await page.keyboard.down('Shift');
    await page.keyboard.press('ArrowLeft');
    await shows({ seq: events.length - 10 });
    await page.select('[aria-label=Speed]', '16');
    await page.click('[aria-label=Play]');
    await shows({ seq: events.length });
    await page.waitForSelector('[aria-label=Play]');
  });

  test('jumps lead to each failure, refusal, interruption and uncertain action', async () => {
    const { page, shows } = await open(`${url}#seq=1`);
    for (const [key, said] of [
      ['f', 'Nothing that the input caused was seen'],
      ['f', 'The result was not what was asked for'],
      ['r', 'Refused: the tab was already taken'],
      ['r', 'A check failed (STALE_REF)'],
      ['i', 'The person used the tab'],
      ['i', 'The person pressed Stop'],
      ['u', 'It was cut short: the person took the tab'],
    ]) {
      await page.keyboard.press(key);
      await shows({ said: expect.stringContaining(said) });
    }
    await page.click('.jump.refusal');
    await shows({ said: expect.stringContaining('already taken') });
  });

  test('filters narrow every view, and the address leads back to the same place', async () => {
    const { page, shows } = await open(`${url}#view=charts`);
    const counted = (passes) => expect.stringMatching(` of ${events.filter(passes).length}$`);
    await page.select('[aria-label=conversation]', cast.research);
    await shows({ count: counted(({ scope }) => scope === cast.research), selected: cast.research });
    await page.select('[aria-label=outcome]', 'uncertain');
    await shows({ empty: 'No step matches these filters.' });
    await page.click('::-p-text(Clear)');
    await page.select('[aria-label=tab]', 't2');
    await shows({ count: counted(({ tab }) => tab === 't2') });
    await page.select('[aria-label=tab]', '');
    await page.select('[aria-label=outcome]', 'failed');
    await page.click('[aria-label="Previous step"]');
    const there = await viewsOf(page);
    expect(there.tree.map(([, level, badge]) => [level, badge])).toEqual([
      [1, 'open'],
      [2, 'held'],
      [3, 'verifying'],
    ]);
    await expect.poll(() => page.url()).toContain(`seq=${there.seq}`);
    expect(await viewsOf((await open(page.url())).page)).toEqual(there);

    await page.bringToFront();
    await page.click('::-p-text(Clear)');
    const since = 1000 * Math.floor(events[lastOf(cast.paid)].at / 1000);
    await page.$eval(
      '[type=datetime-local]',
      (field, at) => {
        field.valueAsNumber = at - new Date(at).getTimezoneOffset() * 60_000;
        field.dispatchEvent(new Event('change'));
      },
      since,
    );
    await shows({ count: counted(({ at }) => at >= since) });
    await page.goto(`${url}#seq=9999`);
    await shows({ toast: expect.stringContaining('Step 9999 is not in this journal') });
  });

  test('Clear empties a date that was typed, and one that was only begun', async () => {
    const { page, shows } = await open(`${url}#view=charts`);
    const [since, until] = await page.$$('[type=datetime-local]');
    const entered = (field) => field.evaluate(({ value, validity }) => value || validity.badInput);
    await since.type('01152099093000A');
    await until.type('01');
    expect([await entered(since), await entered(until)]).toEqual([expect.stringMatching(/^2099-01-15T09:30/), true]);
    await shows({ empty: 'No step matches these filters.' });
    await page.click('::-p-text(Clear)');
    await shows({ count: `${events.length} of ${events.length}` });
    expect([await entered(since), await entered(until)]).toEqual([false, false]);
  });

  test("at 1280×800 the lease chart's labels can be read, and its state is in sight", async () => {
    const { page, shows } = await open(url);
    await page.setViewport({ width: 1280, height: 800 });
    const measure = () =>
      page.$eval('.canvas', (canvas) => {
        const sizeOf = (text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
        const { x, y, width, height } = canvas.querySelector('.state.active:not(.parent)').getBoundingClientRect();
        return {
          smallest: Math.min(...[...canvas.querySelectorAll('text')].map(sizeOf)),
          inSight: canvas.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
          scrolls: canvas.scrollWidth > canvas.clientWidth || canvas.scrollHeight > canvas.clientHeight,
        };
      });
    for (const { seq } of events.filter(({ actor, from, to }) => actor === cast.cart && from !== to)) {
      await page.goto(`${url}#seq=${seq}`);
      await shows({ seq });
      const { smallest, inSight } = await measure();
      expect(smallest, `step ${seq}`).toBeGreaterThanOrEqual(11);
      expect(inSight, `step ${seq}`).toBe(true);
    }
    await page.click('[aria-label="Show the whole chart"]');
    expect(await measure()).toMatchObject({ scrolls: false });
  });

  test('it opens on the story, and the keyboard alone leads from a failure to its chart and back', async () => {
    const { page, shows } = await open(url);
    const line = 'The agent tried to click the button "Apply".';
    await shows({ active: [], story: expect.arrayContaining(['The person took over tab t1.']) });
    await tabTo(page, 'Next failure 2');
    await page.keyboard.press('Enter');
    await shows({ line: 'The agent tried to click the button "Show more".' });
    await page.keyboard.press('Enter');
    await shows({ line });
    await expect.poll(() => page.url()).toContain('view=story');
    await (await open(page.url())).shows({ line });

    await page.bringToFront();
    const { seq } = events.find(({ to }) => to === 'failed');
    await tabTo(page, `Step ${seq}`);
    await page.keyboard.press('Enter');
    await shows({ seq, active: ['failed'], facts: { Element: 'button "Apply"' } });
    await tabTo(page, 'Actors');
    await page.keyboard.press('ArrowUp');
    await shows({ selected: cast.refused });
    await tabTo(page, 'The action chart');
    await page.keyboard.press('ArrowLeft');
    await shows({ selected: cast.refused, active: ['refused'] });
    await tabTo(page, 'Story', 80);
    await page.keyboard.press('Space');
    await shows({ line: 'The agent tried to click an element.' });
  });

  test.each([
    ['en', 'The person pressed Stop in the popup.', 'The person used the tab'],
    ['zh-CN', '用户在弹出窗口中按下了停止。', '用户使用了标签页'],
  ])('in %s, both views fit 480 and 1280 px, light and dark, with no serious fault', async (language, stop, said) => {
    const { page, shows } = await open(`${url}?lang=${language}`);
    await page.keyboard.press('i');
    await shows({ story: expect.arrayContaining([stop]), line: expect.any(String) });
    const faults = await faultsInEachLook(page, `inspector-story-${language}`);
    await page.keyboard.press('Enter');
    await shows({ said: expect.stringContaining(said) });
    expect([...faults, ...(await faultsInEachLook(page, `inspector-charts-${language}`))]).toEqual([]);
  });

  test('it is light or dark as the system is, until switched', async () => {
    const { page } = await open(`${url}#view=charts`);
    const isDark = () => page.$eval('body', (body) => getComputedStyle(body).backgroundColor.match(/\d+/)[0] < 128);
    for (const value of ['light', 'dark']) {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      expect(await isDark()).toBe(value === 'dark');
    }
    await page.click('.square.theme');
    expect(await isDark()).toBe(false);
  });
});

test('of a long journal, only what is in sight is drawn', async () => {
  const directory = home.scratch();
  const long = new Script(directory);
  const steps = long.fill(5000);
  long.close();
  const { page, shows } = await open((await startInspector(home, directory)).url);
  const chapters = () => page.$$eval('.chapter', ({ length }) => length);
  expect(await chapters()).toBe(5);
  await page.click('.more');
  expect(await chapters()).toBe(9);
  await page.click('.screens ::-p-text(Charts)');
  await shows({ seq: steps });
  expect(await page.$$eval('.row, .lane, .moment, .sentences li', ({ length }) => length)).toBeLessThan(300);
  await page.keyboard.press('Home');
  await shows({ seq: 1, selected: 'scope:shopping-0' });
});

test('a journal from other charts is drawn with those charts', async () => {
  const old = join(ROOT, 'test/golden/frozen/renamed-state');
  const { seq } = eventsIn(old).find(({ to }) => to === 'holding');
  const { shows } = await open(`${(await startInspector(home, old)).url}#seq=${seq}`);
  await shows({ active: ['holding'], lit: ['claiming.attaching holding'] });
});

test('an altered journal is shown under a warning', async () => {
  const directory = home.scratch();
  cpSync(journal, directory, { recursive: true });
  editLines(segmentsIn(directory)[0], (lines) => lines.map((line) => line.replace('Pay now', 'Not now')));
  const { shows } = await open(`${(await startInspector(home, directory)).url}#view=charts`);
  await shows({ seq: events.length, notice: expect.stringMatching(/cannot be trusted.*does not match its hash/) });
});

test('Stately Inspector is opened only on a yes, and gets real actors of that conversation alone', async () => {
  const contents = `import { createBrowserReceiver } from '@statelyai/inspect';
    window.received = [];
    createBrowserReceiver().subscribe((message) => received.push(message));`;
  const { outputFiles } = buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, write: false });
  site.route('/receiver.js', outputFiles[0].text);
  site.route('/receiver', '<!doctype html><link rel="icon" href="data:,"><script src="/receiver.js"></script>');
  const { page } = await open(`${url}#view=charts`);
  await page.click('.stately');
  await page.click('::-p-text(Cancel)');
  expect(site.requests).toEqual([]);

  for (const scope of [cast.shopping, cast.research]) {
    await page.bringToFront();
    await page.select('[aria-label=conversation]', scope);
    await page.click('.stately');
    const opening = new Promise((resolve) => page.once('popup', resolve));
    await page.click('dialog .primary');
    const receiver = await opening;
    const own = events.filter((event) => event.scope === scope);
    const received = async (type) =>
      (await receiver.evaluate('window.received ?? []')).filter((message) => message.type === `@xstate.${type}`);
    await expect.poll(() => received('snapshot')).toHaveLength(own.length);

    const actors = await received('actor');
    const nameOf = (id) => actors.find(({ sessionId }) => sessionId === id)?.snapshot.context.id;
    expect((await received('snapshot')).map(({ sessionId, snapshot }) => [nameOf(sessionId), snapshot.value])).toEqual(
      own.map(({ actor, to }) => [actor, to]),
    );
    for (const { sessionId, parentId, definition, snapshot } of actors) {
      const { machine } = charts[nameOf(sessionId).split(':')[0]];
      expect(Object.keys(JSON.parse(definition).states).sort()).toEqual(Object.keys(machine.states).sort());
      expect(nameOf(parentId)).toBe(snapshot.context.lease ?? snapshot.context.scope);
    }
    expect(await receiver.evaluate('document.referrer')).toBe('');
    await receiver.close();
  }
});
