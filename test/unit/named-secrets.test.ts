import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { maskKnown, rememberSecrets } from '../../runtime/common/known-secrets.ts';
import { maskOutput, maskUrl } from '../../runtime/common/mask.ts';
import { quote } from '../../runtime/common/quote.ts';
import { patternFor } from '../../runtime/common/secret-encodings.ts';
import { valueFromCommand } from '../../runtime/policy/secrets/command.ts';
import { currentCode, parseSeed } from '../../runtime/policy/secrets/one-time-code.ts';
import { Secrets } from '../../runtime/policy/secrets/secrets.ts';
import { Vault } from '../../runtime/policy/vault.ts';
import { ENCODINGS, passwords, tracesOf } from './support/encodings.ts';
import { scratch } from './support/scratch.ts';

const { signal } = new AbortController();
const SITE = 'https://shop.test';
const masked = (value, text, isCode = false) => text.replace(patternFor({ value, isCode }), '#');

afterEach(() => vi.restoreAllMocks());

describe('masking by value', () => {
  test('leaves no part of a password in any usual encoding, quoted or not', () => {
    const property = fc.property(passwords, (password) => {
      const text = Object.values(ENCODINGS)
        .map((encode) => `a=${encode(password)}&b ${JSON.stringify(encode(password))}`)
        .join('\n');
      expect(tracesOf(password, text)).not.toEqual([]);
      expect(tracesOf(password, masked(password, `${text} ${password.toUpperCase().replaceAll('É', 'é')}`))).toEqual(
        [],
      );
    });
    fc.assert(property, { seed: 19, numRuns: 200 });
  });

  test.each([
    ['admin', 'admin, Admin, administration, ?q=%20admin', '#, Admin, administration, ?q=%20#'],
    ['1234', 'PIN 1234, order 512345', 'PIN #, order 512345'],
    ['Hunter2!', 'xHunter2!x Hunter2', 'x#x Hunter2'],
  ])('masks %j and not what is merely like it', (password, text, wanted) => {
    expect(masked(password, text)).toBe(wanted);
  });

  test('masks a code however it is grouped, and not inside a longer number', () => {
    expect(masked('493817', '493817 493 817 4 9 3 8 1 7 c%3D493817 14938170', true)).toBe('# # # c%3D# 14938170');
  });

  test('ends on a text that is made of a password’s spaces and backslashes', () => {
    const text = `${'\\'.repeat(50_000)}${' '.repeat(50_000)}${'\\ '.repeat(20_000)}`;
    expect(masked('\\\\\\"  \\ \\ \\ \\x', text)).toBe(text);
  });

  test('comes before clipping and before masking by shape, and takes the longer of two', () => {
    rememberSecrets(['tulip&fox', 'tulip&fox=lantern'].map((value) => ({ value, origins: [SITE], isCode: false })));
    expect(quote('Hello tulip&fox, and welcome', 12)).toBe('"Hello ••••, …"');
    expect(maskUrl(`${SITE}/?pw=tulip&fox`)).toBe(`${SITE}/?pw=***`);
    expect(maskOutput('It is tulip&fox=lantern.')).toBe('It is ••••.');
  });
});

describe('a seed', () => {
  // The test key of RFC 6238, whose code at 59 s is 94287082.
  const KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

  test.each([
    [KEY, '287082'],
    [' gezd gnbv gy3t qojq-gezd gnbv gy3t qojq==\r\n', '287082'],
    [`otpauth://totp/Shop:ada%40shop.test?secret=${KEY}&issuer=Shop`, '287082'],
    [`OTPAUTH://TOTP/?Secret=${KEY.toLowerCase()}&digits=8&algorithm=sha1`, '94287082'],
  ])('written %j gives %s, also once it is stored', (written, code) => {
    expect(parseSeed(parseSeed(written).toString()).generate({ timestamp: 59_000 })).toBe(code);
  });

  test.each([
    '287082',
    'not a key!',
    `otpauth://hotp/a?secret=${KEY}`,
    'otpauth://totp/a',
    `otpauth://totp/a?secret=${KEY}&period=0`,
  ])('written %j is refused, and not repeated', (written) => {
    expect(() => parseSeed(written)).toThrow(/^That is no one-time-code seed: [^2-7]*(?:2 to 7|base32)?[^2-7]*$/);
  });

  test('gives the next code when this one is about to expire', async () => {
    const generator = parseSeed(KEY);
    vi.spyOn(Date, 'now').mockReturnValue(45_000);
    expect(await currentCode(generator, signal)).toBe('287082');
    vi.spyOn(Date, 'now').mockReturnValue(29_990);
    expect(await currentCode(generator, signal)).toBe('287082');
  });
});

