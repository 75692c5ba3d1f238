import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { rememberSecrets } from '../../common/known-secrets.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Vault } from '../vault.ts';
import { valueFromCommand } from './command.ts';
import { currentCode, parseSeed } from './one-time-code.ts';
import { checkPassword, type SecretLabel } from './stored.ts';

/** Gives the values of named secrets. No value leaves here before it is masked everywhere. */
export class Secrets {
  readonly #vault: Vault;
  /** An empty file that says that a secret of this home has been used. */
  readonly #usedMark: string;
  /** The try at masking again what an earlier broker used, for each passphrase that a client has brought. */
  readonly #recalls = new Map<string | undefined, Promise<void>>();
  #usedEarlier: boolean;

  constructor(home: string, vault: Vault) {
    this.#vault = vault;
    this.#usedMark = join(home, 'secrets-used');
    this.#usedEarlier = existsSync(this.#usedMark);
  }

  /** Throws when the vault is damaged. It need not be unlocked. */
  forOrigin(origin: string): SecretLabel[] {
    return this.#vault.secretLabels.filter(({ origins }) => origins.includes(origin));
  }

  /** A page may still show what an earlier broker filled in, so the vault's passwords are masked before any reply. */
  async recall(passphrase: string | undefined): Promise<void> {
    if (!this.#usedEarlier) return;
    const recalling = this.#recalls.get(passphrase) ?? this.#rememberStored(passphrase);
    this.#recalls.set(passphrase, recalling);
    await recalling;
  }

  /** The password, or the current code. */
  async reveal(
    { name }: SecretLabel,
    origin: string,
    passphrase: string | undefined,
    signal: AbortSignal,
  ): Promise<string> {
    // The label was read without the key. What the vault has sealed decides.
    const stored = (await this.#vault.readSecrets(passphrase)).find((secret) => secret.name === name);
    if (!stored?.origins.includes(origin))
      throw new Refusal('NOT_FOUND', `The person has just changed the secret "${name}". Try again.`);
    const { source, kind, origins } = stored;
    const text = source === 'command' ? await valueFromCommand(name, stored.text, signal) : stored.text;
    if (kind === 'password') checkPassword(text, `The secret "${name}"`);
    const value = kind === 'password' ? text : await codeFrom(text, signal);
    rememberSecrets([{ value, origins, isCode: kind === 'code' }]);
    await writeFile(this.#usedMark, '', { mode: 0o600 });
    return value;
  }

  async #rememberStored(passphrase: string | undefined): Promise<void> {
    try {
      const isPassword = ({ source, kind }: SecretLabel): boolean => source === 'vault' && kind === 'password';
      if (this.#vault.secretLabels.some(isPassword)) {
        const passwords = (await this.#vault.readSecrets(passphrase)).filter(isPassword);
        rememberSecrets(passwords.map(({ text, origins }) => ({ value: text, origins, isCode: false })));
      }
      this.#usedEarlier = false;
    } catch (error) {
      console.error('Secrets that an earlier broker used cannot be masked by value:', (error as Error).message);
    }
  }
}

/** A command may print the code itself, as `op item get --otp` does, or the seed. */
async function codeFrom(text: string, signal: AbortSignal): Promise<string> {
  const digits = text.replace(/\s/g, '');
  if (/^\d{6,10}$/.test(digits)) return digits;
  const generator = parseSeed(text);
  // With no origins, it is masked in the broker and never sent to a browser.
  rememberSecrets([{ value: generator.secret.base32, origins: [], isCode: false }]);
  return currentCode(generator, signal);
}
