import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { run } from './home.ts';
import { until } from './until.ts';

const relayCommand = ({ home, bin }) => `env REINS_HOME='${home}' '${process.execPath}' '${bin}' relay`;

/** Another machine, as far as Reins can tell: a home of its own, and `via` as its only way to the stack's broker. */
export function farSide(stack, via) {
  const folder = stack.scratch('far');
  const pidFile = join(folder, 'relay.pid');
  const home = join(folder, 'home');
  // It greets first, as many a login shell does.
  const plain = `echo $$ > '${pidFile}'; printf 'Welcome!\\nNo mail.'; exec ${relayCommand(stack)}`;
  const env = { REINS_HOME: home, REINS_VIA: via ?? plain };
  return {
    home,
    env,
    relayPid: () => Number(readFileSync(pidFile, 'utf8')),
    connectAgent: (args = []) => stack.connectAgent(args, { env: { ...stack.env, ...env } }),
    client: () => stack.client({ home, via: env.REINS_VIA }),
  };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a real sshd on loopback, with one key that can run only the relay. Gives the ssh command that reaches it. */
export async function startSshd(stack) {
  const folder = stack.scratch('sshd');
  const at = (name) => join(folder, name);
  const publicKey = (name) => readFileSync(at(`${name}.pub`), 'utf8');
  for (const name of ['host', 'user']) await run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(name)]);
  const port = await freePort();
  writeFileSync(at('authorized_keys'), `restrict,command="${relayCommand(stack)}" ${publicKey('user')}`);
  writeFileSync(at('known_hosts'), `[127.0.0.1]:${port} ${publicKey('host')}`);
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('authorized_keys')}`,
    'AuthenticationMethods publickey',
    'PidFile none',
    // The keys are under /tmp, which everyone may write in.
    'StrictModes no',
    // Without PAM, sshd turns away an account that has no password, as a CI user's often has not.
    'UsePAM yes',
  ];
  writeFileSync(at('config'), settings.join('\n'));
  // Run as root it wants this folder, which only its system service would create.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', at('config')]);
  let log = '';
  sshd.stderr.on('data', (text) => (log += text));
  await once(sshd, 'spawn');
  stack.onClose(() => sshd.kill());
  await until('sshd to listen', () => {
    if (sshd.exitCode !== null) throw new Error(`sshd ended: ${log}`);
    return log.includes('Server listening');
  });
  const options = [
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    'IdentityAgent=none',
    `UserKnownHostsFile=${at('known_hosts')}`,
  ];
  const flags = options.map((option) => `-o ${option}`).join(' ');
  return `ssh -T -F /dev/null ${flags} -i ${at('user')} -p ${port} ${userInfo().username}@127.0.0.1 reins relay`;
}
