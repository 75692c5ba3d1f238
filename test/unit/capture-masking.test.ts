import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keepBody } from '../../extension/worker/dev/bodies.ts';
import { BodyBudget, Recording } from '../../extension/worker/dev/recording.ts';
import { maskAddress, maskJson, maskLoose } from '../../runtime/common/mask-data.ts';

const FORM = 'application/x-www-form-urlencoded';
const NAMES = ['password', 'new_password', 'accessToken', 'API-Key', 'client_secret', 'user[pwd]', 'otp', 'cardNumber'];

describe('masking', () => {
  test('a secret is gone wherever in JSON, a form or a query it is put', async () => {
    const wrappers = fc.constantFrom(
      (inner) => ({ data: inner }),
      (inner) => [1, inner],
      (inner) => ({ variables: JSON.stringify(inner) }),
    );
    const carriers = fc.constantFrom(
      (name) => ({ [name]: 'hunter2' }),
      (name) => ({ [name]: ['hunter2'] }),
      (name) => ({ name, value: 'hunter2' }),
      (name) => [name, 'hunter2'],
      (name) => ({ next: `https://a.test/?${encodeURIComponent(name)}=hunter2` }),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...NAMES),
        carriers,
        fc.array(wrappers, { maxLength: 3 }),
        async (name, carry, wraps) => {
          const json = JSON.stringify({ city: 'Leeds', held: wraps.reduce((inner, wrap) => wrap(inner), carry(name)) });
          const form = new URLSearchParams({ [name]: 'hunter2', json }).toString();
          const kept = [
            (await keepBody(json, 'text/plain', false)).text,
            (await keepBody(form, FORM, false)).text,
            maskAddress(`https://a.test/?${form}`),
          ];
          for (const text of kept) {
            expect(text).toContain('Leeds');
            expect(text).not.toContain('hunter2');
          }
        },
      ),
      { seed: 10, numRuns: 200 },
    );
  });

  test('what explains a failure is kept', () => {
    const json = '{"code":"DB_DOWN","status":503,"author":"Ada","key":"name","at":1798227911000,"token":null}';
    expect(maskJson(json)).toBe(json);
    expect(maskAddress('https://a.test/s?q=red+shoes&page=2')).toBe('https://a.test/s?q=red+shoes&page=2');
  });

  test.each([
    ['login failed: password=hunter2 for ada', 'login failed: password=*** for ada'],
    ['sent {"api_key": "two words"}', 'sent {"api_key": ***}'],
    ['with Bearer abc.def.ghi', 'with Bearer ***'],
    ['card 4242 4242 4242 4242', 'card ••••4242'],
    ['GET https://a.test/cb?code=4711 failed', 'GET https://a.test/cb?code=*** failed'],
  ])('in a log line: %s', (line, masked) => expect(maskLoose(line)).toBe(masked));

  test('a multipart form keeps its plain fields, and neither its secrets nor its files', async () => {
    const form = new FormData();
    form.set('city', 'Leeds');
    form.set('password', 'hunter2');
    form.set('scan', new Blob(['passport'], { type: 'image/png' }));
    const sent = new Response(form);
    const { text } = await keepBody(await sent.text(), sent.headers.get('content-type'), false);
    expect(JSON.parse(text)).toEqual([
      ['city', 'Leeds'],
      ['password', '***'],
      ['scan', '(a file of type image/png)'],
    ]);
  });

  test.each([
    ['hunter2', 'text/plain'],
    ['"hunter2"', 'application/json'],
    ['{"password":"hunter2"', 'application/json'],
    ['<password>hunter2</password>', 'application/xml'],
    ['my password is hunter2', FORM],
    ['hunter2', 'multipart/form-data; boundary=x'],
    ['{"a":1}\nhunter2', 'application/x-ndjson'],
  ])('an unknown shape is dropped, unless capture is raw: %s as %s', async (body, type) => {
    expect(await keepBody(body, type, false)).toEqual({ dropped: expect.stringContaining('neither JSON nor a form') });
    expect(await keepBody(body, type, true)).toEqual({ text: body, cut: false });
  });

  test.each(['a1:', 'eyJ', 'http://a/?u='])(
    'a body of %s repeated, which could be read over and over, is got through',
    async (part) => {
      const body = await keepBody(
        JSON.stringify([{ token: 'hunter2' }, part.repeat(300_000 / part.length)]),
        '',
        false,
      );
      expect(body.text).toMatch(/^\[\{"token":"\*\*\*"/);
    },
  );

  test('a long body is masked whole and then cut', async () => {
    const body = await keepBody(JSON.stringify({ token: 'hunter2', rows: 'a '.repeat(700_000) }), '', false);
    expect(body).toMatchObject({ cut: true, text: expect.stringMatching(/^\{"token":"\*\*\*"/) });
    expect(body.text).toHaveLength(1_000_000);
  });
});

describe('a recording', () => {
  const request = { method: 'GET', url: '/', type: 'fetch', bytes: 0 };

  test('keeps the last 500 requests', () => {
    const recording = new Recording(new BodyBudget());
    for (let count = 0; count < 620; count++) recording.add(request);
    expect([...recording.entries.keys()]).toEqual(Array.from({ length: 500 }, (_, index) => 121 + index));
  });

  test('shares one cap on bodies with the others, and gives its share back', () => {
    const budget = new BodyBudget(25);
    const [one, other] = [new Recording(budget), new Recording(budget)];
    const keep = (recording) => {
      const entry = recording.add(request);
      recording.keepBody(entry, 'received', { text: '0123456789', cut: false });
      return entry;
    };
    const entries = [keep(one), keep(other), keep(one)];
    expect(entries.map(({ received }) => 'text' in received)).toEqual([false, true, true]);
    one.discard();
    keep(other);
    expect(entries[1].received).toHaveProperty('text');
  });

  test('counts repeats, and lets chatter push out no error', () => {
    const recording = new Recording(new BodyBudget());
    for (const _ of [1, 2]) recording.log({ level: 'error', text: 'Broken', stack: [] });
    for (let count = 0; count < 900; count++) recording.log({ level: 'log', text: `tick ${count}`, stack: [] });
    expect(recording.lines).toHaveLength(500);
    expect(recording.lines[0]).toMatchObject({ text: 'Broken', count: 2 });
    expect(recording.lines.at(-1).text).toBe('tick 899');
  });
});