describe('a command', () => {
  test('gives its first line, and never gets the passphrase', async () => {
    vi.stubEnv('REINS_VAULT_PASSPHRASE', 'open sesame');
    expect(await valueFromCommand('a', 'printf "one two $REINS_VAULT_PASSPHRASE\\r\\nnotes"', signal)).toBe('one two ');
    vi.unstubAllEnvs();
  });

  test.each([
    ['echo walrus; echo walrus >&2; exit 3', 'failed with exit code 3'],
    ['no-such-walrus', 'was not found'],
    ['read walrus', 'failed with exit code 1'],
    ['true walrus', 'printed nothing'],
    ['yes walrus', 'printed far more'],
  ])('%j fails with its cause and none of its words', async (command, cause) => {
    const { message } = await valueFromCommand('shop', command, signal).catch((error) => error);
    expect(message).toContain(`"shop" ${cause}`);
    expect(message).not.toContain('walrus');
  });
});

describe('the vault', () => {
  const PASSPHRASE = 'open sesame';
  const label = (name) => ({ name, kind: 'password', origins: [SITE], asks: true, source: 'vault' });
  const adding = (name, text) => (secrets) => [...secrets, { ...label(name), text }];

  test('of the first release takes secrets from two writers at once, and keeps its sign-ins', async () => {
    const home = scratch();
    writeFileSync(join(home, 'vault.json'), readFileSync('test/golden/released/vault.json'));
    await Promise.all(['a', 'b'].map((name) => new Vault(home).updateSecrets(PASSPHRASE, adding(name, 'walrus'))));
    const vault = new Vault(home);
    expect(vault.secretLabels.map(({ name }) => name).sort()).toEqual(['a', 'b']);
    expect((await vault.read(PASSPHRASE)).map(({ name }) => name)).toEqual(['ada']);
    expect(readFileSync(join(home, 'vault.json'), 'utf8')).not.toContain('walrus');
  });

  test('is damaged once a site has been added to a label', async () => {
    const home = scratch();
    const path = join(home, 'vault.json');
    await new Vault(home).updateSecrets(PASSPHRASE, adding('a', 'walrus'));
    writeFileSync(path, readFileSync(path, 'utf8').replace(SITE, 'https://evil.test'));
    await expect(new Vault(home).readSecrets(PASSPHRASE)).rejects.toThrow(/damaged/);
  });

  test('has its passwords masked by a new broker, once any has been used', async () => {
    const home = scratch();
    const vault = new Vault(home);
    await vault.updateSecrets(PASSPHRASE, (secrets) => adding('b', 'quiet-heron')(adding('a', 'walrus-tusk')(secrets)));
    const first = new Secrets(home, vault);
    await first.recall(PASSPHRASE);
    await expect(first.reveal(label('a'), SITE, undefined, signal)).rejects.toThrow(/is locked/);
    expect(await first.reveal(label('a'), SITE, PASSPHRASE, signal)).toBe('walrus-tusk');
    expect(maskKnown('walrus-tusk quiet-heron')).toBe('•••• quiet-heron');
    await new Secrets(home, vault).recall(PASSPHRASE);
    expect(maskKnown('quiet-heron')).toBe('••••');
  });
});
