import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { createHome, testHome } from '../harness/index.ts';
import { editLines, eventsIn, segmentsIn } from '../unit/support/scratch.ts';
import { Script } from '../unit/support/script.ts';

const home = createHome();
const journal = join(home.home, 'journal');
const script = new Script(journal);
const cast = script.morning();
script.close();
const events = eventsIn(journal);
afterAll(home.close);

const parsed = (text) => text.split('\n').filter(Boolean).map(JSON.parse);
const middle = events[40].at;

test.each([
  [[], () => true],
  [['--conversation', 'Compare grinders'], ({ scope }) => scope === cast.research],
  [['--tab', 't2', '--source', 'extension'], ({ tab, source }) => tab === 't2' && source === 'extension'],
  [['--tab', '2'], ({ tab }) => tab === 't2'],
  [['--outcome', 'uncertain', '--actor', 'action'], ({ to }) => to === 'uncertain'],
  [['--type', 'person', '--last', '1'], (event) => event === events.findLast(({ type }) => type === 'person.stopped')],
  [
    ['--since', new Date(middle).toISOString(), '--until', `${middle + 500}`],
    ({ at }) => at >= middle && at <= middle + 500,
  ],
])('journal --json %j prints those steps', async (flags, passes) => {
  const listed = parsed(await home.must('journal', '--json', ...flags));
  expect(listed).toEqual(events.filter(passes));
  expect(Object.keys(listed[0]).slice(0, 7)).toEqual(['seq', 'at', 'actor', 'source', 'type', 'from', 'to']);
});

test('--follow prints steps as they are written, and a name cannot steer the terminal', async () => {
  const live = testHome();
  const follower = live.spawn('journal', '--follow');
  const broker = new Script(join(live.home, 'journal'));
  onTestFinished(() => broker.close());
  const scope = broker.conversation('a');
  await expect.poll(() => follower.log).toContain('A turn began.');
  broker.claim(scope, 't1', 'https://shop.test/\x1b[2J\nverified');
  await expect.poll(() => follower.log).toContain('page.read');
  expect(follower.log).toContain('https://shop.test/\\u001b[2J\\u000averified');
  expect(follower.log.trimEnd().split('\n')).toHaveLength(7);
});

test('replay --at gives the state then, and --explain the story', async () => {
  const { seq } = events.find(({ to }) => to === 'interrupted');
  const { state, ...report } = JSON.parse(await home.must('replay', '--json', '--at', `${seq}`));
  expect(report).toMatchObject({ events: events.length, divergences: 0, violations: 0 });
  expect(state.actors[cast.cart].value).toBe('interrupted');
  expect(state.actors[cast.uncertain].value).toBe('dispatching');

  const story = await home.must('replay', '--explain', cast.paid);
  expect(story).toMatch(/Approved by +The person\n/);
  expect(story).toMatch(/looks risky \(payment\)[\s\S]*The person approved it[\s\S]*The effect was seen/);
});

test('replay fails on an altered journal, and names the record', async () => {
  const directory = home.scratch();
  cpSync(journal, directory, { recursive: true });
  editLines(segmentsIn(directory)[0], (lines) => lines.map((line) => line.replace('"via":"popup"', '"via":"bar"')));
  const { seq } = events.find(({ type }) => type === 'person.stopped');
  const { code, stdout } = await home.cli('replay', directory);
  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`^damage at seq ${seq}: .* was altered`));
});

test('an export replays and is measured alone, and replaces no file unasked', async () => {
  const file = join(home.scratch(), 'incident.jsonl');
  await home.must('journal', 'export', file, '--conversation', 'shopping');
  const written = readFileSync(file, 'utf8');
  const [replayed, stats, again] = await Promise.all([
    home.must('replay', file, '--json'),
    home.must('journal', 'stats', file),
    home.cli('journal', 'export', file),
  ]);
  expect(JSON.parse(replayed).events).toBe(events.filter(({ scope }) => scope === cast.shopping).length);
  expect(stats).toMatch(/^Verified rate +40\.0% \(2 of 5 actions\)$/m);
  expect(stats).toMatch(/^Switch revocation +no data$/m);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(readFileSync(file, 'utf8')).toBe(written);
});

test('retention is saved', async () => {
  await home.must('journal', 'retention', '--days', '7');
  expect(await home.must('journal', 'retention')).toContain('7 days and at most 256 MB');
});

const notes = join(home.scratch(), 'notes.txt');
writeFileSync(notes, 'Buy coffee\n');
const unwritten = join(home.scratch(), 'out.jsonl');

test.each([
  ['is not a Reins journal', ['replay', notes]],
  ['does not exist', ['journal', unwritten]],
  ['its steps run from 1 to', ['replay', '--at', '9999']],
  ['No actor in this journal is called', ['replay', '--explain', 'nobody']],
  ['Give a time such as', ['journal', '--since', 'noonish']],
  ['Swap them', ['journal', '--since', '1h', '--until', '2h']],
  ['No conversation in the journal is called', ['journal', '--conversation', 'nobody']],
  ['No conversation in the journal is called', ['journal', 'stats', '--conversation', 'nobody']],
  ['No conversation in the journal is called', ['journal', 'export', unwritten, '--conversation', 'nobody']],
  ['could not be replayed', ['journal', 'export', unwritten, '--tab', 't1']],
])('a mistake is answered with "%s"', async (message, args) => {
  expect(await home.cli(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(unwritten)).toBe(false);
});
