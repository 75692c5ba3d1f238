// A named secret as the vault keeps it, and the checks on what the person gives for one.
import * as z from 'zod';
import { parseOrigin } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { refuseIf } from '../../common/refusal.ts';
import { SecretTerms } from '../../protocol/secret.ts';

/** Anything shorter could not be masked without masking much else. */
const MIN_PASSWORD = 4;
export const MAX_VALUE = 1024;
const NAME = /^[\p{L}\d][\p{L}\d._@-]{0,63}$/u;

/** All but the value. It can be read while the vault is locked. */
export const SecretLabel = SecretTerms.extend({
  name: z.string(),
  /** The person is asked before its first use on a site in a conversation. */
  asks: z.boolean(),
  source: z.enum(['vault', 'command']),
});
export type SecretLabel = z.infer<typeof SecretLabel>;

/** `text` is the password or the seed, or the command that prints it. */
export const StoredSecret = SecretLabel.extend({ text: z.string() });
export type StoredSecret = z.infer<typeof StoredSecret>;

export const isNamed = ({ name }: SecretLabel, written: string): boolean =>
  name.toLowerCase() === written.trim().normalize('NFC').toLowerCase();

export function parseSecretName(written: string): string {
  const name = written.trim().normalize('NFC');
  refuseIf(!NAME.test(name), `${quote(written)} is no name for a secret. Use up to 64 letters, digits and . _ @ -`);
  return name;
}

export function parseSecretOrigin(written: string): string {
  refuseIf(written.includes('*'), `A secret goes to exact sites only. Give --origin for each, not ${quote(written)}.`);
  return parseOrigin(written);
}

/** `what` names the password in a refusal. */
export function checkPassword(password: string, what: string): void {
  refuseIf(
    password.trim().length < MIN_PASSWORD,
    `${what} has fewer than ${MIN_PASSWORD} characters, too few to mask.`,
  );
  refuseIf(password.length > MAX_VALUE, `${what} has more than ${MAX_VALUE} characters.`);
  refuseIf(/[\r\n\0]/.test(password), `${what} has more than one line, and a password field takes only one.`);
}
