// Starts each real app on a free loopback port, with new data in `folder` and no telemetry or update check.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { until } from '../harness/until.ts';
import { fromCondaForge, fromDebian, fromNpm } from './install.ts';

const HOST = '127.0.0.1';

async function freePort() {
  const server = createServer();
  await once(server.listen(0, HOST), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const environment = (folder, bin) => ({ ...process.env, HOME: folder, PATH: bin + delimiter + process.env.PATH });

/** Runs a server until it answers at `readyPath`. `api` calls it with `headers`, and gives undefined for a 404. */
async function serve([program, ...args], { port, folder, env = process.env, readyPath = '/', headers = {} }) {
  const origin = `http://${HOST}:${port}`;
  // The shell ends the server and its children when its stdin closes, which also happens if this process is killed.
  const script = '("$@" </dev/null; echo "The server ended."; kill 0) & read _; kill 0';
  const child = spawn('sh', ['-c', script, 'sh', program, ...args], { cwd: folder, env, detached: true });
  const closed = once(child, 'close');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));

  const notListeningYet = () => undefined;
  async function answers() {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${program} did not start:\n${log}`);
    return (await fetch(origin + readyPath, { headers }).catch(notListeningYet))?.ok;
  }
  await until(`${program} to answer at ${readyPath}`, answers, 60_000);

  async function api(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(origin + path, {
      method,
      headers: { accept: 'application/json', 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (response.status === 404 && method === 'GET') return undefined;
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return text && response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
  }

  async function close() {
    child.stdin.end();
    await closed;
  }
  return { origin, folder, api, close };
}

/** Runs one statement on an SQLite file, and returns its rows as arrays. Node 20 has no SQLite of its own. */
function rowsIn(file, sql) {
  const script = `import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1], isolation_level=None).execute(sys.argv[2]).fetchall()))`;
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', script, file, sql], { encoding: 'utf8' }));
}

export const GITEA_USER = { name: 'ada', password: 'test-pass-123' };

export async function startGitea(folder) {
  const bin = fromCondaForge('gitea', ['gitea=1.25.5']);
  const port = await freePort();
  const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = ${process.getuid() === 0}
    [server]
    HTTP_ADDR = ${HOST}
    HTTP_PORT = ${port}
    ROOT_URL = http://${HOST}:${port}/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    [security]
    INSTALL_LOCK = true
    [cron.update_checker]
    ENABLED = false`;
  write(join(folder, 'custom/conf/app.ini'), settings);
  const env = { ...environment(folder, bin), GITEA_WORK_DIR: folder };
  const gitea = (command) => execFileSync('gitea', command.split(' '), { env, encoding: 'utf8' });
  const { name, password } = GITEA_USER;
  gitea('migrate');
  gitea(
    `admin user create --username ${name} --password ${password} --email ada@example.test --must-change-password=false`,
  );
  const printed = gitea(`admin user generate-access-token --username ${name} --scopes all --raw`);
  // Log lines may come before the token.
  const token = printed.trim().split('\n').at(-1);
  return serve(['gitea', 'web'], {
    port,
    folder,
    env,
    headers: { authorization: `token ${token}` },
    readyPath: '/api/v1/user',
  });
}

