import { copyFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { seal } from '../../runtime/journal/chain.ts';
import { incidentLines } from '../../runtime/journal/incident.ts';
import { explain, stateAt } from '../../runtime/journal/review.ts';
import { measure } from '../../runtime/journal/stats.ts';
import { editLines, entriesIn, eventsIn, replayed, scratch, segmentsIn } from './support/scratch.ts';
import { Script } from './support/script.ts';

// A release alone should not change the golden files.
vi.mock('../../runtime/protocol/version.ts', () => ({ VERSION: '0.0.0-golden' }));

const golden = (name) => fileURLToPath(new URL(`../golden/${name}`, import.meta.url));

describe('today\'s charts; after a change that is meant, "npm run golden" records them again', () => {
  test('write the golden journal, byte for byte', async () => {
    const directory = scratch();
    const script = new Script(directory);
    script.morning();
    script.begin(script.claim(script.conversation('late'), 't3'));
    script.crash();
    script.close();
    for (const [index, segment] of segmentsIn(directory).entries())
      await expect(readFileSync(segment, 'utf8')).toMatchFileSnapshot(golden(`current/0000000${index + 1}.jsonl`));
    const incident = [...incidentLines(entriesIn(directory), { conversation: 'shopping' })].join('');
    await expect(incident).toMatchFileSnapshot(golden('current-incident.jsonl'));
    for (const path of [directory, ...segmentsIn(directory)]) expect(replayed(path).findings).toEqual([]);
  });
});

// These are never recorded again. `renamed-state` is from charts in which `held` was `holding`.
describe.each(readdirSync(golden('frozen')))('the frozen journal %s', (name) => {
  const path = golden(`frozen/${name}`);

  test('can be listed, measured and explained, and its chain holds', () => {
    const { actor, seq } = eventsIn(path).find(({ to }) => to === 'uncertain');
    expect(measure(entriesIn(path), {}).outcomes).toMatchObject({ verified: 2, uncertain: 1 });
    expect(stateAt(entriesIn(path), seq).actors[actor].context.reason).toBe('interrupted');
    expect(explain(entriesIn(path), actor).sentences.at(-1).text).toContain('the person took the tab');
    expect(replayed(path).findings.filter(({ kind }) => kind === 'damage')).toEqual([]);
  });

  test('is recovered: nothing that was open stays open, and a Stop holds', () => {
    const directory = scratch();
    cpSync(path, directory, { recursive: true });
    const script = new Script(directory, { now: Date.now });
    script.close();
    expect([...script.system.all('lease'), ...script.system.all('action')]).toEqual([]);
    expect(script.system.get('scope:shopping').matches('live.control.stopped')).toBe(true);
    expect(replayed(segmentsIn(directory).at(-1))).toMatchObject({ divergences: 0, violations: 0 });
  });
});

test.each(['released/journal', 'released/incident.jsonl'])('%s, from 0.1.0, replays whole', (name) => {
  const { events, divergences, violations } = replayed(golden(name));
  expect({ divergences, violations }).toEqual({ divergences: 0, violations: 0 });
  expect(events).toBeGreaterThan(40);
});

test('replay says that other charts wrote a journal, and names the first record that differs', () => {
  const { findings } = replayed(golden('frozen/renamed-state'));
  expect(findings[0]).toMatchObject({ kind: 'note', message: expect.stringContaining('whose charts differ') });
  expect(findings[1].kind).toBe('difference');
  expect(findings[1].seq).toBeLessThanOrEqual(8);
});

test('a later format, with fields and lines unknown here, is still read', () => {
  const file = join(scratch(), 'later.jsonl');
  copyFileSync(golden('frozen/format-1/00000001.jsonl'), file);
  const before = eventsIn(file);
  editLines(file, (lines) => {
    let hash = '';
    return lines.toSpliced(3, 0, '{"kind":"annotation"}').map((line, index) => {
      const sealed = seal(hash, { ...JSON.parse(line), hash: undefined, more: 1, ...(index === 0 && { format: 2 }) });
      hash = sealed.hash;
      return sealed.line.trimEnd();
    });
  });
  expect(eventsIn(file)).toEqual(before);
  expect([...entriesIn(file)].flatMap(({ notice }) => notice ?? [])).toEqual([
    { damage: false, seq: 1, message: expect.stringContaining('is in format 2') },
  ]);
});
