import { Refusal } from '../common/refusal.ts';

const MAX_CALLS_AT_ONCE = 100;
export const MAX_CALLS_A_SECOND = 1000;

/** One client's share of the broker. Only tool calls count, so Stop is never refused. */
export class CallQuota {
  #running = 0;
  #second = 0;
  #begun = 0;

  async spend<Result>(call: () => Promise<Result>): Promise<Result> {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.#second) [this.#second, this.#begun] = [second, 0];
    if (this.#running >= MAX_CALLS_AT_ONCE || this.#begun >= MAX_CALLS_A_SECOND) {
      const limits = `${MAX_CALLS_AT_ONCE} calls at once and ${MAX_CALLS_A_SECOND} a second`;
      throw new Refusal('BUSY', `A client may make ${limits}. Wait for the earlier results, then call again.`);
    }
    this.#begun++;
    this.#running++;
    try {
      return await call();
    } finally {
      this.#running--;
    }
  }
}