export async function startNodeRed(folder) {
  const bin = fromCondaForge('node', ['nodejs=22.22.3']);
  const modules = fromNpm('node-red', { 'node-red': '5.0.7' });
  const port = await freePort();
  const settings = {
    uiHost: HOST,
    uiPort: port,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  write(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)};`);
  const command = [join(bin, 'node'), join(modules, 'node-red/red.js'), '--userDir', folder, '--no-telemetry'];
  return serve(command, { port, folder, env: environment(folder, bin), readyPath: '/flows' });
}

export async function startJupyterLab(home) {
  const bin = fromCondaForge('jupyterlab', ['jupyterlab=4.6.4', 'ipykernel=7.4.0', 'python=3.14']);
  const port = await freePort();
  const token = crypto.randomUUID();
  const folder = join(home, 'work');
  mkdirSync(folder);
  const notifications = '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings';
  write(join(home, notifications), JSON.stringify({ fetchNews: 'false', checkForUpdates: false }));
  const command = [
    ...['jupyter', 'lab', '--allow-root', '--no-browser', '--expose-app-in-browser'],
    `--ip=${HOST}`,
    `--port=${port}`,
    `--IdentityProvider.token=${token}`,
    '--LabApp.news_url=',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  const env = { ...environment(home, bin), SHELL: '/bin/bash' };
  const headers = { authorization: `token ${token}` };
  return { token, ...(await serve(command, { port, folder, env, headers, readyPath: '/api' })) };
}

export async function startDokuWiki(folder) {
  const code = '/usr/share/dokuwiki';
  fromDebian(['dokuwiki', 'php-cli', 'php-xml', 'php-mbstring', 'php-gd'], [code, '/usr/bin/php']);
  const port = await freePort();
  const dataFolders = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');
  for (const name of dataFolders) mkdirSync(join(folder, name));
  const prelude = join(folder, 'conf/prelude.php');
  write(prelude, `<?php define('DOKU_CONF', __DIR__ . '/');`);
  write(
    join(folder, 'conf/local.php'),
    `<?php $conf['savedir'] = dirname(__DIR__); $conf['useacl'] = 0; $conf['updatecheck'] = 0;`,
  );
  write(join(folder, 'conf/mime.local.conf'), 'txt text/plain\n');
  const command = ['php', '-d', `auto_prepend_file=${prelude}`, '-S', `${HOST}:${port}`, '-t', code];
  return serve(command, { port, folder, readyPath: '/doku.php' });
}

export async function startTiddlyWiki(folder) {
  const program = join(fromNpm('tiddlywiki', { tiddlywiki: '5.4.1' }), 'tiddlywiki/tiddlywiki.js');
  const port = await freePort();
  execFileSync(process.execPath, [program, folder, '--init', 'server']);
  const command = [process.execPath, program, folder, '--listen', `host=${HOST}`, `port=${port}`];
  return serve(command, { port, folder, readyPath: '/status', headers: { 'x-requested-with': 'TiddlyWiki' } });
}

export const DJANGO_USER = { name: 'ada', password: 'test-pass-123' };

/** Django's admin site, with the groups "Diggers" and "Pickers". `rows` runs SQL on its database. */
export async function startDjango(folder) {
  const python = '/usr/bin/python3';
  fromDebian(['python3-django'], ['/usr/lib/python3/dist-packages/django']);
  const port = await freePort();
  const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: DJANGO_USER.password };
  const run = (...args) => execFileSync(python, args, { cwd: folder, env, encoding: 'utf8' });
  run('-m', 'django', 'startproject', 'garden', '.');
  run('manage.py', 'migrate');
  run('manage.py', 'createsuperuser', '--noinput', '--username', DJANGO_USER.name, '--email', 'ada@example.test');
  const rows = (sql) => rowsIn(join(folder, 'db.sqlite3'), sql);
  rows(`insert into auth_group (name) values ('Diggers'), ('Pickers')`);
  const command = [python, 'manage.py', 'runserver', '--noreload', `${HOST}:${port}`];
  return { rows, ...(await serve(command, { port, folder, readyPath: '/admin/login/' })) };
}

/** Adminer on the SQLite file plants.db, which any password opens. `rows` runs SQL on that. */
export async function startAdminer(folder) {
  const code = '/usr/share/adminer';
  fromDebian(['adminer', 'php-cli', 'php-sqlite3', 'python3'], [code, '/usr/bin/php', '/usr/share/doc/php-sqlite3']);
  const port = await freePort();
  const rows = (sql) => rowsIn(join(folder, 'plants.db'), sql);
  rows('create table plants (id integer primary key, name text, height integer)');
  rows(`insert into plants (name, height) values ('Fern', 40), ('Rose', 90), ('Moss', 2)`);
  write(
    join(folder, 'index.php'),
    `<?php function adminer_object() {
      include_once '${code}/plugins/plugin.php';
      include_once '${code}/plugins/version-noverify.php';
      class AnyPassword { function login() { return true; } function credentials() { return ['', '', '']; } }
      return new AdminerPlugin([new AdminerVersionNoverify(), new AnyPassword()]);
    }
    include '${code}/adminer.php';`,
  );
  return { rows, ...(await serve(['php', '-S', `${HOST}:${port}`], { port, folder })) };
}

/** Mailpit, with three messages in its inbox. */
export async function startMailpit(folder) {
  const bin = fromCondaForge('mailpit', ['mailpit=1.30.1']);
  const port = await freePort();
  const command = [
    ...['mailpit', '--disable-version-check', '--block-remote-css-and-fonts', '--smtp-disable-rdns'],
    `--listen=${HOST}:${port}`,
    `--smtp=${HOST}:${await freePort()}`,
    `--database=${join(folder, 'mail.db')}`,
  ];
  const app = await serve(command, { port, folder, env: environment(folder, bin), readyPath: '/readyz' });
  for (const Subject of ['Seed order', 'Frost warning', 'Win a tractor']) {
    const people = { From: { Email: 'shop@example.test' }, To: [{ Email: 'ada@example.test' }] };
    await app.api('/api/v1/send', { ...people, Subject, HTML: `<p>${Subject}: the reference is 4417.</p>` });
  }
  return app;
}
