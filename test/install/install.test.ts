import { generateKeyPairSync } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../runtime/protocol/version.ts';
import { createHome, outcomesOf, ROOT, run, startStack } from '../harness/index.ts';

const outside = createHome();
const repository = outside.scratch('repository');
const clone = join(outside.scratch(), 'a fresh clone');
// As in a user's shell: without what the outer `npm run` has added.
const env = {
  ...Object.fromEntries(
    Object.entries(outside.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|NODE_ENV)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

async function must(cwd, program, ...args) {
  const { ok, stdout, stderr } = await run(program, args, { cwd, env });
  if (!ok) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

async function install(source, ...flags) {
  const project = join(outside.scratch(), '我的 project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await must(project, 'npm', 'install', ...flags, source);
  return project;
}

let packed = null;

async function installTarball() {
  packed ??= must(clone, 'npm', 'pack', '--json');
  const [{ filename }] = JSON.parse(await packed);
  return install(join(clone, filename), '--ignore-scripts');
}

/** Unpacks the store package and gives it a new key, and so a new id, as a store does. */
function unpackAsStore(zip) {
  const folder = outside.scratch('store');
  const files = unzipSync(readFileSync(zip));
  const { publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  const manifest = { ...JSON.parse(new TextDecoder().decode(files['manifest.json'])), key };
  for (const [name, content] of Object.entries({ ...files, 'manifest.json': JSON.stringify(manifest) })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const binOf = (project) => join(project, 'node_modules/.bin/reins');

async function expectMainJob(project, options = {}) {
  const stack = await startStack({ bin: binOf(project), name: '我的 home', ...options });
  onTestFinished(stack.close);
  const tab = await stack.claim(`<form onsubmit="event.preventDefault(); done.textContent = 'Hello ' + who.value">
    <label>Name <input id="who"></label><button>Send</button></form><p id="done"></p>`);
  const result = await tab.act(
    { action: 'fill', target: tab.ref('Name'), value: '小明' },
    { action: 'click', target: tab.ref('Send') },
  );

  expect(outcomesOf(result)).toEqual(['verified', 'verified']);
  expect(await tab.text('#done')).toBe('Hello 小明');
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
}

beforeAll(async () => {
  const files = (await must(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  await must(repository, 'git', 'init');
  await must(repository, 'git', 'add', '.');
  await must(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@reins.test', 'commit', '-m', 'Snapshot');
  await must(repository, 'git', 'clone', '.', clone);
});
afterAll(outside.close);

test('npm start in a fresh clone installs, builds and runs the demo', async () => {
  const output = await must(clone, 'npm', 'start', '--', '--headless');

  expect(output).toContain('refused COVERED');
  expect(output).toContain('"tea":"Oolong"');
  expect(await must(clone, 'git', 'status', '--porcelain')).toBe('');
});

test('the packed tarball needs no script and no other package to do the main job', async () => {
  const project = await installTarball();

  expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['dsh-reins']);
  expect(await must(project, binOf(project), '--version')).toBe(`${VERSION}\n`);
  await expectMainJob(project);
});

test('the store package, under an id of its own, holds the privacy policy and does the main job', async () => {
  const project = await installTarball();
  const extension = unpackAsStore(join(project, 'node_modules/dsh-reins/dist/reins-extension.zip'));

  expect(readFileSync(join(extension, 'PRIVACY.md'), 'utf8')).toMatch(/^# Privacy policy/);
  await expectMainJob(project, { browser: { storeCopy: extension } });
});

test('an install from a git URL builds itself and does the main job', async () => {
  await expectMainJob(await install(`git+${pathToFileURL(repository)}`));
});
