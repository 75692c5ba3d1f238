import type { Protocol } from 'devtools-protocol';
import { settleAll } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { cdpOn } from '../cdp.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { DocumentGone } from '../withholding.ts';
import { captures } from './captures.ts';
import { type Context, Contexts } from './contexts.ts';

const objectGroup = 'reins-script';

type Options = Pick<Protocol.Runtime.EvaluateRequest, 'throwOnSideEffect' | 'awaitPromise' | 'timeout'>;

function evaluateIn(
  tab: LeasedTab,
  context: Context,
  expression: string,
  options?: Options,
): Promise<Protocol.Runtime.EvaluateResponse> {
  const params = { ...options, expression, uniqueContextId: context.uniqueId, silent: true, objectGroup };
  return tab.cdp('Runtime.evaluate', params, context.session);
}

/** A frame's own JavaScript world, and the way into it from the page script's. */
export class PageWorld {
  readonly #tab: LeasedTab;
  readonly #page: Context;
  readonly #ours: Context;
  readonly #names: string[] = [];

  constructor(tab: LeasedTab, page: Context, ours: Context) {
    this.#tab = tab;
    this.#page = page;
    this.#ours = ours;
  }

  evaluate(expression: string, options: Options): Promise<Protocol.Runtime.EvaluateResponse> {
    return evaluateIn(this.#tab, this.#page, expression, options);
  }

  async syntaxErrorIn(expression: string): Promise<Protocol.Runtime.ExceptionDetails | undefined> {
    const params = { expression, sourceURL: '', persistScript: false, executionContextId: this.#ours.id };
    return (await this.#tab.cdp('Runtime.compileScript', params, this.#ours.session)).exceptionDetails;
  }

  /** The debugger's id for an element that the page script knows by this one. */
  async nodeOf(id: number): Promise<number> {
    const { objectId, subtype } = (await evaluateIn(this.#tab, this.#ours, `reinsSentinel.api.elementFor(${id})`))
      .result;
    if (subtype !== 'node') throw new Refusal('STALE_REF', 'It is no longer on the page. Observe again.');
    return (await this.#tab.cdp('DOM.describeNode', { objectId }, this.#ours.session)).node.backendNodeId;
  }

  async nameElement(id: number): Promise<string> {
    const params = { backendNodeId: await this.nodeOf(id), executionContextId: this.#page.id, objectGroup };
    return this.name((await this.#tab.cdp('DOM.resolveNode', params, this.#page.session)).object);
  }

  /** Only `evaluate` has a time limit, and it takes no arguments. So an object gets a hidden global name meanwhile. */
  async name({ objectId }: Protocol.Runtime.RemoteObject): Promise<string> {
    const name = `_${crypto.randomUUID().replaceAll('-', '')}`;
    this.#names.push(name);
    const functionDeclaration = `function () { Object.defineProperty(globalThis, '${name}', { value: this, configurable: true }) }`;
    await this.#tab.cdp('Runtime.callFunctionOn', { objectId, functionDeclaration, silent: true }, this.#page.session);
    return name;
  }

  tidy(): void {
    const { uniqueId: uniqueContextId, session } = this.#page;
    const cdp = cdpOn(this.#tab.id);
    void settleAll(
      [
        ...this.#names.map((name) =>
          cdp('Runtime.evaluate', { expression: `delete globalThis.${name}`, uniqueContextId }, session),
        ),
        cdp('Runtime.releaseObjectGroup', { objectGroup }, session),
      ],
      'pageGone',
      'tidy up after a script',
    );
  }
}

/** Chrome's extension API and its debugger name frames differently, but both can reach the page script. */
async function worldOf(tab: LeasedTab, frame: Frame, { all }: Contexts): Promise<PageWorld> {
  const candidates = all
    .filter(({ origin }) => origin === location.origin)
    .map(async (context) => {
      const { result } = await evaluateIn(tab, context, 'reinsSentinel.document');
      return result.value === frame.document ? context : Promise.reject();
    });
  // Every context but ours rejects. Finding none is refused below.
  const ours = await Promise.any(candidates).catch(() => undefined);
  const page = all.findLast(
    ({ isPage, frameId, session }) => isPage && frameId === ours?.frameId && session === ours.session,
  );
  if (!ours || !page) throw new DocumentGone();
  return new PageWorld(tab, page, ours);
}

/** The Runtime domain slows a page that logs, so it is on only while the work runs. */
export async function inPageWorld<Result>(
  tab: LeasedTab,
  frame: Frame,
  work: (world: PageWorld) => Promise<Result>,
): Promise<Result> {
  await frame.watched;
  const sessions = [undefined, ...(frame.parent ? tab.control.sessions : [])];
  const captured = captures.runningIn(tab.id)?.contexts;
  const contexts = captured ?? new Contexts();
  const stop = tab.cdpEvents.on((event) => captured || contexts.onEvent(event));
  let world: PageWorld | undefined;
  try {
    // A frame that has just gone is no reason to fail.
    await tab.whileHeld(() =>
      settleAll(
        sessions.map((session) => tab.cdp('Runtime.enable', undefined, session)),
        ['pageGone', 'refused'],
        'switch the reports of script contexts',
      ),
    );
    world = await worldOf(tab, frame, contexts);
    return await work(world);
  } finally {
    stop();
    world?.tidy();
    if (!captured)
      void settleAll(
        sessions.map((session) => cdpOn(tab.id)('Runtime.disable', undefined, session)),
        ['pageGone', 'refused'],
        'switch the reports of script contexts',
      );
  }
}
