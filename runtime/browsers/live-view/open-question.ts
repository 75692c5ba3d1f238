import { logUnless } from '../../common/log.ts';
import type { Answer, Question } from '../../protocol/question.ts';
import type { Viewer } from './viewer.ts';

/** How long a question waits for a view to come back, as one does that is reloading. */
const RETURN_MS = 10_000;

export interface Asking {
  question: Question;
  label: string;
}

/** A question that is shown in live views until one answers it. With no view left for a while, it is `unreachable`. */
export class OpenQuestion {
  readonly answer: Promise<Answer>;
  readonly #scope: string;
  readonly #asking: Asking;
  readonly #closing = new AbortController();
  #resolve: (answer: Answer) => void = () => {};
  #viewers = 0;
  #giveUp: NodeJS.Timeout | undefined;

  constructor(scope: string, asking: Asking, withdrawn: AbortSignal) {
    this.#scope = scope;
    this.#asking = asking;
    this.answer = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    withdrawn.addEventListener('abort', () => this.#settle('no'));
  }

  async offerTo(viewer: Viewer): Promise<void> {
    if (!viewer.sees(this.#scope)) return;
    clearTimeout(this.#giveUp);
    this.#viewers++;
    const answer = await viewer.peer
      .call('ask', this.#asking, this.#closing.signal)
      .catch(logUnless(['disconnected', 'refused'], 'ask in the live view'));
    this.#viewers--;
    if (answer) this.#settle(answer);
    else if (this.#viewers === 0) this.#giveUp = setTimeout(() => this.#settle('unreachable'), RETURN_MS).unref();
  }

  #settle(answer: Answer): void {
    this.#resolve(answer);
    this.#closing.abort();
  }
}
