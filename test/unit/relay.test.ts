import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serveRelayed } from '../../runtime/broker/relay/relayed-session.ts';
import { RemoteWorkspace } from '../../runtime/broker/relay/remote-workspace.ts';
import { relayedPolicy } from '../../runtime/broker/relay/restrictions.ts';
import { MAX_STAGED_BYTES, pruneStaged, stagingPlace } from '../../runtime/broker/relay/staging.ts';
import { BrokerClient } from '../../runtime/client/broker-client.ts';
import { ServedWorkspace } from '../../runtime/client/served-workspace.ts';
import { Policy } from '../../runtime/policy/policy.ts';
import { ApprovalMode } from '../../runtime/protocol/client-link.ts';
import { CHUNK_BYTES } from '../../runtime/protocol/relay-link.ts';
import { localWorkspace } from '../../runtime/tools/shared/workspace.ts';

function folders() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reins-relay-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [home, folder, outside] = ['home', 'work', 'outside'].map((name) => join(root, name));
  for (const each of [home, folder, outside]) mkdirSync(each);
  return { home, folder, outside };
}

function local() {
  const made = folders();
  return {
    ...made,
    workspace: localWorkspace({ home: made.home, rules: { workspace: made.folder, uploadFolders: [made.folder] } }),
  };
}

/** Both ends of a remote workspace. `alter` sees each chunk that the far side sends. */
function remote({ alter = (chunk) => chunk, refuseIfStopped = () => {} } = {}) {
  const made = folders();
  const served = new ServedWorkspace({ workspace: made.folder }, made.home);
  const peer = {
    call: async (method, params) =>
      method === 'workspace.read' ? alter(await served.read(params.path, params.offset)) : served.write(params),
  };
  return { ...made, served, workspace: new RemoteWorkspace({ peer, call: '1', home: made.home, refuseIfStopped }) };
}

function useFakeTime() {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
}

describe.each([
  ['local', local],
  ['remote', remote],
])('a %s workspace', (_, make) => {
  test.each([0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1])('gives back the %i bytes that it was given', async (size) => {
    const { workspace, folder } = make();
    const content = Buffer.alloc(size, 'abcdefg');
    expect(await workspace.write('tables/表 1.csv', [content])).toBe(join(folder, 'tables/表 1.csv'));
    const file = await workspace.read('tables/表 1.csv');
    expect(readFileSync(file.local).equals(content)).toBe(true);
    expect(file.local).toMatch(/\/表 1\.csv$/);
  });

  test('replaces no file, and makes no second copy of the same bytes', async () => {
    const { workspace, folder } = make();
    for (const text of ['one', 'two', 'one', 'two']) await workspace.write('a.csv', [Buffer.from(text)]);
    const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
    expect(Object.fromEntries(files)).toEqual({ 'a.csv': 'one', 'a (1).csv': 'two' });
  });

  test('neither reads nor writes outside itself', async () => {
    const { workspace, folder, outside } = make();
    writeFileSync(join(outside, 'a'), 'private');
    symlinkSync(outside, join(folder, 'link'));
    for (const path of ['../outside/a', join(outside, 'a'), 'link/a', 'link/new/a']) {
      await expect(workspace.read(path)).rejects.toMatchObject({ code: 'PATH_DENIED' });
      await expect(workspace.write(path, [Buffer.from('x')])).rejects.toMatchObject({ code: 'PATH_DENIED' });
    }
    expect(readdirSync(outside)).toEqual(['a']);
  });
});

