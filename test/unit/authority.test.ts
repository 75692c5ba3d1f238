import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { VISIT_MS } from '../../machines/grant.ts';
import { PATIENCE_MS } from '../../machines/question.ts';
import { startCore } from '../../runtime/broker/core.ts';
import { Numbering } from '../../runtime/broker/numbering.ts';
import { uploadPath, workspacesOf } from '../../runtime/policy/folders.ts';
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
  const core = startCore({ home, automatic: false, overrides: {}, host: {}, onShutdown() {} });
  core.system.send(core.scopes.enter(conversation).address, { type: 'turn.started' }, 'adapter');
  onTestFinished(core.close);
  return core;
}

const ask = (core, answer, overrides = {}) =>
  core.questions.ask({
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
    const core = start(home);
    core.scopes.stop([SCOPE], 'popup', 'extension');
    return { home, core };
  }

  test("outlasts a day of idleness, holds back a subagent, and is lifted by the person's message", () => {
    const { home, core } = stopped();
    vi.advanceTimersByTime(2 * DAY_MS);
    expect(core.system.get(SCOPE)).toBeUndefined();
    const subagent = core.scopes.enter({ ...CHAT, name: 'helper', parent: 'chat' }).address;
    expect(core.system.get(subagent).matches('live.control.stopped')).toBe(true);
    core.scopes.enter(CHAT);
    expect(core.system.get(SCOPE).matches('live.control.stopped')).toBe(true);

    vi.advanceTimersByTime(2 * DAY_MS);
    core.scopes.messaged(CHAT);
    core.close();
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
    const { home, core } = stopped();
    core.close();
    harm(home);
    expect(start(home).system.get(SCOPE).matches('live.control.stopped')).toBe(true);
  });

  test('is not made up by damage, which gives back no tab that the person took', () => {
    const home = scratch();
    const core = start(home);
    core.system.send(SCOPE, { type: 'tab.yielded', tab: 't4' }, 'runtime');
    core.close();
    damage(home, 'tab.yielded');
    const scope = start(home).system.get(SCOPE);
    expect([scope.matches('live.control.allowed'), scope.context.yielded]).toEqual([true, ['t4']]);
  });
});

describe('a grant', () => {
  test('for one visit ends after ten minutes, and one for the conversation at a Stop', async () => {
    const core = start(scratch());
    await ask(core, 'once');
    expect(core.grants.origins(SCOPE)).toEqual([SHOP]);
    vi.advanceTimersByTime(VISIT_MS);
    expect(core.grants.origins(SCOPE)).toEqual([]);

    await ask(core, 'conversation');
    vi.advanceTimersByTime(VISIT_MS);
    core.system.send(SCOPE, { type: 'turn.ended' }, 'adapter');
    expect(core.grants.forSteps(SCOPE, SHOP)).toMatch(/^grant:/);
    core.scopes.stop([SCOPE], 'popup', 'extension');
    core.scopes.messaged(CHAT);
    expect(core.grants.all).toEqual([]);
  });

  test('comes from no answer that was not offered, and from no silence', async () => {
    const core = start(scratch());
    expect(await ask(core, 'always')).toEqual({ outcome: 'denied' });
    const waiting = ask(core, 'accepted_unasked');
    await vi.advanceTimersByTimeAsync(PATIENCE_MS);
    expect(await waiting).toEqual({ outcome: 'unanswered' });
    expect(core.grants.all).toEqual([]);
  });

  test.each([
    ['nothing', [SHOP], () => {}],
    ['a damaged line', [], (home) => damage(home, 'turn.started')],
    ['a torn last line', [], (home) => appendFileSync(lastSegment(home), '{"seq":9')],
  ])('for the conversation, after %s and a restart, covers %j', async (_, origins, harm) => {
    const home = scratch();
    const core = start(home);
    await ask(core, 'conversation');
    core.close();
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
