import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { maskOutput, maskText, maskUrl } from '../../runtime/common/mask.ts';

/** Keys are made here, so that none stands in the repository for a scanner to find. */
function random(length, encoding = 'base64', seed = '') {
  const digest = createHash('shake256', { outputLength: length * 2 }).update(`${length}${seed}`);
  return digest.digest(encoding).replace(/[+/=]/g, '').slice(0, length);
}
const COMMIT = random(40, 'hex');
const UUID = '3f2b8c1e-9d4a-4e7b-8a61-5c0d2e9f7b13';
const JWT = `eyJ${random(17)}.eyJ${random(30)}.${random(43)}`;

describe('in an address', () => {
  test.each([
    ['/password-reset/TOKEN/', random(32, 'hex')],
    ['/accounts/reset/MQ/TOKEN/', `c3k2ab-${random(32, 'hex')}`],
    ['/email/verify/17/TOKEN', COMMIT],
    ['/verify-email/TOKEN', UUID],
    ['/users/invitations/TOKEN/accept', 'aB3dE9xK'],
    ['/auth/magic_link/TOKEN', random(22)],
    ['/unsubscribe/TOKEN?list=news', random(24)],
    ['/passwort-zur%C3%BCcksetzen/TOKEN', random(20)],
    ['/#/resetPassword/TOKEN', random(20)],
    ['/api/webhooks/1234567/TOKEN', random(68)],
    ['/r/TOKEN', random(43)],
    ['/r?TOKEN', random(43)],
    ['/open/TOKEN', JWT],
    ['/login?next=%2Fpassword-reset%2FTOKEN%2F', random(12)],
    ['/welcome?invite=TOKEN', UUID],
    ['/cb#access_token=TOKEN&state=1', 'plum'],
  ])('the token in %s is masked, alone and in running text', (path, token) => {
    const url = `https://shop.test${path.replace('TOKEN', token)}`;
    const masked = `https://shop.test${path.replace('TOKEN', '***')}`;
    expect(maskUrl(url)).toBe(masked);
    expect(maskUrl(masked)).toBe(masked);
    expect(maskOutput(`See [it](${url}), or "${url}".`).replaceAll('••••', '***')).toBe(
      `See [it](${masked}), or "${masked}".`,
    );
    expect(maskText(`Go to ${url.replace('https://', '')}`)).not.toContain(token);
    expect(maskText(`Go to ${url.replace('https://shop.test', '')}`)).not.toContain(token);
  });

  test('no token of a reset link gets through, however its characters fall', () => {
    const tokens = Array.from({ length: 1000 }, (_, seed) => random(20, seed % 2 ? 'hex' : 'base64', seed));
    expect(tokens.filter((token) => maskUrl(`https://a.test/reset/${token}`).includes(token))).toEqual([]);
  });

  test.each([
    `/ada/password-reset/commit/${COMMIT}`,
    `/ada/auth/blob/${COMMIT}/src/login.ts`,
    `/log?commit=${COMMIT}`,
    `/customers/${UUID}?id=${UUID}`,
    `/order-confirmation/${UUID}`,
    '/checkout/confirm/ORD-2024-000123',
    '/help/password-reset/how-to-reset-your-password-in-2024',
    '/wiki/List_of_2020_Summer_Olympics_medal_winners_(men)',
    '/api/AbstractSingletonProxyFactoryBeanDefinition.html',
    `/document/d/${random(44)}/edit`,
    '/login/main.3f2a1b9c.js',
    '/v1/search?api_key=YOUR_API_KEY&q=100%',
  ])('%s stays readable', (path) => {
    const url = `https://shop.test${path}`;
    expect([maskUrl(url), maskText(url)]).toEqual([url, url]);
  });
});

describe('in text', () => {
  test.each([
    `ghp_${random(36)}`,
    `ghp_${random(19)}`,
    `github_pat_${random(82)}`,
    `glpat-${random(20)}`,
    `npm_${random(36)}`,
    `gsk_${random(52)}`,
    `shpat_${random(32, 'hex')}`,
    `dckr_pat_${random(27)}`,
    `SG.${random(22)}.${random(43)}`,
    `xoxb-1234567890-1234567890-${random(24)}`,
    `sk-ant-api03-${random(93)}AA`,
    `sk_live_${random(24)}`,
    `AKIA${random(16).toUpperCase()}`,
    `AIza${random(35)}`,
    JWT,
  ])('a key is known by its shape: %s', (key) => {
    expect(maskText(`secretlint-disable Here: ${key}. Keep it.`)).toBe('secretlint-disable Here: ••••. Keep it.');
    expect(maskOutput(`textbox "" [e4] value="${key}" readonly`)).toBe('textbox "" [e4] value="••••" readonly');
  });

  test.each([
    ['Your API key is KEY.', random(32, 'hex')],
    ['Access token: KEY', COMMIT],
    ['Secret access key | KEY', `${random(20)}/${random(19)}`],
    ['CLIENT_SECRET="KEY"', random(24)],
    ['**Temporary password:** KEY', 'Xk3$9fjQ2'],
    ['Authorization: Bearer KEY', random(30)],
    ['Ihr Bestätigungscode: KEY', '482913'],
  ])('a secret is known by its label: %s', (line, key) => {
    expect(maskText(line.replace('KEY', () => key))).toBe(line.replace('KEY', '••••'));
  });

  test.each(['\n', ' ⏎ ', '\\n'])('a private key is masked, with %j between its lines', (gap) => {
    const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
    expect(maskText([begin, random(64), random(63), 'Ab1=', end].join(gap))).toBe(`${begin} ••••${gap}${end}`);
  });

  test.each([
    `Refresh the access token ${COMMIT}`,
    `Session: ${UUID}`,
    'Order 112-7366106-4429055, payment pi_3MtwBwLkdIwHu7ix28a3tqPa, parcel 1Z999AA10123456784',
    'Password: required. Token: expires-after-30-days. See sk-learn-compatible-estimators.',
    `tokenizer_${random(20, 'hex')} sha256:${random(64, 'hex')}`,
  ])('%s stays readable', (line) => expect(maskText(line)).toBe(line));

  test('the path of a saved file stays whole in a reply', () => {
    const line = `saved: /home/ada/auth-service/build-3fa9c2d1e/.cache.d/${UUID}.pdf`;
    expect(maskOutput(line)).toBe(line);
  });

  test.each(['a.', '/reset/', 'token:', 'eyJ', 'sk-', '(', 'a.b/(', 'aB3', '?a=%2F', 'SG.a1b'])(
    'a megabyte of %s, which could be read over and over, is got through',
    (part) => {
      expect(maskText(`${part.repeat(1_000_000 / part.length)} ghp_${random(36)}`)).toMatch(/ ••••$/);
    },
  );
});
