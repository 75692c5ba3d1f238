import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { LEASE_TTL_MS } from '../../machines/lease.ts';
import { emptyState } from '../../machines/step.ts';
import { ActorSystem, JournalError } from '../../runtime/actors/actor-system.ts';
import { resumeActors } from '../../runtime/actors/restart.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function holdingATab() {
  const log = [];
  const disk = { full: false };
  const append = (steps, { sync }) => {
    if (disk.full) throw new Error('ENOSPC');
    log.push(`${sync ? 'sync' : 'write'} ${steps[0].event.type}`);
  };
  const system = new ActorSystem({ append }, emptyState);
  system.subscribe(({ effects }) => log.push(...effects.map(({ type }) => type)));
  system.start('scope', { id: 'scope:a', client: 'mcp', label: '', parent: null });
  system.send('scope:a', { type: 'turn.started' }, 'adapter');
  system.send('scope:a', { type: 'claim.requested', lease: 'lease:a', tab: 't1', page: '' }, 'adapter');
  system.send('lease:a', { type: 'consent.given', by: 'policy' }, 'runtime');
  system.send('lease:a', { type: 'tab.attached' }, 'extension');
  const prepare = () => {
    system.send('lease:a', { type: 'action.requested', action: 'action:a', kind: 'click', page: '' }, 'adapter');
    system.send('action:a', { type: 'approval.given', by: 'policy' }, 'runtime');
  };
  const pass = () =>
    system.send('action:a', { type: 'checks.passed', target: null, checks: [], risk: null }, 'extension');
  return { system, log, disk, prepare, pass };
}

test('the record that allows input is synced before the input leaves, and no other is', () => {
  const { log, prepare, pass } = holdingATab();
  prepare();
  pass();
  expect(log.filter((line) => /^sync|^dispatch/.test(line))).toEqual(['sync checks.passed', 'dispatch']);
});

test('on a full disk no input leaves, but Stop still lets go of the tab', () => {
  const { system, log, disk, prepare, pass } = holdingATab();
  prepare();
  disk.full = true;
  expect(pass).toThrow(JournalError);
  system.send('scope:a', { type: 'person.stopped', via: 'popup' }, 'extension');
  expect(log).not.toContain('dispatch');
  expect(log).toContain('detach');
});

test('an effect that throws does not hold back the detach behind it', () => {
  const { system, log } = holdingATab();
  system.subscribe(({ actor }) => {
    if (actor === 'scope:a') throw new Error('broken listener');
  });
  expect(() => system.send('scope:a', { type: 'person.stopped', via: 'popup' }, 'extension')).toThrow(
    'broken listener',
  );
  expect(log).toContain('detach');
});

test('a lease expires a full term after its last use, and not under a question', () => {
  const { system } = holdingATab();
  vi.advanceTimersByTime(LEASE_TTL_MS - 1);
  system.send('lease:a', { type: 'page.read', tool: 'browser_observe', bytes: 1 }, 'extension');
  vi.advanceTimersByTime(LEASE_TTL_MS - 1);
  system.send('lease:a', { type: 'question.asked' }, 'runtime');
  vi.advanceTimersByTime(5 * LEASE_TTL_MS);
  expect(system.get('lease:a').value).toBe('held');
  system.send('lease:a', { type: 'question.answered' }, 'runtime');
  vi.advanceTimersByTime(LEASE_TTL_MS);
  expect(system.get('lease:a')).toBeUndefined();
});

test('a lease has a full term after a question, however late in the last one the answer came', () => {
  const { system } = holdingATab();
  system.send('lease:a', { type: 'question.asked' }, 'runtime');
  vi.advanceTimersByTime(LEASE_TTL_MS - 1);
  system.send('lease:a', { type: 'question.answered' }, 'runtime');
  vi.advanceTimersByTime(LEASE_TTL_MS - 1);
  expect(system.get('lease:a')?.value).toBe('held');
});

test('a tab that finishes opening after the turn has ended is closed', () => {
  const { system } = holdingATab();
  system.send('scope:a', { type: 'turn.ended' }, 'adapter');
  const [{ effects }] = system.send('scope:a', { type: 'tab.opened', tab: 't9' }, 'extension');
  expect(effects).toEqual([{ type: 'closeTabs', params: { tabs: ['t9'] } }]);
});

describe('a batch', () => {
  const KINDS = ['fill', 'check', 'click'];

  function begin(system, batchStep, by = 'policy') {
    const action = `action:${batchStep}`;
    system.send(
      'lease:a',
      { type: 'action.requested', action, kind: KINDS[batchStep], page: '', batchStep },
      'adapter',
    );
    system.send(action, { type: 'approval.given', by }, 'runtime');
    return action;
  }

  function take(system, batchStep, by) {
    const action = begin(system, batchStep, by);
    system.send(action, { type: 'checks.passed', target: null, checks: [], risk: null }, 'extension');
    system.send(action, { type: 'page.answered', finding: 'effect', evidence: 'value' }, 'extension');
  }

  function started() {
    const held = holdingATab();
    held.system.send('lease:a', { type: 'batch.started', kinds: KINDS }, 'adapter');
    return held;
  }

  /** The outcome and kind of each action that a restart ends. */
  function restart(system) {
    const ended = [];
    system.subscribe(({ actor, done, to }, { context }) => {
      if (done && actor.startsWith('action:')) ended.push(`${to} ${context.kind}`);
    });
    const scopes = { restoreStop() {}, isStopped: () => false, rootOf: (scope) => scope };
    resumeActors(system, scopes, {}, { lastKnown: {}, condition: 'whole' });
    return ended.sort();
  }

  const syncsAndInput = (log) => log.filter((line) => /^sync |^dispatch/.test(line));

  test('is synced once, before any of its input', () => {
    const { system, log } = started();
    for (const step of KINDS.keys()) take(system, step);
    expect(syncsAndInput(log)).toEqual(['sync batch.started', 'dispatch', 'dispatch', 'dispatch']);
  });

  test('is synced again for a yes that the person gives on the way', () => {
    const { system, log } = started();
    take(system, 0, 'person');
    expect(syncsAndInput(log)).toEqual(['sync batch.started', 'sync checks.passed', 'dispatch']);
  });

  test('covers no step once it has ended', () => {
    const { system, log } = started();
    system.send('lease:a', { type: 'batch.ended' }, 'adapter');
    take(system, 0);
    expect(syncsAndInput(log)).toEqual(['sync batch.started', 'sync checks.passed', 'dispatch']);
    expect(restart(system)).toEqual([]);
  });

  test('leaves each step with no verdict uncertain after a crash', () => {
    const { system } = started();
    take(system, 0);
    begin(system, 1);
    expect(restart(system)).toEqual(['uncertain check', 'uncertain click']);
  });

  test('does not start on a full disk', () => {
    const { system, disk } = holdingATab();
    disk.full = true;
    expect(() => system.send('lease:a', { type: 'batch.started', kinds: KINDS }, 'adapter')).toThrow(JournalError);
  });
});
