import * as z from 'zod';
import { Refusal, RefusalCode } from './refusal.ts';

/** What one end of a link serves. A method without a `result` is a notice, and gets no reply. */
export type Methods = Record<string, { params: z.ZodType; result?: z.ZodType }>;

export type ParamsOf<Method extends Methods[string]> = z.output<Method['params']>;
export type ResultOf<Method> = Method extends { result: z.ZodType } ? z.output<Method['result']> : unknown;

export type Handlers<Served extends Methods> = {
  [Name in keyof Served]: (
    params: ParamsOf<Served[Name]>,
    signal: AbortSignal,
  ) => ResultOf<Served[Name]> | Promise<ResultOf<Served[Name]>>;
};

const Frame = z.union([
  z.object({ method: z.string(), id: z.number().optional(), params: z.unknown() }),
  z.object({ id: z.number(), error: z.object({ code: RefusalCode.catch('UNAVAILABLE'), message: z.string() }) }),
  z.object({ id: z.number(), result: z.unknown() }),
  z.object({ cancel: z.number() }),
]);
export type Frame = z.infer<typeof Frame>;

/** The link closed before the reply came, so the request may or may not have been carried out. */
export class LinkLost extends Error {}

export class NoBroker extends Refusal {
  constructor() {
    super('UNAVAILABLE', 'No broker is running. The first tool call starts one, and so does `reins broker`.');
  }
}

/** One end of a two-way link: typed calls and notices, parsed on arrival, with cancellation. */
export class Peer<Remote extends Methods, Served extends Methods> {
  readonly #write: (frame: Frame) => void;
  readonly #remote: Remote;
  readonly #served: Served;
  readonly #handlers: Handlers<Served>;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #running = new Map<number, AbortController>();
  readonly #closing = new AbortController();
  #lastId = 0;

  constructor(options: { write(frame: Frame): void; remote: Remote; served: Served; handlers: Handlers<Served> }) {
    this.#write = options.write;
    this.#remote = options.remote;
    this.#served = options.served;
    this.#handlers = options.handlers;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Aborting asks the other end to stop; the call still ends with its reply, which says how far it got. */
  async call<Name extends keyof Remote & string>(
    method: Name,
    params: z.input<Remote[Name]['params']>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Remote[Name]>> {
    if (this.closed.aborted) throw new LinkLost('The connection is closed.');
    if (signal?.aborted) throw new Refusal('CANCELLED', 'The call was cancelled.');
    const id = ++this.#lastId;
    const cancel = (): void => this.#send({ cancel: id });
    signal?.addEventListener('abort', cancel);
    try {
      const result = await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject });
        this.#write({ id, method, params });
      });
      return this.#remote[method]?.result?.parse(result) as ResultOf<Remote[Name]>;
    } finally {
      this.#waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  notify<Name extends keyof Remote & string>(method: Name, params: z.input<Remote[Name]['params']>): void {
    this.#send({ method, params });
  }

  /** Takes a message off the wire. Throws when it is no frame at all, and the owner should then close the link. */
  receive(message: unknown): void {
    const frame = Frame.parse(message);
    if ('method' in frame) void this.#serve(frame.method, frame.params, frame.id);
    else if ('cancel' in frame) this.#running.get(frame.cancel)?.abort();
    else if ('error' in frame) this.#waiting.get(frame.id)?.reject(new Refusal(frame.error.code, frame.error.message));
    else this.#waiting.get(frame.id)?.resolve(frame.result);
  }

  close(): void {
    this.#closing.abort();
    for (const { reject } of this.#waiting.values()) reject(new LinkLost('The connection was lost.'));
    for (const running of this.#running.values()) running.abort();
  }

  #send(frame: Frame): void {
    if (!this.closed.aborted) this.#write(frame);
  }

  async #serve(method: string, params: unknown, id: number | undefined): Promise<void> {
    const running = new AbortController();
    if (id !== undefined) this.#running.set(id, running);
    try {
      const schema = Object.hasOwn(this.#served, method) ? this.#served[method] : undefined;
      if (!schema) throw new Refusal('VERSION_MISMATCH', `"${method}" is unknown here. Run \`reins doctor\`.`);
      const parsed = schema.params.safeParse(params);
      if (!parsed.success) throw new Refusal('INVALID_ARGUMENT', z.prettifyError(parsed.error));
      const handler = this.#handlers[method] as (params: unknown, signal: AbortSignal) => unknown;
      const result = await handler(parsed.data, running.signal);
      if (id !== undefined) this.#send({ id, result: result ?? null });
    } catch (error) {
      const { code, message } = Refusal.from(error);
      if (id !== undefined) this.#send({ id, error: { code, message } });
      else if (!(error instanceof Refusal)) console.error(`The notice "${method}" failed:`, error);
    } finally {
      if (id !== undefined) this.#running.delete(id);
    }
  }
}
