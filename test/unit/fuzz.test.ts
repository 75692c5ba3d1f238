// Seeded fuzzing of the parsers that Reins wrote. Each must give a value or its own clear error, whatever comes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ZodError } from 'zod';
import { MAX_NESTING, parseFrame } from '../../runtime/client/frames.ts';
import { parseChord } from '../../runtime/common/keys.ts';
import { parseOrigin } from '../../runtime/common/origin.ts';
import { Peer } from '../../runtime/common/peer.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { parseTarget } from '../../runtime/common/targets.ts';
import { seal } from '../../runtime/journal/chain.ts';
import { openJournal } from '../../runtime/journal/open.ts';
import { NotAJournal } from '../../runtime/journal/reader.ts';
import { brokerForWorker } from '../../runtime/protocol/browser-link.ts';
import { Locator } from '../../runtime/protocol/target.ts';
import { replayed, scratch } from './support/scratch.ts';

const seeded = (numRuns) => ({ seed: 11, numRuns });
const GOLDEN = readFileSync(new URL('../golden/current/00000001.jsonl', import.meta.url));

/** Text made of a grammar's own pieces, which gets much further into a parser than noise does. */
const textOf = (...pieces) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, fc.string({ unit: 'binary', maxLength: 3 })))
    .map((parts) => parts.join(''));

/** The value, or undefined for a refusal that is one line and says that the argument is at fault. */
function parsedOrRefused(parse) {
  try {
    return parse();
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    expect(error.line).toMatch(/^INVALID_ARGUMENT [^\n\r]+$/);
    return undefined;
  }
}

test('any target is parsed into one that the extension accepts, or refused', () =>
  fc.assert(
    fc.property(
      textOf('e', '7', '[', ']', '@', 'text=', 'css=', 'role=', 'button', ' ', '"', "'", '\\', ',', '.', '\n'),
      (text) => {
        const target = parsedOrRefused(() => parseTarget(text));
        if (target?.by === 'ref') expect(target.ref).toMatch(/^e\d+$/);
        else if (target?.by === 'point') expect([target.x, target.y].every(Number.isFinite)).toBe(true);
        else if (target) Locator.parse(target);
      },
    ),
    seeded(3000),
  ));

test('any name survives being quoted in a target', () =>
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (name) => {
      expect(parseTarget(`role=link ${JSON.stringify(name)}`)).toEqual({ by: 'role', role: 'link', name });
    }),
    seeded(500),
  ));

test('any chord is parsed into a key with a code, or refused', () =>
  fc.assert(
    fc.property(textOf('Mod', 'shift', 'Ctrl', '+', ' ', 'a', 'F1', 'Enter', 'constructor', '__proto__'), (text) => {
      const chord = parsedOrRefused(() => parseChord(text, false));
      if (chord) expect(chord.key).toMatchObject({ key: expect.any(String), keyCode: expect.any(Number) });
    }),
    seeded(3000),
  ));

test('any origin is parsed into a web origin that parses to itself, or refused', () =>
  fc.assert(
    fc.property(
      textOf(
        'https://',
        'HTTP:',
        'file:',
        '/',
        '\\',
        'a',
        '例',
        '.',
        ':',
        '443',
        '@',
        '*',
        '[::1]',
        ' ',
        'localhost',
        '%2a',
      ),
      (text) => {
        const origin = parsedOrRefused(() => parseOrigin(text));
        if (origin)
          expect([origin, parseOrigin(origin)]).toEqual([expect.stringMatching(/^https?:\/\/[^/@*]+$/), origin]);
      },
    ),
    seeded(3000),
  ));

test('a frame is refused for its nesting exactly when it is too deep, whatever its strings hold', () =>
  fc.assert(
    fc.property(
      textOf('[', '{', '"', '\\', ']'),
      fc.integer({ min: MAX_NESTING - 2, max: MAX_NESTING + 2 }),
      (text, depth) => {
        let frame = text;
        for (let level = 0; level < depth; level++) frame = level % 2 ? [text, frame] : { [`k${text}`]: frame };
        const parse = () => parseFrame(Buffer.from(JSON.stringify(frame)));
        if (depth > MAX_NESTING) expect(parse).toThrow('nested');
        else expect(parse()).toEqual(frame);
      },
    ),
    seeded(300),
  ));

test('any message is either no frame, or gets one answer for its id and reaches a handler only if it is valid', () => {
  const names = [...Object.keys(brokerForWorker), 'constructor', '__proto__'];
  const field = (likely) => fc.oneof({ arbitrary: likely, weight: 4 }, fc.jsonValue());
  const params = fc.dictionary(fc.constantFrom('lease', 'action', 'chromeTab', 'via', 'url'), field(fc.string()));
  const message = fc.record(
    { id: field(fc.nat()), method: field(fc.constantFrom(...names)), params: field(params), cancel: fc.jsonValue() },
    { requiredKeys: [] },
  );
  return fc.assert(
    fc.asyncProperty(field(message), async (sent) => {
      const [replies, handled] = [[], []];
      const handlers = Object.fromEntries(names.map((name) => [name, (given) => void handled.push([name, given])]));
      const peer = new Peer({ write: (reply) => replies.push(reply), remote: {}, served: brokerForWorker, handlers });
      try {
        peer.receive(sent);
      } catch (error) {
        return void expect(error).toBeInstanceOf(ZodError);
      }
      await new Promise(setImmediate);
      const isCall = typeof sent.method === 'string' && typeof sent.id === 'number' && 'params' in sent;
      expect(replies.map(({ id }) => id)).toEqual(isCall ? [sent.id] : []);
      for (const [name, given] of handled) brokerForWorker[name].params.parse(given);
    }),
    seeded(2000),
  );
});

/** The journal in `bytes` must be replayed or named as no journal, and a broker must start on it. */
function survive(directory, bytes) {
  const segment = join(directory, '00000001.jsonl');
  writeFileSync(segment, bytes);
  let report = null;
  try {
    report = replayed(segment);
  } catch (error) {
    expect(error).toBeInstanceOf(NotAJournal);
  }
  openJournal(directory, { warn() {} }).journal.close();
  return report;
}

test('a journal with any bytes overwritten is never taken for sound, and a broker still starts', () =>
  fc.assert(
    fc.property(fc.noBias(fc.nat(GOLDEN.length - 20)), fc.uint8Array({ minLength: 1, maxLength: 16 }), (at, noise) => {
      const bytes = Buffer.from(GOLDEN);
      bytes.set(noise, at);
      fc.pre(!bytes.equals(GOLDEN));
      expect(survive(scratch(), bytes)?.divergences).not.toBe(0);
    }),
    seeded(80),
  ));

test('a journal with any value replaced, and its chain sealed again, breaks neither replay nor a broker', () => {
  const pathsIn = (value) =>
    Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, inner]) =>
      key === 'charts' ? [[key]] : [[key], ...pathsIn(inner).map((path) => [key, ...path])],
    );
  const parse = () =>
    String(GOLDEN)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const paths = pathsIn(parse()).filter((path) => path.length > 1);
  fc.assert(
    fc.property(fc.noBias(fc.constantFrom(...paths)), fc.jsonValue({ maxDepth: 1 }), (path, value) => {
      const records = parse();
      path.slice(0, -1).reduce((inner, key) => inner[key], records)[path.at(-1)] = value;
      let last = { hash: String(records[0].prev) };
      const lines = records.map(({ hash: _, ...record }) => {
        last = seal(last.hash, record);
        return last.line;
      });
      survive(scratch(), lines.join(''));
    }),
    seeded(150),
  );
});
