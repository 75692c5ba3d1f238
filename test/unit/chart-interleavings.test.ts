import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createMachine } from 'xstate';
import { charts } from '../../machines/charts.ts';
import { replay } from '../../runtime/journal/replay.ts';
import { moves, World } from './support/world.ts';

const SEED = 20300115;
const RUNS = Number(process.env.REINS_INTERLEAVINGS ?? 100);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('however scopes, the person, timers and restarts interleave, the invariants hold and the journal replays', () => {
  const reached = new Set();
  fc.assert(
    fc.property(moves, (played) => {
      const world = new World();
      for (const move of played) {
        world.play(move);
        const wrong = world.inconsistencies();
        if (wrong.length > 0) throw new Error(wrong.join('; '));
      }
      // Left alone, everything ends.
      vi.advanceTimersByTime(2 * 24 * 60 * 60_000);
      expect(Object.keys(charts).flatMap((chart) => world.system.all(chart).map(([actor]) => actor))).toEqual([]);
      expect(replay(world.entries).findings).toEqual([]);
      for (const { record } of world.entries)
        for (const { to, source } of record?.steps ?? []) reached.add(to).add(source);
    }),
    { seed: SEED, numRuns: RUNS, endOnFailure: true },
  );
  const deep = [
    'verified',
    'no_effect',
    'failed',
    'refused',
    'uncertain',
    'interrupted',
    'handedOff',
    'blocked',
    'timer',
  ];
  expect(deep.filter((state) => !reached.has(state))).toEqual([]);
});

/** Plays the same interleavings on a broken chart until replay names the rule. */
function isCaught(rule, chart, machine, favoured = []) {
  vi.spyOn(charts[chart], 'machine', 'get').mockReturnValue(machine);
  return fc.sample(moves, { seed: SEED, numRuns: 150 }).some((played) => {
    const world = new World(favoured);
    // A restart has a check of its own, which would fail first, and it is replay that is on trial.
    for (const move of played) if (move[0] !== 'restart') world.play(move);
    world.system.close();
    return replay(world.entries).findings.some(({ message }) => message.includes(`(${rule})`));
  });
}

test.each([
  ['scope', 'tabTaken', false, 'one-lease-a-tab'],
  ['action', 'barred', false, 'held-and-approved'],
  ['action', 'approvalSuffices', true, 'held-and-approved'],
  ['action', 'newRisk', false, 'held-and-approved'],
  ['lease', 'consentSuffices', true, 'none-after-interruption'],
  ['scope', 'stopped', false, 'none-after-interruption', ['person.stopped']],
  ['scope', 'idle', false, 'tabs-tidied'],
])('with the %s guard %s always %s, replay reports %s', (chart, guard, answer, rule, favoured) => {
  expect(isCaught(rule, chart, charts[chart].machine.provide({ guards: { [guard]: () => answer } }), favoured)).toBe(
    true,
  );
});

test("with an end that leaves the agent's own tabs open, replay reports tabs-tidied", () => {
  const { config, implementations } = charts.scope.machine;
  const ended = { ...config.states.ended, entry: config.states.ended.entry.toSpliced(3, 1) };
  const careless = createMachine({ ...config, states: { ...config.states, ended } }, implementations);
  expect(isCaught('tabs-tidied', 'scope', careless)).toBe(true);
});

test('with a way back to dispatching, replay reports none-twice', () => {
  const { config, implementations } = charts.action.machine;
  const verifying = { on: { ...config.states.verifying.on, 'checks.passed': 'dispatching' } };
  const retrying = createMachine({ ...config, states: { ...config.states, verifying } }, implementations);
  expect(isCaught('none-twice', 'action', retrying)).toBe(true);
});
