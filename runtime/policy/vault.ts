import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes, scrypt } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lock as lockFile } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { logFailure, reportedToCaller } from '../common/log.ts';
import { Refusal } from '../common/refusal.ts';
import { Credentials } from '../common/sign-in.ts';
import { readKey, storeKey } from './keychain.ts';
import { SecretLabel, StoredSecret } from './secrets/stored.ts';

/** Format 1 holds sign-ins alone, and is still written while there are no secrets or databases, which it would lose. */
const FORMAT = 2;
/** Long enough for another process's keychain prompt. */
const LOCK_RETRIES = { retries: 280, factor: 1, minTimeout: 250 };
const CIPHER = 'aes-256-gcm';
const SCRYPT = { N: 2 ** 16, r: 8, p: 2, maxmem: 2 ** 27 };
const UNTOUCHED = 'Nothing was changed.';
const OR_AFRESH = 'or move the file away to start an empty vault.';

const SignIn = Credentials.extend({
  name: z.string(),
  site: z.string(),
  /** Origin and path of the page that it was saved on. The storage is that origin's. */
  page: z.string(),
  savedAt: z.number(),
});
export type SignIn = z.infer<typeof SignIn>;

const hex = (bytes: number): z.ZodString => z.string().regex(new RegExp(`^[\\da-f]{${2 * bytes}}$`));
const Header = z.object({
  version: z.literal([1, FORMAT]),
  lock: z.enum(['keychain', 'passphrase']),
  /** Names the key in the keychain, and salts it. */
  id: hex(16),
  /** Derived from the key, to tell a wrong key from a damaged file. */
  check: hex(16),
  /** In the clear, so that the names for a site can be told without the key. The seal covers them too. */
  secrets: z.array(SecretLabel).optional(),
});
type Header = z.infer<typeof Header>;
const Sealed = Header.extend({ iv: hex(12), tag: hex(16), data: z.base64(), sum: hex(32) });

const Contents = z.object({ signIns: z.array(SignIn), secrets: z.array(StoredSecret) });
type Contents = z.infer<typeof Contents>;

interface Opened extends Contents {
  header: Header;
  key: Buffer;
}

const refuse = (message: string): Refusal => new Refusal('UNAVAILABLE', message);
const bytesOf = (header: Header): Buffer => Buffer.from(JSON.stringify(Header.parse(header)));
const sumOf = (header: Header): string => createHash('sha256').update(bytesOf(header)).digest('hex');

/** Both a key for the cipher, and a value that shows whether a later key is the same. */
async function derive(secret: string, id: string): Promise<{ key: Buffer; check: string }> {
  const stretched = await new Promise<Buffer>((resolve, reject) =>
    scrypt(secret.normalize('NFC'), id, 32, SCRYPT, (error, key) => (error ? reject(error) : resolve(key))),
  );
  const forUse = (use: string, length: number): Buffer => Buffer.from(hkdfSync('sha256', stretched, id, use, length));
  return { key: forUse('cipher', 32), check: forUse('check', 16).toString('hex') };
}

/** Named sign-ins and secrets, in one encrypted file. A file that cannot be opened is never written. */
export class Vault {
  readonly #path: string;
  #queue: Promise<unknown> = Promise.resolve();
  #labels: { stamp: string; labels: SecretLabel[] } | undefined;

  constructor(home: string) {
    this.#path = join(home, 'vault.json');
  }

