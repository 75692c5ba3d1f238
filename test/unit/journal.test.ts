import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { JournalError } from '../../runtime/actors/actor-system.ts';
import { seal } from '../../runtime/journal/chain.ts';
import { incidentLines } from '../../runtime/journal/incident.ts';
import { JournalReader, NotAJournal } from '../../runtime/journal/reader.ts';
import { DAY_MS, saveRetention } from '../../runtime/journal/retention.ts';
import { measure } from '../../runtime/journal/stats.ts';
import { editLines, entriesIn, eventsIn, replayed, scratch, segmentsIn } from './support/scratch.ts';
import { Script } from './support/script.ts';

const disk = vi.hoisted(() => ({ full: false }));
vi.mock('node:fs', async (original) => {
  const real = await original();
  // A disk that fills takes a part of the write, and then fails.
  const writeFileSync = (file, text, options) => {
    real.writeFileSync(file, disk.full ? text.slice(0, 40) : text, options);
    if (disk.full) throw new Error('ENOSPC: no space left on device');
  };
  return { ...real, writeFileSync };
});

const CLEAN = { divergences: 0, violations: 0 };
const SMALL = { segmentBytes: 24_000 };

function morning(options = {}) {
  const directory = scratch();
  const script = new Script(directory, options);
  const cast = script.morning();
  script.close();
  return { directory, ...cast };
}

function exported(directory, asked = {}) {
  const file = join(scratch(), 'incident.jsonl');
  fs.writeFileSync(file, [...incidentLines(entriesIn(directory), asked)].join(''));
  return file;
}

/** Gives edited lines a sound chain, as someone who knows the format could. */
function reseal(lines) {
  let hash = JSON.parse(lines[0]).prev;
  return lines.map((line) => {
    const sealed = seal(hash, { ...JSON.parse(line), hash: undefined });
    hash = sealed.hash;
    return sealed.line.trimEnd();
  });
}

const messages = (path) => replayed(path).findings.map(({ kind, message }) => `${kind}: ${message}`);

