import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { VISIT_MS } from '../../machines/grant.ts';
import { PATIENCE_MS } from '../../machines/question.ts';
import { Numbering } from '../../runtime/actors/numbering.ts';
import { startParts, stopParts } from '../../runtime/broker/broker.ts';
import { uploadPath, workspacesOf } from '../../runtime/client/folders.ts';
import { editLines, replayed, scratch, segmentsIn } from './support/scratch.ts';
import { Script } from './support/script.ts';

const SHOP = 'https://shop.test';
const CHAT = { client: 'dsh', name: 'chat', label: 'DSH' };
const SCOPE = 'scope:dsh-chat';
const DAY_MS = 24 * 60 * 60_000;

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** A broker with no browser, in which the conversation has begun a turn. */
function start(home, conversation = CHAT) {
  const parts = startParts({ home, automatic: false, overrides: {}, launcher: {}, onShutdown() {} });
  const broker = { ...parts, close: () => stopParts(parts) };
  broker.system.send(broker.scopes.enter(conversation).address, { type: 'turn.started' }, 'adapter');
  onTestFinished(broker.close);
  return broker;
}

const ask = (broker, answer, overrides = {}) =>
  broker.questions.ask({
    question: { kind: 'origin', text: '', offers: ['once', 'conversation'] },
    scope: SCOPE,
    origin: SHOP,
    once: { covers: ['site'], lasts: 'visit' },
    signal: new AbortController().signal,
    askClient: async () => answer,
    askInBrowser: () => new Promise(() => {}),
    ...overrides,
  });

const lastSegment = (home) => segmentsIn(join(home, 'journal')).at(-1);
const damage = (home, text) =>
  editLines(lastSegment(home), (lines) =>
    lines.map((line, index) => (index && line.includes(text) ? '{"seq":' : line)),
  );

describe('a Stop', () => {
  function stopped() {
    const home = scratch();
    const broker = start(home);
    broker.scopes.stop([SCOPE], 'popup', 'extension');
    return { home, broker };
  }

  test("outlasts a day of idleness, holds back a subagent, and is lifted by the person's message", () => {
    const { home, broker } = stopped();
    vi.advanceTimersByTime(2 * DAY_MS);
    expect(broker.system.get(SCOPE)).toBeUndefined();
    const subagent = broker.scopes.enter({ ...CHAT, name: 'helper', parent: 'chat' }).address;
    expect(broker.system.get(subagent).matches('live.control.stopped')).toBe(true);
    broker.scopes.enter(CHAT);
    expect(broker.system.get(SCOPE).matches('live.control.stopped')).toBe(true);

    vi.advanceTimersByTime(2 * DAY_MS);
    broker.scopes.messaged(CHAT);
    broker.close();
    expect(start(home).scopes.isStopped(SCOPE)).toBe(false);
    expect(replayed(join(home, 'journal')).findings).toEqual([]);
  });

  test.each([
    ['another line is damaged', (home) => damage(home, 'turn.started')],
    ['its own line is damaged', (home) => damage(home, 'person.stopped')],
    ['the journal is deleted', (home) => rmSync(join(home, 'journal'), { recursive: true })],
    ['its file is deleted', (home) => rmSync(join(home, 'stops', readdirSync(join(home, 'stops'))[0]))],
    [
      'its line and its file are damaged',
      (home) => {
        damage(home, 'person.stopped');
        writeFileSync(join(home, 'stops', readdirSync(join(home, 'stops'))[0]), '');
      },
    ],
    [
      'its line is damaged in a home that has no such files yet',
      (home) => {
        damage(home, 'person.stopped');
        rmSync(join(home, 'stops'), { recursive: true });
      },
    ],
  ])('holds after a restart when %s', (_, harm) => {
    const { home, broker } = stopped();
    broker.close();
    harm(home);
    expect(start(home).system.get(SCOPE).matches('live.control.stopped')).toBe(true);
  });

  test('is not made up by damage, which gives back no tab that the person took', () => {
    const home = scratch();
    const broker = start(home);
    broker.system.send(SCOPE, { type: 'tab.yielded', tab: 't4' }, 'runtime');
    broker.close();
    damage(home, 'tab.yielded');
    const scope = start(home).system.get(SCOPE);
    expect([scope.matches('live.control.allowed'), scope.context.yielded]).toEqual([true, ['t4']]);
  });
});

