import { execFile } from 'node:child_process';

/** Time for the person to answer the keychain's own prompt. */
const PROMPT_MS = 60_000;
const SERVICE = 'dsh-reins';

interface Command {
  line: [program: string, ...args: string[]];
  stdin?: string;
}

interface Keychain {
  read(account: string): Command;
  /** The key goes by stdin, because any user can list a command's arguments. */
  write(account: string, key: string): Command;
}

const inPasswordVault = (script: string): Command['line'] => [
  'powershell',
  '-NoProfile',
  '-NonInteractive',
  '-Command',
  `$v = [Windows.Security.Credentials.PasswordVault,Windows.Security.Credentials,ContentType=WindowsRuntime]::new(); ${script}`,
];

const SECRET_SERVICE: Keychain = {
  read: (account) => ({ line: ['secret-tool', 'lookup', 'service', SERVICE, 'account', account] }),
  write: (account, key) => ({
    line: ['secret-tool', 'store', '--label=Reins sign-in vault', 'service', SERVICE, 'account', account],
    stdin: key,
  }),
};

const KEYCHAINS: Partial<Record<NodeJS.Platform, Keychain>> = {
  darwin: {
    read: (account) => ({ line: ['security', 'find-generic-password', '-s', SERVICE, '-a', account, '-w'] }),
    write: (account, key) => ({
      line: ['security', '-i'],
      stdin: `add-generic-password -s ${SERVICE} -a ${account} -w ${key}\n`,
    }),
  },
  win32: {
    read: (account) => ({ line: inPasswordVault(`$v.Retrieve('${SERVICE}', '${account}').Password`) }),
    write: (account, key) => ({
      line: inPasswordVault(
        `$v.Add([Windows.Security.Credentials.PasswordCredential]::new('${SERVICE}', '${account}', [Console]::In.ReadLine()))`,
      ),
      stdin: `${key}\n`,
    }),
  },
};

const keychain = KEYCHAINS[process.platform] ?? SECRET_SERVICE;

function run({ line: [program, ...args], stdin }: Command): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { timeout: PROMPT_MS, windowsHide: true }, (error, stdout) =>
      resolve(error ? undefined : stdout.trim()),
    );
    child.stdin?.on('error', () => {}).end(stdin);
  });
}

/** `account` and the key are hexadecimal. Gives nothing when the key is not there, or the keychain is not. */
export const readKey = async (account: string): Promise<string | undefined> =>
  (await run(keychain.read(account))) || undefined;

/** Whether the keychain now holds the key. */
export async function storeKey(account: string, key: string): Promise<boolean> {
  await run(keychain.write(account, key));
  return (await readKey(account)) === key;
}
