import { describe, expect, test } from 'vitest';
import { createActor, initialTransition, SimulatedClock, transition } from 'xstate';
import { getShortestPaths, getSimplePaths } from 'xstate/graph';
import { charts } from '../../machines/charts.ts';
import { pureTransition } from '../../machines/transition.ts';
import { leavesOf } from '../../runtime/journal/actors.ts';
import { sampleEvents, sampleInputs } from './support/samples.ts';

const nodesOf = (node) => [node, ...Object.values(node.states).flatMap(nodesOf)];
const transitionsOf = (machine) => nodesOf(machine.root).flatMap((node) => [...node.transitions.values()].flat());

function eventsOf(chart) {
  const timers = nodesOf(charts[chart].machine.root).flatMap((node) => node.after.map(({ eventType }) => eventType));
  // No guard reads these, and each multiplies the paths.
  const events = sampleEvents(chart).filter(({ guard, by }) => guard !== false && by !== 'batch' && by !== 'grant');
  return [...events, ...[...new Set(timers)].map((type) => ({ type }))];
}

/** Counters and lists grow without end, and no guard tells two from one. */
const coarse = (_, value) => (typeof value === 'number' ? Math.min(value, 1) : Array.isArray(value) ? value[0] : value);
const byContext = ({ value, context }) => JSON.stringify([value, JSON.stringify(context, coarse)]);
const byState = ({ value, context }) => JSON.stringify([value, context.risk]);

function walk(chart, getPaths, serializeState, machine = charts[chart].machine) {
  const all = eventsOf(chart);
  // A finished actor is dropped by the actor system, though XState would still step it.
  const events = (snapshot) => (snapshot.status === 'active' ? all : []);
  return sampleInputs(chart).flatMap((input) =>
    getPaths(machine, { input, events, serializeState }).map(({ steps, state }) => ({
      input,
      state,
      events: steps.slice(1).map(({ event }) => event),
    })),
  );
}

/** Every simple path, stepped afresh, with the effects of each step. */
function pathsOf(chart, machine = charts[chart].machine) {
  return walk(chart, getSimplePaths, byState, machine).map(({ input, events }) => {
    let [snapshot, effects] = initialTransition(machine, input);
    const steps = [{ event: { type: 'init' }, from: null, to: snapshot, effects }];
    for (const event of events) {
      const from = snapshot;
      [snapshot, effects] = transition(machine, snapshot, event);
      steps.push({ event, from, to: snapshot, effects });
    }
    const did = (effect) => steps.filter((step) => step.effects.some(({ type }) => type === effect));
    return { steps, did, end: snapshot, name: [JSON.stringify(input), ...events.map(({ type }) => type)].join(' > ') };
  });
}

describe.each(Object.keys(charts))('the %s chart', (chart) => {
  const { machine } = charts[chart];
  const reachable = walk(chart, getShortestPaths, byContext);

  test('has no transition that cannot be taken', () => {
    const untaken = new Set(transitionsOf(machine));
    const events = eventsOf(chart);
    for (const { state } of reachable.filter(({ state }) => state.status === 'active'))
      for (const event of events) for (const taken of machine.getTransitionData(state, event)) untaken.delete(taken);
    expect([...untaken].map(({ source, eventType }) => `${source.id} on ${eventType}`)).toEqual([]);
  });

  test('handles every event that its schema admits', () => {
    expect(sampleEvents(chart).filter(({ type }) => !machine.events.includes(type))).toEqual([]);
  });

  test('can finish from every state', () => {
    const events = eventsOf(chart);
    const canFinish = (state) =>
      state.status === 'done' || events.some((event) => transition(machine, state, event)[0].status === 'done');
    expect(reachable.filter(({ state }) => !canFinish(state)).map(({ state }) => state.value)).toEqual([]);
  });

  test("is stepped by the actor system as by XState's own transition()", () => {
    const plain = ([{ value, context, status }, actions]) =>
      JSON.stringify([value, context, status, actions.map(({ type, params }) => [type, params])]);
    for (const input of sampleInputs(chart))
      expect(plain(pureTransition(machine, undefined, { input }))).toBe(plain(initialTransition(machine, input)));
    const events = eventsOf(chart);
    for (const state of new Map(reachable.map(({ state }) => [byState(state), state])).values())
      for (const event of state.status === 'active' ? events : [])
        expect(plain(pureTransition(machine, state, event))).toBe(plain(transition(machine, state, event)));
  });

  test('reaches the same states under createActor', () => {
    for (const { input, events, state } of reachable) {
      const actor = createActor(machine, { input, clock: new SimulatedClock() }).start();
      for (const event of events) actor.send(event);
      expect(actor.getSnapshot()).toMatchObject({ value: state.value, context: state.context });
    }
  });
});