describe('writing', () => {
  test('steps are numbered without a gap across segments, and each segment replays alone', () => {
    const { directory } = morning(SMALL);
    const events = eventsIn(directory);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(replayed(directory)).toEqual({ events: events.length, ...CLEAN, findings: [] });
    expect(segmentsIn(directory).length).toBeGreaterThan(2);
    for (const segment of segmentsIn(directory)) expect(replayed(segment).findings).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('only the user can read it', () => {
    const directory = join(scratch(), 'journal');
    new Script(directory).close();
    expect(fs.statSync(directory).mode & 0o777).toBe(0o700);
    for (const name of fs.readdirSync(directory)) expect(fs.statSync(join(directory, name)).mode & 0o777).toBe(0o600);
  });

  test('after a full disk the journal says what was lost, and still replays', () => {
    const directory = scratch();
    const script = new Script(directory);
    const scope = script.conversation('a');
    const lease = script.claim(scope, 't1');
    disk.full = true;
    expect(() => script.begin(lease)).toThrow(JournalError);
    script.send(scope, { type: 'person.stopped', via: 'popup' });
    disk.full = false;
    script.send(scope, { type: 'person.allowed' });
    script.click(script.claim(scope, 't1'));
    script.close();
    expect(messages(directory)).toEqual([expect.stringMatching(/^note: 4 record\(s\) were lost/)]);
    expect(segmentsIn(directory)).toHaveLength(2);
    expect(messages(exported(directory))).toEqual(messages(directory));
  });

  test.each([
    ['deleted', (directory) => fs.rmSync(directory, { recursive: true })],
    ['moved', (directory) => fs.renameSync(directory, join(scratch(), 'trash'))],
    ['emptied', (directory) => fs.rmSync(segmentsIn(directory)[0])],
  ])('when its folder is %s the journal starts again, says so, and misses no step', (_, remove) => {
    const directory = join(scratch(), 'journal');
    const script = new Script(directory);
    const lease = script.claim(script.conversation('a'), 't1');
    remove(directory);
    script.click(lease);
    script.close();
    expect(eventsIn(directory)[0].event.type).toBe('action.requested');
    expect(replayed(directory)).toMatchObject(CLEAN);
    expect(messages(directory)[0]).toMatch(/^note: The journal's files were deleted/);
  });

  test('a record of input that is cut from a segment still open is missed', () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const directory = scratch();
    const script = new Script(directory);
    script.click(script.claim(script.conversation('a'), 't1'));
    vi.advanceTimersByTime(1000);
    expect(messages(directory)).toEqual([]);
    const sendsInput = (line) => line.includes('{"type":"dispatch"');
    editLines(segmentsIn(directory)[0], (lines) => lines.slice(0, lines.findLastIndex(sendsInput)));
    expect(messages(directory)).toEqual([expect.stringMatching(/^damage: Steps .* were cut from the end/)]);
    script.close();
  });

  test('a follower sees each record once, through a half-written line and into new segments', () => {
    const directory = join(scratch(), 'not-yet');
    const reader = new JournalReader(directory);
    const seen = [...reader.more()];
    const script = new Script(directory, SMALL);
    script.system.subscribe(() => seen.push(...reader.more()));
    script.morning();
    script.close();
    const last = segmentsIn(directory).at(-1);
    const { line } = seal(reader.hash, { seq: reader.seq, at: 1, steps: seen.at(-1).record.steps });
    for (const part of [line.slice(0, 50), line.slice(50)]) {
      fs.appendFileSync(last, part);
      seen.push(...reader.more());
    }
    expect(seen).toEqual([...entriesIn(directory)]);
  });
});

describe('recovery', () => {
  test('wherever a crash cuts the file, input that may have left is uncertain and the rest is refused', () => {
    const whole = scratch();
    const script = new Script(whole);
    const head = fs.readFileSync(join(whole, 'head.json'));
    script.morning();
    script.system.close();
    const bytes = fs.readFileSync(segmentsIn(whole)[0]);
    fc.assert(
      fc.property(fc.noBias(fc.integer({ min: bytes.indexOf('\n') + 1, max: bytes.length })), (length) => {
        const directory = scratch();
        fs.writeFileSync(join(directory, '00000001.jsonl'), bytes.subarray(0, length));
        fs.writeFileSync(join(directory, 'head.json'), head);
        new Script(directory).close();
        expect(replayed(directory)).toMatchObject(CLEAN);
        const events = eventsIn(directory);
        for (const { actor } of events.filter(({ actor, from }) => from === null && !actor.startsWith('scope:'))) {
          const own = events.filter((event) => event.actor === actor);
          expect(own.at(-1).done).toBe(true);
          if (actor.startsWith('action:') && own.at(-1).event.cause === 'broker_restarted')
            expect(own.at(-1).to).toBe(own.some(({ to }) => to === 'dispatching') ? 'uncertain' : 'refused');
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('a torn tail is reported and skipped, and a Stop outlasts the restart', () => {
    const { directory, shopping } = morning();
    fs.appendFileSync(segmentsIn(directory)[0], '{"seq":999,"at":1,"ste');
    const script = new Script(directory);
    script.close();
    expect(script.warnings).toEqual([expect.stringContaining('torn record')]);
    expect(script.system.get(shopping).matches('live.control.stopped')).toBe(true);
    expect(messages(directory)).toEqual([expect.stringMatching(/^note: .*torn record/)]);
  });

  test('a crash while a segment was being started loses nothing', () => {
    const { directory, shopping } = morning();
    fs.writeFileSync(join(directory, '00000002.jsonl'), '{"kind":"reins-jou');
    const script = new Script(directory);
    script.close();
    expect(script.system.get(shopping).matches('live.control.stopped')).toBe(true);
    expect(replayed(directory)).toMatchObject(CLEAN);
  });

  test('on corruption it says so, keeps the files and starts clean', () => {
    const { directory } = morning();
    const [segment] = segmentsIn(directory);
    editLines(segment, (lines) => lines.with(5, '\0\0\0'));
    const corrupt = fs.readFileSync(segment);
    const script = new Script(directory);
    expect(script.warnings).toEqual([expect.stringMatching(/damaged.*line 6 is not a record/)]);
    expect(script.system.all('scope')).toEqual([]);
    script.morning('-again');
    script.close();
    expect(fs.readFileSync(segment)).toEqual(corrupt);
    expect(replayed(segmentsIn(directory)[1])).toMatchObject(CLEAN);
    expect(replayed(directory).divergences).toBeGreaterThan(0);
  });

  test('start-up reads only the last segment', () => {
    const { directory, shopping } = morning(SMALL);
    for (const segment of segmentsIn(directory).slice(0, -1)) fs.writeFileSync(segment, 'never read\n');
    const script = new Script(directory);
    script.close();
    expect(script.warnings).toEqual([]);
    expect(script.system.get(shopping)).toBeDefined();
  });
});

describe('retention', () => {
  test('deletes the oldest segments past the size, and what stays replays', () => {
    const directory = scratch();
    saveRetention(directory, { version: 1, days: 30, megabytes: 0.1 });
    const script = new Script(directory, { ...SMALL, now: Date.now });
    script.fill(600);
    script.close();
    const bytes = segmentsIn(directory).reduce((sum, segment) => sum + fs.statSync(segment).size, 0);
    expect(bytes).toBeLessThan(0.1 * 2 ** 20 + 2 * SMALL.segmentBytes);
    expect(eventsIn(directory)[0].seq).toBeGreaterThan(1);
    expect(replayed(directory).findings).toEqual([]);
  });

  test('deletes segments past the age, at start and while the broker runs on', () => {
    const { directory, shopping } = morning({ ...SMALL, now: Date.now });
    const [oldest, ...younger] = segmentsIn(directory);
    fs.utimesSync(oldest, new Date(0), new Date(Date.now() - 31 * DAY_MS));
    let later = 0;
    const script = new Script(directory, { now: () => Date.now() + later });
    expect(segmentsIn(directory).slice(0, -1)).toEqual(younger);
    later = 31 * DAY_MS;
    script.send(shopping, { type: 'person.allowed' });
    script.close();
    expect(segmentsIn(directory)).toHaveLength(1);
    expect(replayed(directory)).toEqual({ events: 1, ...CLEAN, findings: [] });
  });
});

describe('tampering', () => {
  const swap = (lines, at) => lines.with(at, lines[at + 1]).with(at + 1, lines[at]);
  const EDITS = {
    removed: (lines, at) => lines.toSpliced(at, 1),
    repeated: (lines, at) => lines.toSpliced(at, 0, lines[at]),
    altered: (lines, at) => lines.with(at, lines[at].replace(/"at":\d|"end"/, '"at":2')),
    moved: (lines, at) => swap(lines, Math.min(at, lines.length - 2)),
  };

  test.each(Object.keys(EDITS))('any line of a journal or an incident file that is %s is noticed', (name) => {
    const directory = scratch();
    const script = new Script(directory);
    script.conversation('other');
    script.click(script.claim(script.conversation('a'), 't1'));
    script.close();
    const incident = exported(directory, { conversation: 'a' });
    for (const [file, path] of [
      [segmentsIn(directory)[0], directory],
      [incident, incident],
    ]) {
      const sound = fs.readFileSync(file, 'utf8');
      for (let at = name === 'removed' || name === 'moved' ? 1 : 0; at < sound.split('\n').length - 1; at++) {
        editLines(file, (lines) => EDITS[name](lines, at));
        expect(messages(path), `line ${at + 1}`).toContainEqual(expect.stringMatching(/^damage/));
        fs.writeFileSync(file, sound);
      }
    }
  });

  test.each([
    ['a middle segment is removed', (all) => fs.rmSync(all[1]), /^damage: Steps \d+ to \d+ are missing/],
    ['a middle segment is cut', (all) => editLines(all[1], (lines) => lines.slice(0, -1)), /^damage: Steps .* missing/],
    ['the newest segment is removed', (all) => fs.rmSync(all.at(-1)), /^damage: The newest segment/],
    ['the oldest segment is removed', (all) => fs.rmSync(all[0]), /^note: Segments 1 to 1 were deleted/],
  ])('it is said when %s, also after the next start', (_, edit, finding) => {
    const { directory } = morning(SMALL);
    edit(segmentsIn(directory));
    expect(messages(directory)).toEqual([expect.stringMatching(finding)]);
    new Script(directory).close();
    expect(messages(directory)[0].split(':')[0]).toBe(/\w+/.exec(finding.source)[0]);
  });

  test('an outcome forged with a fresh chain is named as the first record that differs', () => {
    const { directory } = morning();
    const file = exported(directory);
    const { seq, actor } = eventsIn(file).find(({ to }) => to === 'failed');
    editLines(file, (lines) =>
      reseal(lines.map((line) => line.replace('"to":"failed","effects', '"to":"verified","effects'))),
    );
    expect(replayed(file).findings).toEqual([
      { kind: 'difference', seq, message: expect.stringMatching(`^${actor} .* became verified; .* becomes failed`) },
    ]);
  });

  test('an export does not launder a journal that was altered', () => {
    const { directory } = morning();
    editLines(segmentsIn(directory)[0], (lines) => lines.map((line) => line.replace('"bytes":1200', '"bytes":1')));
    expect(messages(exported(directory))[0]).toMatch(/^damage: In the journal that this came from/);
  });
});

describe('incident files', () => {
  test("one conversation replays alone, with its own seqs and nothing of another's", () => {
    const { directory, research } = morning(SMALL);
    const file = exported(directory, { conversation: 'Compare grinders' });
    expect(eventsIn(file)).toEqual(eventsIn(directory).filter(({ scope }) => scope === research));
    expect(fs.readFileSync(file, 'utf8')).not.toContain('shopping');
    expect(replayed(file).findings).toEqual([]);
  });

  test('a conversation brings its subagents', () => {
    const directory = scratch();
    const script = new Script(directory);
    script.conversation('child', { parent: script.conversation('parent') });
    script.conversation('other');
    script.close();
    const scopes = eventsIn(exported(directory, { conversation: 'parent' })).map(({ scope }) => scope);
    expect([...new Set(scopes)]).toEqual(['scope:parent', 'scope:child']);
  });

  test('a time range replays alone, wherever it begins', () => {
    const { directory } = morning(SMALL);
    const events = eventsIn(directory);
    for (const since of new Set(events.map(({ at }) => at))) {
      const file = exported(directory, { since, until: since + 500 });
      const expected = events.filter(({ at }) => at >= since && at <= since + 500).length;
      expect(replayed(file)).toEqual({ events: expected, ...CLEAN, findings: [] });
    }
  });

  test('a BOM, CRLF and a lost last newline change nothing', () => {
    const file = exported(morning().directory);
    const before = replayed(file);
    fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, 'utf8').trimEnd().replaceAll('\n', '\r\n')}`);
    expect(replayed(file)).toEqual(before);
  });

  test.each([
    ['empty', ''],
    ['prose', 'Dear diary\n'],
    ['other JSON', '{"seq":1}\n'],
    ['a broken header', '{"kind":"reins-journal"}\n'],
    ['one endless line', Buffer.alloc(20 * 2 ** 20, 255)],
  ])('a file that is %s is not a journal', (_, content) => {
    const file = join(scratch(), 'file');
    fs.writeFileSync(file, content);
    expect(() => replayed(file)).toThrow(NotAJournal);
  });
});

test('the stats are those of what happened', () => {
  const { directory } = morning();
  expect(measure(entriesIn(directory), {})).toMatchObject({
    outcomes: { verified: 2, no_effect: 1, failed: 1, refused: 1, uncertain: 1 },
    // The three seconds that the person took over the payment are no part of it.
    actionLatencyMs: { count: 4, p50: 30, max: 40 },
    observationBytes: { count: 2, p50: 1200 },
    staleTarget: { count: 1, of: 6 },
    verified: { count: 2, of: 6 },
    duplicate: { count: 0, of: 5 },
    interruptionLatencyMs: { count: 1, max: 7 },
    switchRevocation: { count: 1, of: 1 },
    tabCleanup: { count: 1, of: 1 },
  });
  expect(measure(entriesIn(directory), { conversation: 'research' }).verified).toEqual({ count: 0, of: 1, rate: 0 });
});

test('the stats show input that reached the page twice, and a tab that the browser did not close', () => {
  const directory = scratch();
  const script = new Script(directory);
  const scope = script.conversation('shopping');
  for (const tab of ['t1', 't2']) script.send(scope, { type: 'tab.opened', tab });
  const action = script.begin(script.claim(scope, 't1'));
  script.send(action, { type: 'input.sent' }, 'extension');
  script.send(action, { type: 'input.sent' }, 'extension');
  script.send(scope, { type: 'turn.ended' });
  script.send(scope, { type: 'tab.leftOpen', tab: 't2' }, 'runtime');
  script.close();

  expect(measure(entriesIn(directory), {})).toMatchObject({
    duplicate: { count: 1, of: 2 },
    tabCleanup: { count: 1, of: 2 },
  });
});

test('the stats show a duplicate, a lease kept while hidden and a tab left open', () => {
  const entries = [...entriesIn(morning().directory)].flatMap((entry) => {
    const [first] = entry.record?.steps ?? [];
    if (first?.event.type === 'scope.hidden') entry.record.steps = [first];
    if (first?.event.type === 'turn.ended') first.effects = [];
    return first?.to === 'dispatching' && first.event.risk ? [entry, entry] : [entry];
  });
  expect(measure(entries, {})).toMatchObject({
    duplicate: { count: 1, of: 6 },
    switchRevocation: { count: 0, of: 1 },
    tabCleanup: { count: 0, of: 1 },
  });
});
