// What real MCP clients and model APIs need of the tools. `npm run test:clients` runs the clients themselves.
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listTools, ToolOption } from '../../adapter/tools/definitions.ts';
import { handOver } from '../../runtime/tools/handoff.ts';
import { withTimeLimit } from '../../runtime/tools/shared/time-limit.ts';

const KEYWORDS = `type description enum default anyOf minimum maximum items minItems maxItems
  properties required additionalProperties`.split(/\s+/);

function schemasIn(schema) {
  const { properties = {}, anyOf = [], items = [], additionalProperties } = schema;
  const inner = [...Object.values(properties), ...anyOf, items, additionalProperties || []].flat();
  return [schema, ...inner.flatMap(schemasIn)];
}

test.each(listTools(ToolOption.options))('the schema of $name keeps to what model APIs share', ({ inputSchema }) => {
  expect(inputSchema).not.toHaveProperty('anyOf');
  for (const schema of schemasIn(inputSchema)) {
    expect(KEYWORDS).toEqual(expect.arrayContaining(Object.keys(schema)));
    expect(schema.type).not.toBeInstanceOf(Array);
    if (schema.type === 'array') expect(schema).toHaveProperty('items');
    if (schema.enum) expect(schema.type).toBe('string');
  }
});

test("a wait's time limit still comes after garbage was collected", async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');

  await withTimeLimit(new AbortController().signal, 100, async (signal) => {
    await setImmediate();
    collectGarbage();
    await expect.poll(() => signal.aborted).toBe(true);
  });
});

test('a waiting handoff returns before the five minutes after which Codex ends a call', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const lease = { is: (state) => state === 'handedOff', yield() {}, waitWhile: (_, signal) => once(signal, 'abort') };
  const call = { signal: new AbortController().signal, system: { send() {} } };
  const returned = vi.fn();
  void handOver(call, lease, 'Sign in', true).then(returned);

  await vi.advanceTimersByTimeAsync(3 * 60_000);
  expect(returned).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(90_000);
  expect(returned).toHaveBeenCalledWith(false);
});
