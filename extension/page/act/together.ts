// Several of the worker's calls in one message, which costs Chrome about as much as a message with one.
import type { Withheld } from '../../../runtime/protocol/acting-link.ts';
import { PageRefusal } from '../refusal.ts';

export interface PageCall {
  method: string;
  args: ArrayLike<unknown>;
}

async function answer({ method, args }: PageCall): Promise<{ result?: unknown; fault?: Withheld }> {
  try {
    return { result: await reinsSentinel.api[method]?.(...(Array.from(args) as never[])) };
  } catch (error) {
    if (error instanceof PageRefusal) return { fault: error.withheld };
    return { fault: { code: 'UNAVAILABLE', why: [`The page could not be read (${(error as Error).name}).`] } };
  }
}

export const together = (calls: PageCall[]): Promise<Array<{ result?: unknown; fault?: Withheld }>> =>
  Promise.all(calls.map(answer));
