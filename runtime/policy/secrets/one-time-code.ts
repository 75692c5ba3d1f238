import { setTimeout as delay } from 'node:timers/promises';
import { Secret, TOTP, URI } from 'otpauth';
import { Refusal } from '../../common/refusal.ts';

/** Time for the steps that follow to send the form. */
const MIN_LIFE_MS = 5000;
/** Forty bits, which is half of the shortest seed in use. */
const BASE32 = /^[A-Z2-7]{8,}$/;

/** A seed as people paste it: an `otpauth:` address, or base32 in any case and with any spacing. */
export function parseSeed(text: string): TOTP {
  const refuse = (why: string): Refusal => new Refusal('INVALID_ARGUMENT', `That is no one-time-code seed: ${why}.`);
  const written = text.trim();
  const plain = (seed: string): string => seed.replace(/[\s=-]/g, '').toUpperCase();
  if (!/^otpauth/i.test(written)) {
    if (BASE32.test(plain(written))) return new TOTP({ secret: Secret.fromBase32(plain(written)) });
    throw refuse('give the setup key (letters and the digits 2 to 7) or the otpauth: address, not a code');
  }
  const address = URL.parse(written);
  if (address?.protocol !== 'otpauth:' || address.host.toLowerCase() !== 'totp')
    throw refuse('only addresses that start with otpauth://totp/ are supported');
  const parameters = new URLSearchParams([...address.searchParams].map(([name, value]) => [name.toLowerCase(), value]));
  const seed = plain(parameters.get('secret') ?? '');
  if (!BASE32.test(seed)) throw refuse('the address has no base32 "secret"');
  parameters.set('secret', seed);
  try {
    // The label and the issuer do not enter into a code, and some sites leave them out.
    parameters.delete('issuer');
    const generator = URI.parse(`otpauth://totp/account?${parameters}`) as TOTP;
    if (generator.digits >= 6 && generator.digits <= 10) return generator;
  } catch (error) {
    throw refuse((error as Error).message.toLowerCase());
  }
  throw refuse('its codes must have 6 to 10 digits');
}

/** The code of this moment, or the next one if this is about to expire. */
export async function currentCode(generator: TOTP, signal: AbortSignal): Promise<string> {
  const now = Date.now();
  const leftMs = generator.remaining({ timestamp: now });
  const isExpiring = leftMs < Math.min(MIN_LIFE_MS, generator.period * 500);
  if (isExpiring) await delay(leftMs, undefined, { signal });
  return generator.generate({ timestamp: isExpiring ? now + leftMs : now });
}
