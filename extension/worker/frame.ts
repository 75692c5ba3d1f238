import * as z from 'zod';
import { type KnownSecret, knownSecrets } from '../../runtime/common/known-secrets.ts';
import { reportedToCaller } from '../../runtime/common/log.ts';
import { isAllowed } from '../../runtime/common/origin.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { Withheld } from '../../runtime/protocol/acting-link.ts';
import type { PageNotice } from '../../runtime/protocol/page-link.ts';
import type { PageCall } from '../page/act/together.ts';
import type { PageApi } from '../page/main.ts';
import type { Fence } from './fence.ts';
import type { Signal } from './signal.ts';
import { DocumentGone, Withholding } from './withholding.ts';

/** The checks that a step asks for at once, and goes no further without. They share a message and its reply. */
const SENT_TOGETHER: ReadonlySet<string> = new Set(['riskOf', 'describeMeaning', 'describe', 'aim', 'armFill']);

const Answer = z.object({ result: z.unknown().optional(), fault: Withheld.optional() });
const Answers = z.array(Answer);

const Message = z.union([
  Answer.extend({ id: z.number() }),
  z.object({
    notice: z.literal('input'),
    kind: z.enum(['press', 'key', 'wheel']),
    key: z.string().optional(),
    at: z.number(),
  }),
  z.object({ notice: z.literal('reached') }),
  z.object({
    notice: z.literal('submitted'),
    submission: z.object({
      path: z.string(),
      fields: z.string(),
      writes: z.boolean(),
      entries: z.array(z.string()),
      complaints: z.array(z.string()),
    }),
  }),
  z.object({ notice: z.literal('slot'), token: z.string() }),
  z.object({ notice: z.literal('copied'), text: z.string() }),
]);

export interface FramePlace {
  frameId: number;
  documentId: string;
  url: string;
}

/** What a frame uses of its tab. */
export interface FramedTab extends Fence {
  readonly notices: Signal<[PageNotice, Frame]>;
  readonly frames: {
    readonly known: Frame[];
    all(): Promise<Frame[]>;
    slotOf(frame: Frame & { parent: Frame }): Promise<number>;
    child(parent: Frame, slot: number): Promise<Frame | undefined>;
  };
}

/** One document of a leased tab. Every frame is watched for the person's input; only allowed ones take calls. */
export class Frame {
  readonly document: string;
  readonly frameId: number;
  readonly parent: Frame | undefined;
  url: string;
  /** Which of the parent's frame elements holds it, once that is known. */
  slot: number | undefined;
  gone = false;
  readonly tab: FramedTab;
  readonly #port: Promise<chrome.runtime.Port>;
  readonly #scripts = new Map<string, Promise<unknown>>();
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #gathering: { calls: PageCall[]; answers: Promise<z.infer<typeof Answers>> } | undefined;
  #lastId = 0;
  #secretsTold: readonly KnownSecret[] | undefined;

  constructor(tab: FramedTab, { frameId, documentId, url }: FramePlace, parent: Frame | undefined) {
    this.tab = tab;
    this.document = documentId;
    this.frameId = frameId;
    this.url = url;
    this.parent = parent;
    // A tab that was open before the extension has no sentinel yet.
    this.#port = this.#inject('sentinel.js').then(() => this.#connect());
    this.#port.catch(reportedToCaller);
  }

  /** The address that policy judges. A blank or inline frame is its parent's. */
  get site(): string {
    if (this.url.startsWith('blob:http')) return this.url.slice('blob:'.length);
    return this.parent && /^(?:about|data|blob|javascript):|^$/.test(this.url) ? this.parent.site : this.url;
  }

  get origin(): string {
    return URL.parse(this.site)?.origin ?? 'null';
  }

  get allowed(): boolean {
    return isAllowed(this.site, this.tab.permit) && (this.parent?.allowed ?? true);
  }

  /** Whether the page script is here, which it is once the frame has been read. */
  get isAwake(): boolean {
    return this.#scripts.has('page.js') && !this.gone;
  }

  /** Ends when the person's input in this frame would be noticed. */
  get watched(): Promise<unknown> {
    return this.#port;
  }

