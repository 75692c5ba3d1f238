import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Vault } from '../../runtime/policy/vault.ts';

const PASSPHRASE = 'café au lait';
const RELEASED_PASSPHRASE = 'open sesame';
const signIn = (name) => ({
  ...{ name, site: 'shop.test', page: 'https://shop.test/', savedAt: 1, storage: [['token', 'st0red']] },
  cookies: [
    { name: 'sid', value: 's3cret', domain: 'shop.test', path: '/', expires: -1, httpOnly: true, secure: true },
  ],
});
const add = (name) => (signIns) => [...signIns, signIn(name)];
let home = '';
let path = '';

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'reins-vault-'));
  path = join(home, 'vault.json');
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true, force: true });
});

test('what is saved comes back whole, and the file shows none of it', async () => {
  const vault = new Vault(home);
  await Promise.all(['ada', 'grace'].map((name) => vault.update(PASSPHRASE, add(name))));

  expect(await new Vault(home).read(PASSPHRASE.normalize('NFD'))).toEqual([signIn('ada'), signIn('grace')]);
  const file = JSON.parse(readFileSync(path, 'utf8'));
  expect(file.version).toBe(1);
  expect(JSON.stringify(file) + Buffer.from(file.data, 'base64')).not.toMatch(/s3cret|st0red|shop\.test|grace/);
  expect(statSync(path).mode & 0o077).toBe(0);
});

test('a vault of the first release takes a sign-in with a database, in a format that that release will not rewrite', async () => {
  writeFileSync(path, readFileSync('test/golden/released/vault.json'));
  const before = await new Vault(home).read(RELEASED_PASSPHRASE);
  const stored = {
    ...signIn('grace'),
    indexedDb: { databases: [{ name: 'auth', version: 1, stores: [] }], leftOut: [] },
  };
  await new Vault(home).update(RELEASED_PASSPHRASE, (signIns) => [...signIns, stored]);

  expect(before).toMatchObject([{ name: 'ada' }]);
  expect(await new Vault(home).read(RELEASED_PASSPHRASE)).toEqual([...before, stored]);
  expect(JSON.parse(readFileSync(path, 'utf8')).version).toBe(2);
});

test('a wrong key, or a file damaged in any part, is named as such and overwrites nothing', async () => {
  const vault = new Vault(home);
  await vault.update(PASSPHRASE, add('ada'));
  const whole = readFileSync(path, 'utf8');
  const file = JSON.parse(whole);
  const altered = (field) =>
    JSON.stringify({ ...file, [field]: (file[field][0] === '0' ? '1' : '0') + file[field].slice(1) });
  const cases = [
    [whole, 'another', /REINS_VAULT_PASSPHRASE is not the one/],
    [whole, undefined, /REINS_VAULT_PASSPHRASE is not set/],
    [JSON.stringify({ ...file, version: 3 }), PASSPHRASE, /newer Reins/],
    ...['', 'null', whole.slice(0, -40), ...['id', 'check', 'iv', 'tag', 'data'].map(altered)].map((text) => [
      text,
      PASSPHRASE,
      /is damaged/,
    ]),
  ];
  for (const [text, passphrase, message] of cases) {
    writeFileSync(path, text);
    await expect(vault.update(passphrase, add('grace')), text).rejects.toThrow(message);
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
  writeFileSync(path, `\ufeff${whole.replace('\n', '\r\n')}`);
  expect(await vault.read(PASSPHRASE)).toEqual([signIn('ada')]);
});

test('with neither a keychain nor a passphrase it refuses, and writes nothing', async () => {
  vi.stubEnv('PATH', home);
  await expect(new Vault(home).update(undefined, add('ada'))).rejects.toThrow(
    /no system keychain.*REINS_VAULT_PASSPHRASE/,
  );
  expect(existsSync(path)).toBe(false);
});

// On other systems this would write to the developer's own keychain.
const hasKeyring = ['secret-tool', 'gnome-keyring-daemon'].every((program) => existsSync(`/usr/bin/${program}`));

test.runIf(hasKeyring)('with no passphrase its key is in a real keyring, without which it stays shut', async () => {
  const script =
    'printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null; echo "$DBUS_SESSION_BUS_ADDRESS"; read _';
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  const bus = spawn('dbus-run-session', ['sh', '-c', script], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void bus.stdin.end());
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', String((await once(bus.stdout, 'data'))[0]).trim());

  await new Vault(home).update(undefined, add('ada'));
  expect(await new Vault(home).read(undefined)).toEqual([signIn('ada')]);

  const before = readFileSync(path, 'utf8');
  bus.stdin.end();
  await once(bus, 'exit');
  await expect(new Vault(home).update(PASSPHRASE, add('grace'))).rejects.toThrow(/Unlock the keychain/);
  expect(readFileSync(path, 'utf8')).toBe(before);
});
