import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';
import { openOwn, ownEnv, PASSPHRASE, serveAccounts, signedIn } from '../harness/own.ts';
import { openPopup } from './person.ts';

const stack = useStack({ env: ownEnv(), agent: ['--approval', 'personal', '--enable', 'login'] });
const answers = [];
let account = '';

async function login(action, name, more) {
  answers.push(await stack.agent.call('browser_login', { action, name, ...more }));
  return answers.at(-1);
}

async function signIn(user) {
  const submit = { action: 'press', value: 'Enter', expect: { text: `Session ${user}` } };
  expect(await stack.agent.act({ action: 'fill', target: 'label=User', value: user }, submit)).toMatch(
    /\nverified press/,
  );
}

beforeAll(() => {
  account = serveAccounts(stack.site);
});

test('two accounts on a site are two names, and using one reloads the page signed in as that one alone', async () => {
  const { id } = await openOwn(stack.agent, account);
  expect(await login('save', 'Ada')).toMatch(/^refused NOT_FOUND .*Sign in there first/);
  await signIn('ada');
  expect(await login('save', 'Ada')).toBe('Saved "Ada" for 127.0.0.1 (2 cookies, 1 storage item).');
  await signIn('grace');
  await login('save', 'grace at work');

  expect(await login('use', ' ada ')).toMatch(new RegExp(`verified navigate reload.*${id} .*${signedIn('ada')}"`, 's'));
  expect(await login('use', 'Grace  at work')).toContain('Session grace, lasting grace');
  expect(await login('list')).toMatch(/^"Ada" 127\.0\.0\.1 saved [\d-]+ \(2 cookies.*\n"grace at work" /);

  await openOwn(stack.agent, account.replace('127.0.0.1', 'localhost'));
  await signIn('other');
  expect(await login('save', 'ADA')).toMatch(/^refused INVALID_ARGUMENT .*sign-in for 127\.0\.0\.1/);
  await login('drop', 'grace at work');
  expect(await login('use', 'grace at work')).toMatch(/^refused NOT_FOUND .*Saved: "Ada"\./);
});

test('a sign-in outlasts the profile, and leaves other sites alone', async () => {
  await stack.must('browser', 'close');
  rmSync(join(stack.home, 'browser', 'profile'), { recursive: true });
  const elsewhere = await openOwn(stack.agent, account.replace('127.0.0.1', 'localhost'));
  await signIn('other');

  expect(await login('use', 'Ada')).toContain(signedIn('ada'));
  expect(await stack.agent.call('browser_navigate', { tab: elsewhere.id, to: 'reload' })).toContain(signedIn('other'));
});

test("import copies one site's sign-in from the person's browser, once they confirm it there", async () => {
  const pages = [await stack.open(account), await stack.open(account.replace('127.0.0.1', 'localhost'))];
  for (const [index, user] of ['linus', 'bystander'].entries()) {
    await pages[index].bringToFront();
    await pages[index].type('input', `${user}\n`);
    await pages[index].waitForSelector(`::-p-text(${signedIn(user)})`);
  }
  await pages[0].close();
  await stack.agent.claim(pages[1].url());
  expect(await login('save', 'mine')).toMatch(/^refused INVALID_ARGUMENT .*Use import/);

  const imports = async () => (await stack.journal()).filter(({ type }) => type === 'signIn.imported');
  const popup = await openPopup(stack);
  const declined = login('import', 'mine', { url: account });
  await expect.poll(popup.text).toContain('sign-in for 127.0.0.1');
  await popup.press('Deny');
  expect(await declined).toMatch(/^refused APPROVAL_DENIED/);
  expect(await imports()).toEqual([]);

  const heard = stack.site.requests.length;
  const allowed = login('import', 'mine', { url: account });
  await popup.press('Allow');
  expect(await allowed).toMatch(/^Imported "mine" for 127\.0\.0\.1 \(2 cookies, 1 storage item\)/);
  expect(await imports()).toMatchObject([{ source: 'extension', event: { site: '127.0.0.1' } }]);
  expect(stack.agent.asked).toEqual([]);
  expect(stack.site.requests.slice(heard).filter((request) => !request.includes('favicon'))).toEqual([]);
  expect(await login('use', 'mine')).toContain(signedIn('linus'));
  expect((await openOwn(stack.agent, pages[1].url())).observation).not.toContain('bystander');
});

/** Signs in as `?user`, in IndexedDB alone, and says what it finds there. It never closes the database. */
const DATABASE_APP = `<h1></h1><script type="module">
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  async function open(name) {
    const opening = indexedDB.open(name, 3);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore('users', { keyPath: 'id', autoIncrement: true }).createIndex('byName', 'name');
      opening.result.createObjectStore('loose');
    };
    const database = await done(opening);
    return (store) => database.transaction(store, 'readwrite').objectStore(store);
  }
  const auth = await open('auth');
  const name = location.search.slice(1);
  if (name) {
    history.replaceState(null, '', location.pathname);
    const hmac = (extractable) => crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, extractable, ['sign']);
    const [key, locked] = [await hmac(true), await hmac(false)];
    const token = new TextEncoder().encode('t0ken-' + name);
    await done(auth('users').clear());
    await done(auth('users').put({ name, token, key, at: new Date(5), roles: new Map([['a', [1n, NaN]]]), photo: new Blob(['png']) }));
    await done(auth('loose').put(undefined, [name, 1]));
    await done((await open('locked'))('loose').put(locked, 'key'));
  }
  const [user] = await done(auth('users').index('byName').getAll());
  const keys = await done(auth('loose').getAllKeys());
  const facts = user && [user.name, user.token.length, user.key.algorithm.hash.name, +user.at, user.roles.get('a'), await user.photo.text(), keys];
  document.querySelector('h1').textContent = 'Found ' + (facts?.join(' ') ?? 'nobody');
</script>`;

test('a sign-in that is kept in IndexedDB is saved, imported and used, and says what it could not copy', async () => {
  const app = stack.site.page(DATABASE_APP);
  const finds = (facts) => stack.agent.call('browser_wait', { text: `Found ${facts}` });
  await openOwn(stack.agent, `${app}?ada`);
  await finds('ada');
  expect(await login('save', 'stored')).toMatch(/1 database, without 1 database too large or not exportable\)/);
  await stack.agent.call('browser_navigate', { to: `${app}?grace` });
  await finds('grace');
  await login('use', 'stored');
  await finds('ada');
  expect(await stack.agent.observe()).toContain('"Found ada 9 SHA-256 5 1,NaN png ada,1"');

  await (await stack.open(`${app}?linus`)).waitForSelector('::-p-text(Found linus)');
  const popup = await openPopup(stack);
  const importing = login('import', 'copied', { url: app });
  await popup.press('Allow');
  expect(await importing).toContain('1 database');
  await login('use', 'copied');
  await finds('linus');
  expect(await stack.agent.observe()).toContain('"Found linus 11 SHA-256 5 1,NaN png linus,1"');
});

test("a client's wrong passphrase opens nothing and changes nothing", async () => {
  const vault = () => readFileSync(join(stack.home, 'vault.json'), 'utf8');
  const before = vault();
  const env = { REINS_VAULT_PASSPHRASE: 'another' };
  const { stdout } = await stack.cli('call', 'login', '{"action":"drop","name":"Ada"}', { env });
  expect(stdout).toMatch(/^refused UNAVAILABLE REINS_VAULT_PASSPHRASE is not the one/);
  expect(vault()).toBe(before);
});

test('no value has reached the model, the journal or a log', async () => {
  const files = readdirSync(stack.home, { recursive: true })
    .filter((name) => !/^(browser.profile|extension|host)/.test(name) && statSync(join(stack.home, name)).isFile())
    .map((name) => readFileSync(join(stack.home, name), 'utf8'));
  const everything = [...answers, ...files, stack.broker.log].join('\n');
  expect(everything).toContain('Imported');
  expect(everything).not.toMatch(new RegExp(`s3cret-|k33p-|t0ken-|st0red-|${PASSPHRASE}`));
});