  async read(passphrase: string | undefined): Promise<SignIn[]> {
    return (await this.#inTurn(() => this.#open(passphrase))).signIns;
  }

  update(passphrase: string | undefined, change: (signIns: SignIn[]) => SignIn[]): Promise<void> {
    return this.#change(passphrase, ({ signIns, secrets }) => ({ signIns: change(signIns), secrets }));
  }

  /** Needs no key. */
  get secretLabels(): SecretLabel[] {
    const file = statSync(this.#path, { throwIfNoEntry: false });
    if (!file) return [];
    const stamp = `${file.ino} ${file.mtimeMs} ${file.size}`;
    if (this.#labels?.stamp !== stamp) this.#labels = { stamp, labels: this.#parse().secrets ?? [] };
    return this.#labels.labels;
  }

  async readSecrets(passphrase: string | undefined): Promise<StoredSecret[]> {
    return (await this.#inTurn(() => this.#open(passphrase))).secrets;
  }

  updateSecrets(passphrase: string | undefined, change: (secrets: StoredSecret[]) => StoredSecret[]): Promise<void> {
    return this.#change(passphrase, ({ signIns, secrets }) => ({ signIns, secrets: change(secrets) }));
  }

  /** The broker and `reins secret` both write the file, and neither may undo the other's change. */
  #change(passphrase: string | undefined, change: (contents: Contents) => Contents): Promise<void> {
    return this.#inTurn(async () => {
      const onCompromised = logFailure('keep the lock on the vault');
      const unlock = await lockFile(this.#path, { realpath: false, retries: LOCK_RETRIES, onCompromised });
      try {
        const opened = await this.#open(passphrase);
        await this.#write({ ...opened, ...change(opened) });
      } finally {
        await unlock();
      }
    });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(reportedToCaller);
    return result;
  }

  async #open(passphrase: string | undefined): Promise<Opened> {
    if (!existsSync(this.#path)) return this.#create(passphrase);
    const { iv, tag, data, ...header } = this.#parse();
    const { key, check } = await derive(await this.#secretOf(header, passphrase), header.id);
    if (check !== header.check) {
      const wrong = header.lock === 'passphrase' ? 'REINS_VAULT_PASSPHRASE' : 'The key in the system keychain';
      throw refuse(`${wrong} is not the one that locked ${this.#path}. ${UNTOUCHED} Use the right one, ${OR_AFRESH}`);
    }
    try {
      const decipher = createDecipheriv(CIPHER, key, Buffer.from(iv, 'hex'));
      decipher.setAAD(bytesOf(header)).setAuthTag(Buffer.from(tag, 'hex'));
      const text = Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString();
      const contents = header.version === 1 ? { signIns: JSON.parse(text), secrets: [] } : JSON.parse(text);
      return { header, key, ...Contents.parse(contents) };
    } catch {
      throw this.#damaged;
    }
  }

  #parse(): z.infer<typeof Sealed> {
    const text = new TextDecoder().decode(readFileSync(this.#path));
    let file: { version?: unknown } | null;
    try {
      file = JSON.parse(text);
    } catch {
      throw this.#damaged;
    }
    if (typeof file?.version === 'number' && file.version > FORMAT)
      throw refuse(`${this.#path} is from a newer Reins. ${UNTOUCHED} Upgrade Reins.`);
    const sealed = Sealed.safeParse(file).data;
    if (!sealed || sealed.sum !== sumOf(sealed)) throw this.#damaged;
    return sealed;
  }

  async #secretOf({ lock, id }: Header, passphrase: string | undefined): Promise<string> {
    const secret = lock === 'passphrase' ? passphrase : await readKey(id);
    if (secret) return secret;
    const missing =
      lock === 'passphrase'
        ? 'a passphrase, and REINS_VAULT_PASSPHRASE is not set. Set it'
        : 'a key in the system keychain, which did not give it. Unlock the keychain';
    throw refuse(`${this.#path} is locked with ${missing}, ${OR_AFRESH}`);
  }

  async #create(passphrase: string | undefined): Promise<Opened> {
    const id = randomBytes(16).toString('hex');
    const secret = passphrase || randomBytes(32).toString('hex');
    if (!passphrase && !(await storeKey(id, secret))) {
      throw refuse(
        'Sign-ins and secrets are only stored encrypted, and no system keychain answered. Reins needs ' +
          'REINS_VAULT_PASSPHRASE in its environment, or on Linux secret-tool and an unlocked keyring.',
      );
    }
    const { key, check } = await derive(secret, id);
    const lock = passphrase ? 'passphrase' : 'keychain';
    const opened: Opened = { header: { version: 1, lock, id, check }, key, signIns: [], secrets: [] };
    // Or each look at an empty vault would leave another key in the keychain.
    if (!passphrase) await this.#write(opened);
    return opened;
  }

  async #write({ header: { lock, id, check }, key, signIns, secrets }: Opened): Promise<void> {
    const header: Header =
      secrets.length > 0 || signIns.some(({ indexedDb }) => indexedDb?.databases.length)
        ? { version: FORMAT, lock, id, check, secrets: secrets.map((secret) => SecretLabel.parse(secret)) }
        : { version: 1, lock, id, check };
    const contents = header.version === 1 ? signIns : { signIns, secrets };
    const iv = randomBytes(12);
    const cipher = createCipheriv(CIPHER, key, iv).setAAD(bytesOf(header));
    const data = Buffer.concat([cipher.update(JSON.stringify(contents)), cipher.final()]).toString('base64');
    const tag = cipher.getAuthTag().toString('hex');
    const sealed = { ...header, sum: sumOf(header), iv: iv.toString('hex'), tag, data };
    await writeFileAtomic(this.#path, `${JSON.stringify(sealed)}\n`, { mode: 0o600 });
  }

  get #damaged(): Refusal {
    return refuse(`${this.#path} is damaged. ${UNTOUCHED} Restore it from a backup, ${OR_AFRESH}`);
  }
}