function checkActionPaths(machine) {
  const paths = pathsOf('action', machine);
  for (const { steps, did, end, name } of paths) {
    const [dispatch, ...again] = did('dispatch');
    expect(again, name).toEqual([]);
    if (dispatch) {
      const approval = steps.findLast(({ event, to }) => event.type === 'approval.given' && to.value === 'preparing');
      expect(end.context.barred, name).toBeNull();
      expect(dispatch.event.type, name).toBe('checks.passed');
      expect(approval?.event.by, name).toMatch(dispatch.event.risk ? /^(person|routine)$/ : /./);
    }
    const last = steps.at(-1).event;
    if (end.value === 'verified') expect(last.finding, name).toBe('effect');
    if (end.value === 'refused' && dispatch) expect(last.type, name).toBe('input.withheld');
    const isInDoubt = end.value === 'uncertain' && end.context.inBatch && end.context.reason === 'broker_restarted';
    if (end.status === 'done' && end.value !== 'refused' && !isInDoubt) expect(dispatch, name).toBeDefined();
    expect(did('tell').length, name).toBe(end.status === 'done' ? 1 : 0);

    if (end.status === 'done') continue;
    const [cut] = transition(machine, end, { type: 'lease.lost', cause: 'broker_restarted' });
    expect(cut.value, name).toBe(dispatch || end.context.inBatch ? 'uncertain' : 'refused');
  }
  return paths;
}

function checkLeasePaths(machine) {
  const paths = pathsOf('lease', machine);
  for (const { steps, did, end, name } of paths) {
    expect(did('detach').length, name).toBe(end.status === 'done' ? 1 : 0);
    for (const { event, to } of did('attach')) {
      expect(event.type, name).toBe('consent.given');
      if (to.context.resuming) expect(event.by, name).toBe('person');
    }
    for (const { event, from, to } of steps)
      if (to.value === 'held' && ['interrupted', 'handedOff'].includes(from.value))
        expect(event.type, name).toBe('person.resumed');

    if (end.status === 'done') continue;
    const after = (event) => transition(machine, end, event);
    expect(after({ type: 'person.stopped' })[0].value, name).toBe('revoked');
    expect(after({ type: 'broker.restarted' })[0].value, name).toBe('revoked');
    expect(after({ type: 'human.input', kind: 'key' })[0].value, name).not.toBe('held');
    const [, effects] = after({ type: 'action.requested', action: 'action:1', kind: 'click', page: '' });
    expect(effects.find(({ type }) => type === 'spawn').params.input.barred === null, name).toBe(end.value === 'held');
  }
  return paths;
}

function checkScopePaths(machine) {
  const paths = pathsOf('scope', machine);
  const has = (snapshot, leaf) => leavesOf(snapshot?.value).includes(`live.${leaf}`);
  for (const { steps, end, name } of paths) {
    for (const { event, from, to } of steps)
      if (has(from, 'control.stopped') && has(to, 'control.allowed')) expect(event.type, name).toMatch(/^person\./);

    if (end.status === 'done') continue;
    const claim = { type: 'claim.requested', lease: 'lease:1', tab: 't1', page: '', taken: false };
    const mayClaim = has(end, 'view.visible') && has(end, 'turn.open') && has(end, 'control.allowed');
    expect(transition(machine, end, claim)[1][0].type, name).toBe(mayClaim ? 'spawn' : 'refuseClaim');
    const mayClaimOwn = has(end, 'turn.open') && has(end, 'control.allowed');
    expect(transition(machine, end, { ...claim, own: true })[1][0].type, name).toBe(
      mayClaimOwn ? 'spawn' : 'refuseClaim',
    );
  }
  return paths;
}

const ends = (paths) => new Set(paths.flatMap(({ end }) => leavesOf(end.value)));

test('on every path, input leaves at most once, after approval and checks, and a crash tells the truth', () => {
  const reached = ends(checkActionPaths(charts.action.machine));
  expect([...reached]).toEqual(expect.arrayContaining(['verified', 'no_effect', 'failed', 'refused', 'uncertain']));
});

test('on every path, a lease attaches only with consent, yields to the person, and lets go once', () => {
  const reached = ends(checkLeasePaths(charts.lease.machine));
  expect([...reached]).toEqual(expect.arrayContaining(['interrupted', 'handedOff', 'blocked', 'released', 'revoked']));
});

test('on every path, only a visible, unstopped scope in its turn can claim, and only the person lifts a Stop', () => {
  expect([...ends(checkScopePaths(charts.scope.machine))]).toContain('live.control.stopped');
});

test.each([
  ['action', 'approvalSuffices', true, checkActionPaths],
  ['action', 'newRisk', false, checkActionPaths],
  ['lease', 'consentSuffices', true, checkLeasePaths],
  ['scope', 'hidden', false, checkScopePaths],
])('the walk fails when the %s guard %s is always %s', (chart, guard, answer, check) => {
  const broken = charts[chart].machine.provide({ guards: { [guard]: () => answer } });
  expect(() => check(broken)).toThrow(/expected/);
});
