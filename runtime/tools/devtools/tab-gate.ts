import * as z from 'zod';
import type { DevTools, DevToolsEvent } from '../../browsers/shared/devtools.ts';
import { logUnless } from '../../common/log.ts';

export const Command = z.object({
  id: z.number(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).default({}),
  sessionId: z.string().optional(),
});
type Command = z.infer<typeof Command>;

const Session = z.object({ sessionId: z.string() });
const TargetInfo = z.looseObject({ targetId: z.string(), type: z.string() });
const About = z.object({ targetInfo: TargetInfo });

/** Puppeteer reaches a page through a "tab" target above it, which the gate plays itself. */
const TAB = 'reins-tab';

/** The domains that diagnosis needs. Input, Storage, Fetch and Browser are not among them. */
const DOMAINS =
  /^(Accessibility|Animation|Audits|CSS|DOM|DOMDebugger|DOMSnapshot|Debugger|Emulation|HeapProfiler|IO|Inspector|Log|Network|Overlay|Page|Performance|Profiler|Runtime|ServiceWorker|Tracing|WebMCP)\./;
const ALSO_ALLOWED =
  /^(Browser\.getVersion|Storage\.get(UsageAndQuota|StorageKey)|Target\.(setAutoAttach|detachFromTarget))$/;
const DENIED = /Cookie|^Page\.(close|crash|setDownloadBehavior|handleJavaScriptDialog)$|^DOM\.setFileInputFiles$/;
/** Answered without being done: Lighthouse would wipe the site's storage and the whole profile's cache. */
const PRETENDED =
  /^(Storage\.clearDataForOrigin|Network\.clearBrowserCache|Page\.bringToFront|Emulation\.setFocusEmulationEnabled)$/;

export interface GateOptions {
  devTools: DevTools;
  targetId: string;
  send(message: object): void;
}

/** Shows a DevTools client a browser that has one tab, and lets through only what diagnosing that tab takes. */
export class TabGate {
  /** The one address, beside a blank page, that the tab may be sent to. Unset between runs. */
  reloadable: string | undefined;
  /** While set, the accessibility tree is this node alone, so the client gets an id for it without reading the page. */
  soleNode: number | undefined;
  readonly #options: GateOptions;
  readonly #root: string;
  readonly #sessions = new Set<string>();
  readonly #targets = new Set<string>();
  readonly #unlisten: () => void;
  /** The next session to attach is the page's main one, which belongs under the tab. */
  #adopting = false;

  static async open(options: GateOptions): Promise<TabGate> {
    return new TabGate(options, Session.parse(await options.devTools('Target.attachToBrowserTarget')).sessionId);
  }

  private constructor(options: GateOptions, root: string) {
    this.#options = options;
    this.#root = root;
    this.#targets.add(options.targetId);
    // A reply is passed on one microtask after it comes, and events must not overtake it.
    this.#unlisten = options.devTools.listen((event) => queueMicrotask(() => this.#relay(event)));
  }

  receive(command: Command): void {
    const { id, sessionId } = command;
    const { send } = this.#options;
    this.#answer(command).then(
      (result) => send({ id, sessionId, result: result ?? {} }),
      (error: Error) => send({ id, sessionId, error: { code: -32000, message: error.message } }),
    );
  }

  /** Detaching ends whatever the client had going: a trace, an emulated device, a paused frame. */
  async close(): Promise<void> {
    this.#unlisten();
    await this.#options
      .devTools('Target.detachFromTarget', { sessionId: this.#root })
      .catch(logUnless('pageGone', 'detach the DevTools server'));
  }

  #answer(command: Command): Promise<unknown> {
    const { method, params, sessionId } = command;
    const { devTools } = this.#options;
    if (!sessionId || sessionId === TAB) return this.#answerAsBrowser(command);
    if (!this.#sessions.has(sessionId)) return denied(method);
    if (PRETENDED.test(method)) return Promise.resolve();
    if (method === 'Target.getTargetInfo') return devTools(method, {}, sessionId);
    if (method === 'Accessibility.getFullAXTree' && this.soleNode) {
      const alone = { backendNodeId: this.soleNode, fetchRelatives: false };
      return devTools('Accessibility.getPartialAXTree', alone, sessionId);
    }
    if (/^Page\.(navigate|reload)/.test(method)) {
      const stays = method === 'Page.navigate' && (params.url === 'about:blank' || params.url === this.reloadable);
      if (!this.reloadable || !stays) return denied(method);
      // By default Chrome calls it typed, which the extension takes for the person at the address bar.
      return devTools(method, { ...params, transitionType: 'link' }, sessionId);
    }
    const allowed = (DOMAINS.test(method) || ALSO_ALLOWED.test(method)) && !DENIED.test(method);
    return allowed ? devTools(method, params, sessionId) : denied(method);
  }

  async #answerAsBrowser({ method, params, sessionId }: Command): Promise<unknown> {
    const { devTools, targetId, send } = this.#options;
    const ask = (name: string, about: object): Promise<unknown> => devTools(name, about, this.#root);
    if (method === 'Browser.getVersion') return ask(method, {});
    if (method === 'Target.getBrowserContexts') return { browserContextIds: [] };
    if (method === 'Runtime.runIfWaitingForDebugger') return {};
    if (method === 'Target.attachToTarget' && this.#targets.has(String(params.targetId)))
      return ask(method, { targetId: params.targetId, flatten: true });
    if (method === 'Target.detachFromTarget' && this.#sessions.has(String(params.sessionId)))
      return ask(method, params);
    if (method !== 'Target.setDiscoverTargets' && method !== 'Target.setAutoAttach') return denied(method);

    if (sessionId === TAB) {
      this.#adopting = true;
      await ask('Target.attachToTarget', { targetId, flatten: true });
      return {};
    }
    const page = About.parse(await ask('Target.getTargetInfo', { targetId })).targetInfo;
    const tab = { ...page, targetId: TAB, type: 'tab' };
    if (method === 'Target.setAutoAttach') {
      send({ method: 'Target.attachedToTarget', params: { sessionId: TAB, targetInfo: tab } });
    } else {
      for (const targetInfo of [tab, page]) send({ method: 'Target.targetCreated', params: { targetInfo } });
    }
    return {};
  }

  #relay({ method, params, sessionId = '' }: DevToolsEvent): void {
    const fromRoot = sessionId === this.#root;
    if (!fromRoot && !this.#sessions.has(sessionId)) return;
    if (fromRoot && !/^Target\.(attachedTo|detachedFrom)Target$/.test(method)) return;
    let to = fromRoot ? undefined : sessionId;
    if (method === 'Target.attachedToTarget') {
      this.#sessions.add(Session.parse(params).sessionId);
      this.#targets.add(About.parse(params).targetInfo.targetId);
      if (fromRoot && this.#adopting) [to, this.#adopting] = [TAB, false];
    }
    this.#options.send({ method, params, sessionId: to });
  }
}

const denied = (method: string): Promise<never> => Promise.reject(new Error(`Reins does not pass on ${method}.`));