describe('a grant', () => {
  test('for one visit ends after ten minutes, and one for the conversation at a Stop', async () => {
    const broker = start(scratch());
    await ask(broker, 'once');
    expect(broker.grants.origins(SCOPE)).toEqual([SHOP]);
    vi.advanceTimersByTime(VISIT_MS);
    expect(broker.grants.origins(SCOPE)).toEqual([]);

    await ask(broker, 'conversation');
    vi.advanceTimersByTime(VISIT_MS);
    broker.system.send(SCOPE, { type: 'turn.ended' }, 'adapter');
    expect(broker.grants.forSteps(SCOPE, SHOP)).toMatch(/^grant:/);
    broker.scopes.stop([SCOPE], 'popup', 'extension');
    broker.scopes.messaged(CHAT);
    expect(broker.grants.all).toEqual([]);
  });

  test('comes from no answer that was not offered, and from no silence', async () => {
    const broker = start(scratch());
    expect(await ask(broker, 'always')).toEqual({ outcome: 'denied' });
    const waiting = ask(broker, 'accepted_unasked');
    await vi.advanceTimersByTimeAsync(PATIENCE_MS);
    expect(await waiting).toEqual({ outcome: 'unanswered' });
    expect(broker.grants.all).toEqual([]);
  });

  test.each([
    ['nothing', [SHOP], () => {}],
    ['a damaged line', [], (home) => damage(home, 'turn.started')],
    ['a torn last line', [], (home) => appendFileSync(lastSegment(home), '{"seq":9')],
  ])('for the conversation, after %s and a restart, covers %j', async (_, origins, harm) => {
    const home = scratch();
    const broker = start(home);
    await ask(broker, 'conversation');
    broker.close();
    harm(home);
    expect(start(home).grants.origins(SCOPE)).toEqual(origins);
  });

  test.each([
    ['a step on a yes that was taken back', ({ grant }) => ({ by: 'grant', grant }), 'settings', 'no grant held'],
    ['a yes that names no grant', () => ({ by: 'person' }), 'settings', 'no grant held'],
    ['a step on a yes to the site alone', ({ site }) => ({ by: 'grant', grant: site }), 'settings', 'not cover steps'],
    ['a site on the grant for another', () => ({ by: 'policy' }), 'site', 'no grant covered'],
  ])('is missed by replay for %s', (_, approval, allowedBy, message) => {
    const directory = scratch();
    const script = new Script(directory);
    const scope = script.conversation('chat');
    const grants = {
      grant: script.allow(scope, { answer: 'conversation' }),
      site: script.allow(scope, { origin: 'https://other.test', once: { covers: ['site'], lasts: 'turn' } }),
    };
    script.send(grants.grant, { type: 'person.withdrew' });
    script.send(script.claim(scope, 't1'), { type: 'action.requested', action: 'action:x', kind: 'click', page: SHOP });
    script.send('action:x', { type: 'approval.given', ...approval(grants) });
    const site = { origin: SHOP, allowedBy: grants[allowedBy] ?? allowedBy };
    script.send('action:x', { type: 'checks.passed', target: null, checks: [], risk: null, site });
    script.close();
    expect(replayed(directory).findings).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

test.each([[['numbering.json']], [['numbering.json', 'numbering-copy.json']]])(
  'no tab id or ref is used again after damage to %j',
  (files) => {
    const home = scratch();
    const given = [];
    for (const content of ['{"version":1,"la', '', '{"version":1,"lastTab":0,"tabs":[],"refs":[]']) {
      const numbering = new Numbering(home);
      given.push(numbering.newTab(), numbering.reserveRefs(SCOPE).first);
      numbering.save();
      for (const file of files) writeFileSync(join(home, file), content);
      vi.advanceTimersByTime(1000);
    }
    expect(new Set(given).size).toBe(given.length);
  },
);

test('a disk, the home directory and what lies above it are a workspace only when the person names them', () => {
  const users = scratch();
  const [home, project] = [join(users, 'ada'), join(users, 'ada', 'project')];
  mkdirSync(project, { recursive: true });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  expect(workspacesOf({ workingFolders: ['/', users, home, `${project}/..`, project] })).toEqual([project]);
  expect(workspacesOf({ workspace: home, workingFolders: [project] })).toEqual([home]);

  const rules = { workspace: project, uploadFolders: [project] };
  expect(() => uploadPath('missing.txt', rules, scratch())).toThrow('There is no file');
  expect(() => uploadPath('../missing.txt', rules, scratch())).toThrow('is outside');
});
