// `reins secret`. It writes the vault itself: no client of the broker can store a secret or name a command.
import { makePrivateDirectory, reinsHome } from '../../runtime/client/home.ts';
import { quote } from '../../runtime/common/quote.ts';
import { parseSeed } from '../../runtime/policy/secrets/one-time-code.ts';
import {
  checkPassword,
  isNamed,
  parseSecretName,
  parseSecretOrigin,
  type SecretLabel,
} from '../../runtime/policy/secrets/stored.ts';
import { Vault } from '../../runtime/policy/vault.ts';
import { readValue } from './read-value.ts';

interface SetOptions {
  origin: string[];
  totp?: true;
  command?: string;
  ask: boolean;
}

const passphrase = process.env.REINS_VAULT_PASSPHRASE;

function describe({ name, kind, origins, source, asks }: SecretLabel): string {
  const what = `${kind === 'code' ? 'one-time code' : 'password'}${source === 'command' ? ' from a command' : ''}`;
  return `${name}: ${what} for ${origins.join(', ')}${asks ? '' : ', used without asking'}`;
}

async function textFor(name: string, { totp, command }: SetOptions): Promise<string> {
  if (command?.trim() === '') throw new Error('--command needs the command that prints the value.');
  if (command) return command;
  const value = await readValue(totp ? `Setup key or otpauth: address for ${name}: ` : `Password for ${name}: `);
  if (!value) throw new Error('The value is empty. Type it at the prompt, or send it on stdin.');
  if (totp) return parseSeed(value).toString();
  if (/^\s*otpauth:/i.test(value)) throw new Error('That is the seed of one-time codes. Add --totp.');
  checkPassword(value, 'The password');
  return value;
}

export async function set(written: string, options: SetOptions): Promise<void> {
  const label: SecretLabel = {
    name: parseSecretName(written),
    kind: options.totp ? 'code' : 'password',
    origins: [...new Set(options.origin.map(parseSecretOrigin))],
    asks: options.ask,
    source: options.command === undefined ? 'vault' : 'command',
  };
  if (label.origins.length === 0) throw new Error('--origin needs a site, such as https://example.com.');
  const text = await textFor(label.name, options);
  const home = reinsHome();
  makePrivateDirectory(home);
  let replaces = false;
  await new Vault(home).updateSecrets(passphrase, (secrets) => {
    replaces = secrets.some((secret) => isNamed(secret, label.name));
    return [...secrets.filter((secret) => !isNamed(secret, label.name)), { ...label, text }];
  });
  console.log(`${replaces ? 'Replaced' : 'Stored'} ${describe(label)}.`);
}

export function list({ json }: { json?: true }): void {
  const labels = new Vault(reinsHome()).secretLabels;
  const lines = labels.map(describe).join('\n') || 'No secrets are stored. Add one with `reins secret set`.';
  console.log(json ? JSON.stringify(labels) : lines);
}

export async function drop(written: string): Promise<void> {
  const vault = new Vault(reinsHome());
  const label = vault.secretLabels.find((each) => isNamed(each, written));
  if (!label) throw new Error(`There is no secret ${quote(written)}. \`reins secret list\` names them.`);
  await vault.updateSecrets(passphrase, (secrets) => secrets.filter((secret) => !isNamed(secret, written)));
  console.log(`Dropped ${label.name}.`);
}