  load(file: string): Promise<unknown> {
    return this.tab.whileHeld(() => this.#inject(file));
  }

  #inject(file: string, world: 'ISOLATED' | 'MAIN' = 'ISOLATED'): Promise<unknown> {
    const target = { tabId: this.tab.id, documentIds: [this.document] };
    const loading =
      this.#scripts.get(file) ??
      chrome.scripting
        .executeScript({ target, files: [file], world, injectImmediately: true })
        .catch((error: Error) => {
          if (/removed|No (?:document|frame|tab) with/.test(error.message)) {
            this.close();
            throw new DocumentGone();
          }
          const why = error.message.includes('error page') ? 'It did not load' : 'Chrome lets no extension into it';
          throw new Refusal('UNAVAILABLE', `${why}. Navigate somewhere else.`);
        });
    this.#scripts.set(file, loading);
    return loading;
  }

  call<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Awaited<ReturnType<PageApi[Method]>>> {
    return this.tab.whileHeld(() => {
      if (!this.allowed) {
        // The top frame gets here when a step has just led to a new site, about which nobody has been asked yet.
        const next = this.parent ? 'Ask the person to allow it.' : 'Call browser_observe, which asks the person.';
        throw new Refusal('ORIGIN_DENIED', `${this.origin} is not an allowed site. ${next}`);
      }
      return this.send(method, ...args);
    });
  }

  /** Loads the page script, ahead of a call if the caller knows that one is coming. */
  async wake(): Promise<chrome.runtime.Port> {
    const [port] = await Promise.all([this.#port, this.#inject('page.js'), this.#inject('hook.js', 'MAIN')]);
    return port;
  }

  /** With no check of the lease: for tidying up, and for what is shown to the person. */
  async send<Method extends keyof PageApi>(
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Awaited<ReturnType<PageApi[Method]>>> {
    const port = await this.wake();
    // A message is JSON, where an undefined argument would turn into null.
    const call = { method, args: { ...args, length: args.length } };
    return (SENT_TOGETHER.has(method) ? this.#postWithOthers(port, call) : this.#post(port, call)) as never;
  }

  async #post(port: chrome.runtime.Port, call: PageCall): Promise<unknown> {
    if (this.gone) throw new DocumentGone();
    this.#tellSecrets(port);
    const id = ++this.#lastId;
    return new Promise<unknown>((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      port.postMessage({ id, ...call });
    }).finally(() => this.#waiting.delete(id));
  }

  /** Waits for the end of this task, by which the step has asked for all its checks. */
  async #postWithOthers(port: chrome.runtime.Port, call: PageCall): Promise<unknown> {
    if (!this.#gathering) {
      const calls: PageCall[] = [];
      const post = async (): Promise<z.infer<typeof Answers>> => {
        this.#gathering = undefined;
        return Answers.parse(await this.#post(port, { method: 'together', args: [calls] }));
      };
      this.#gathering = { calls, answers: scheduler.postTask(post, { priority: 'user-blocking' }) };
    }
    const { calls, answers } = this.#gathering;
    const index = calls.push(call) - 1;
    const { result, fault } = (await answers)[index] ?? {};
    if (fault) throw new Withholding(fault);
    return result;
  }

  close(): void {
    this.gone = true;
    for (const { reject } of this.#waiting.values()) reject(new DocumentGone());
    this.#port.then((port) => port.disconnect(), reportedToCaller);
  }

  /** Ahead of the next call, so that the page script masks its own site's secrets before it clips or searches a text. */
  #tellSecrets(port: chrome.runtime.Port): void {
    if (this.#secretsTold === knownSecrets()) return;
    this.#secretsTold = knownSecrets();
    const own = this.#secretsTold.filter(({ origins }) => origins.includes(this.origin));
    if (own.length > 0) port.postMessage({ id: ++this.#lastId, method: 'rememberSecrets', args: [own] });
  }

  #connect(): chrome.runtime.Port {
    const port = chrome.tabs.connect(this.tab.id, { documentId: this.document, name: `frame:${this.document}` });
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
    port.onMessage.addListener((raw) => {
      const message = Message.parse(raw);
      if ('notice' in message) return this.tab.notices.emit(message satisfies PageNotice, this);
      const waiting = this.#waiting.get(message.id);
      if (message.fault) waiting?.reject(new Withholding(message.fault));
      else waiting?.resolve(message.result);
    });
    return port;
  }
}
