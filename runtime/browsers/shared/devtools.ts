// A client for the DevTools protocol, over whatever carries its messages.
import * as z from 'zod';
import { DevToolsError } from '../../common/faults.ts';

export interface DevToolsEvent {
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** Sends a command. Sessions are flat: a command or event names its own. */
export interface DevTools {
  (method: string, params?: object, sessionId?: string): Promise<unknown>;
  /** Hears the events of every session, until the function that it returns is called. */
  listen(listener: (event: DevToolsEvent) => void): () => void;
}

export interface DevToolsConnection {
  devTools: DevTools;
  close(): void;
}

const Message = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  sessionId: z.string().optional(),
});
const Detached = z.object({ sessionId: z.string() });

interface Waiting {
  sessionId: string | undefined;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class DevToolsClient {
  readonly devTools: DevTools = Object.assign(this.#call.bind(this), { listen: this.#listen.bind(this) });
  readonly #write: (text: string) => void;
  readonly #waiting = new Map<number, Waiting>();
  readonly #listeners = new Set<(event: DevToolsEvent) => void>();
  #lastId = 0;
  #closedBy: Error | undefined;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  receive(text: string): void {
    const { id = 0, result, error, method, params, sessionId } = Message.parse(JSON.parse(text));
    if (error) this.#waiting.get(id)?.reject(new DevToolsError(error.message));
    else this.#waiting.get(id)?.resolve(result);
    this.#waiting.delete(id);
    if (method === 'Target.detachedFromTarget') this.#endSession(Detached.parse(params).sessionId);
    if (method) this.#announce({ method, params, sessionId });
  }

  /** The other end has gone. Every command, now and later, fails with this error. */
  close(error: Error): void {
    this.#closedBy = error;
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }

  #call(method: string, params: object = {}, sessionId?: string): Promise<unknown> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { sessionId, resolve, reject });
      this.#write(JSON.stringify({ id, method, params, sessionId }));
    });
  }

  #listen(listener: (event: DevToolsEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Chrome never answers what a session was still doing when it ended. */
  #endSession(ended: string): void {
    for (const [id, { sessionId, reject }] of this.#waiting) {
      if (sessionId !== ended) continue;
      reject(new DevToolsError('The page has closed.'));
      this.#waiting.delete(id);
    }
  }

  #announce(event: DevToolsEvent): void {
    for (const listener of [...this.#listeners]) {
      // An event that one listener cannot read must not end the broker, and with it every conversation.
      try {
        listener(event);
      } catch (error) {
        console.error(`A listener failed on ${event.method}: ${(error as Error).name}`);
      }
    }
  }
}