describe('files over a relay', () => {
  test.each(['../../../settings.json', '..', '/etc/passwd', '..\\a', ''])(
    'the name %j stays in its own folder',
    async (name) => {
      const { workspace, folder, home } = remote({ alter: (chunk) => ({ ...chunk, name }) });
      writeFileSync(join(folder, 'a'), 'x');
      expect(dirname(dirname((await workspace.read('a')).local))).toBe(join(home, 'run/uploads'));
    },
  );

  test('a file that changes on its way is refused, and no part of it is kept', async () => {
    const alter = (chunk) => {
      appendFileSync(chunk.path, 'more');
      return chunk;
    };
    const { workspace, folder, home } = remote({ alter });
    writeFileSync(join(folder, 'a'), Buffer.alloc(2 * CHUNK_BYTES));
    await expect(workspace.read('a')).rejects.toThrow('changed while it was read');
    expect(readdirSync(join(home, 'run/uploads'))).toEqual([]);
  });

  test('a file past the limit is refused before it travels', async () => {
    const { workspace, folder, home } = remote();
    writeFileSync(join(folder, 'a'), '');
    truncateSync(join(folder, 'a'), MAX_STAGED_BYTES + 1);
    await expect(workspace.read('a')).rejects.toMatchObject({ code: 'TOO_LARGE' });
    expect(readdirSync(home)).toEqual([]);
  });

  test('a Stop ends a transfer, and leaves no part of it in the workspace', async () => {
    let chunks = 0;
    const refuseIfStopped = () => {
      if (++chunks > 1) throw new Error('Stopped');
    };
    const { workspace, served, folder } = remote({ refuseIfStopped });
    await expect(workspace.write('a', [Buffer.alloc(3 * CHUNK_BYTES)])).rejects.toThrow('Stopped');
    await served.close();
    expect(readdirSync(folder)).toEqual([]);
  });

  test('copies of uploads go after a day, and the oldest first when they fill their room', async () => {
    useFakeTime();
    const { home } = folders();
    const places = [];
    for (const bytes of [MAX_STAGED_BYTES / 2, 1, MAX_STAGED_BYTES / 2]) {
      places.push(await stagingPlace(home, bytes));
      vi.advanceTimersByTime(1000);
    }
    expect(places.map((place) => existsSync(place))).toEqual([false, true, true]);
    vi.advanceTimersByTime(24 * 60 * 60_000);
    await pruneStaged(home);
    expect(readdirSync(join(home, 'run/uploads'))).toEqual([]);
  });
});

test.each([
  ['restricted', undefined, ['per-action', 'per-action', 'per-action', 'per-action']],
  ['restricted', 'trusted', ['per-action', 'per-lease', 'trusted', 'trusted']],
  ['personal', 'per-lease', ['per-action', 'per-lease', 'per-lease', 'per-lease']],
  ['personal', undefined, ApprovalMode.options],
])('in %s mode with %s approval, the far side can only be stricter', (accessMode, approvalMode, expected) => {
  const { home, folder } = folders();
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ accessMode, approvalMode }));
  const policy = new Policy(home, {});
  const wishes = {
    skipRoutine: true,
    trustedOrigins: ['https://shop.test'],
    workspace: folder,
    workingFolders: [folder],
  };
  const rules = ApprovalMode.options.map((mode) =>
    policy.rulesFor(relayedPolicy({ ...wishes, approvalMode: mode }, policy)),
  );
  expect(rules).toEqual(
    expected.map((mode) =>
      expect.objectContaining({
        approvalMode: mode,
        skipRoutine: false,
        trustedOrigins: [],
        allowedOrigins: [],
        workspace: undefined,
        uploadFolders: [],
      }),
    ),
  );
});

test('the broker hangs up on a relay that has gone silent, and on no other', () => {
  useFakeTime();
  const hangUp = vi.fn();
  const session = serveRelayed({}, { write() {} }, hangUp);
  for (let id = 1; id < 20; id++) {
    vi.advanceTimersByTime(5000);
    session.receive({ id, method: 'client.hello', params: { protocol: 0, version: '0' } });
  }
  expect(hangUp).not.toHaveBeenCalled();
  vi.advanceTimersByTime(25_000);
  expect(hangUp).toHaveBeenCalledOnce();
});

test('a failed login is tried again for each tool call, but not for polls and notices', async () => {
  const { home, folder } = folders();
  const tries = join(folder, 'tries');
  const client = new BrokerClient({ cli: '', home, via: `printf x >> '${tries}'; echo denied >&2; exit 255` });
  const conversation = { client: 'dsh', name: 'one', label: 'DSH' };

  for (let poll = 0; poll < 3; poll++) await expect(client.request('status', null)).rejects.toThrow('It said: denied');
  const notice = client.request('conversation.event', { conversation, type: 'turn.ended' }, { start: false });
  await expect(notice).rejects.toThrow('No broker');
  expect(readFileSync(tries, 'utf8')).toBe('x');

  const { text } = await client.callTool({ conversation, policy: {}, tool: 'browser_tabs', input: {} });
  expect(text).toMatch(/^refused UNAVAILABLE .*denied/);
  expect(readFileSync(tries, 'utf8')).toBe('xx');
});
