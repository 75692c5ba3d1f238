import type { Protocol } from 'devtools-protocol';
import type { ParamsOf } from '../../../runtime/common/peer.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Ready, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { developerMethods } from '../../../runtime/protocol/developer-link.ts';
import type { Frame } from '../frame.ts';
import { tabHoldsSecret } from '../held-secrets.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { pause } from '../signal.ts';
import { describeValue } from './describe-value.ts';
import { inPageWorld, type PageWorld } from './worlds.ts';

type Aim = ParamsOf<(typeof developerMethods)['script.prepare']>;
type Script = ParamsOf<(typeof developerMethods)['script.run']>;

const ROOM = 8000;
const MAX_RESULT = 11_000;

/** Calls a function with the element, and cuts a string before it can cross to the worker. */
const FINISH = `((value, element) => {
  const result = typeof value === 'function' ? value(element) : value;
  return typeof result === 'string' ? result.slice(0, ${ROOM + 1}) : result;
})`;

/** Models write an expression, statements whose last value counts, or a function's body. The first that parses is run. */
function formsOf({ expression, write }: Script, element: string): string[] {
  const lone = `(${expression.replace(/[;\s]+$/, '')}\n)`;
  const [async, wait] = write ? ['async ', 'await '] : ['', ''];
  return [
    `(${async}($0) => ${FINISH}(${wait}${lone}, $0))(${element})`,
    // Strict, or a function declared in the block would become a global.
    `'use strict'; undefined; { const $0 = ${element}; {${expression}\n} }`,
    `(${async}($0) => ${FINISH}(${wait}(${async}() => {${expression}\n})(), $0))(${element})`,
  ];
}

const thrownBy = ({ exception, text }: Protocol.Runtime.ExceptionDetails): string =>
  String(exception?.description ?? exception?.value ?? text).split(/\n\s+at /)[0] ?? '';

async function compile(world: PageWorld, script: Script, element: string): Promise<string> {
  let fault = '';
  for (const form of formsOf(script, element)) {
    const error = await world.syntaxErrorIn(form);
    if (!error) return form;
    fault = thrownBy(error);
  }
  const hint = /\bawait\b/.test(script.expression) && !script.write ? ' await needs write.' : '';
  throw new Refusal(
    'INVALID_ARGUMENT',
    `The script does not parse: ${quote(fault, 300)}.${hint} Correct it and call again.`,
  );
}

async function placeOf(tab: LeasedTab, { target, frame: iframe }: Aim): Promise<{ frame: Frame; id?: number }> {
  if (target) return locate(tab, target);
  if (!iframe) return { frame: await tab.frames.top() };
  const owner = await locate(tab, iframe);
  const slot = await owner.frame.call('slotIfFrame', owner.id);
  const frame = slot === null ? undefined : await tab.frames.child(owner.frame, slot);
  if (frame) return { frame };
  throw new Refusal(
    'NOT_FOUND',
    'That is no iframe, or it has not loaded. browser_observe with mode frames lists them.',
  );
}

export async function prepareScript(tab: LeasedTab, aim: Aim): Promise<Ready> {
  const { frame, id } = await placeOf(tab, aim);
  if (!frame.allowed)
    throw new Refusal('ORIGIN_DENIED', `${frame.origin} is not an allowed site. Ask the person to allow it.`);
  const target = id === undefined ? null : await frame.call('describe', id);
  return {
    target,
    origin: frame.origin,
    checks: ['origin'],
    risk: null,
    holdsSecret: await tabHoldsSecret(tab, frame.origin),
  };
}

class OutOfTime extends Error {}

async function evaluate(world: PageWorld, script: Script, expression: string): Promise<Finding | Withheld> {
  const { write, ms } = script;
  const run = (source: string): Promise<Protocol.Runtime.EvaluateResponse> =>
    world
      .evaluate(source, { throwOnSideEffect: !write, awaitPromise: write, timeout: ms })
      .catch((error: Error) =>
        Promise.reject(/terminated|Internal error/.test(error.message) ? new OutOfTime() : error),
      );
  // Chrome's limit ends a script that is running, but not the wait for a promise.
  const late = write ? [pause(ms + 100).then(() => Promise.reject(new OutOfTime()))] : [];
  const { result, exceptionDetails } = await Promise.race([run(expression), ...late]);
  if (exceptionDetails) {
    const thrown = thrownBy(exceptionDetails);
    if (write || !thrown.startsWith('EvalError: Possible side-effect'))
      return { finding: 'mismatch', evidence: 'exception', detail: [`it threw ${quote(thrown, 1000)}`] };
    const why =
      'Chrome cannot prove that this only reads, so it was stopped with nothing changed. Simplify it, or pass write.';
    return { code: 'SIDE_EFFECT', why: [why] };
  }
  let text =
    result.unserializableValue ?? (typeof result.value === 'string' ? quote(result.value, ROOM) : String(result.value));
  if (result.objectId) {
    const described = await run(`(${describeValue}).call(${await world.name(result)}, ${ROOM})`);
    const name = quote(`[${result.description}]`, 300);
    text = described.exceptionDetails
      ? `${name} (its fields cannot all be read; ask for the ones you need)`
      : String(described.result.value);
  }
  // The page can replace the built-ins that wrote this, so nothing about it is taken on trust.
  const line = text.slice(0, MAX_RESULT).replace(/[\p{Cc}\u2028\u2029]/gu, (mark) => quote(mark).slice(1, -1));
  return {
    finding: 'effect',
    evidence: 'result',
    detail: [text.length > MAX_RESULT ? `${line.toWellFormed()}…` : line],
  };
}

export async function runScript(tab: LeasedTab, script: Script, signal: AbortSignal): Promise<Finding | Withheld> {
  let started = false;
  try {
    const { frame, id } = await placeOf(tab, script);
    if (!frame.allowed || frame.origin !== script.origin)
      throw new Refusal('STALE_REF', 'The page went to another site meanwhile. Observe it again.');
    return await inPageWorld(tab, frame, async (world) => {
      const expression = await compile(world, script, id === undefined ? 'undefined' : await world.nameElement(id));
      signal.throwIfAborted();
      started = true;
      return evaluate(world, script, expression);
    });
  } catch (error) {
    const { code, message } =
      error instanceof OutOfTime
        ? new Refusal('TIMEOUT', `The script did not finish in ${script.ms} ms. Do less, or raise timeoutMs.`)
        : Refusal.from(error);
    return started && script.write
      ? { finding: 'unknown', evidence: 'fault', detail: [message] }
      : { code, why: [message] };
  }
}
