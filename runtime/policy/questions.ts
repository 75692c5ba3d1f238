import { addAbortListener } from 'node:events';
import { type Channel, grantOf, type QuestionInput } from '../../machines/question.ts';
import { type ActorSystem, type Address, newAddress } from '../actors/actor-system.ts';
import type { Answer, ClientAnswer, Question, Yes } from '../protocol/question.ts';

/** A question, what it is about, and the two ways to reach the person with it. */
export interface Asking extends Pick<QuestionInput, 'origin' | 'tab' | 'once'> {
  question: Question;
  scope: Address<'scope'>;
  lease?: Address<'lease'>;
  /** Aborts when the answer no longer matters. */
  signal: AbortSignal;
  askClient(question: Question, closed: AbortSignal): Promise<ClientAnswer>;
  askInBrowser(question: Question, closed: AbortSignal): Promise<{ answer: Answer; channel: Channel }>;
}

export type Decision =
  { outcome: 'allowed'; answer: Yes; grant: Address<'grant'> } | { outcome: 'denied' | 'unanswered' | 'withdrawn' };

/** Runs a question's chart: puts it to the person where the chart says, and reports back what came of that. */
export class Questions {
  readonly #system: ActorSystem;
  readonly #open = new Map<string, Asking & { closed: AbortSignal }>();

  constructor(system: ActorSystem) {
    this.#system = system;
  }

  async ask(asking: Asking): Promise<Decision> {
    const system = this.#system;
    const { question, scope, origin, tab, lease, once, signal } = asking;
    if (signal.aborted || (lease && !system.get(lease))) return { outcome: 'withdrawn' };
    const id = newAddress('question');
    const closing = new AbortController();
    const withdraw = (): unknown => system.send(id, { type: 'question.withdrawn' }, 'runtime');
    this.#open.set(id, { ...asking, closed: closing.signal });
    const ended = system.until(id, () => false, {
      start() {
        if (lease) system.send(lease, { type: 'question.asked' }, 'runtime');
        system.start('question', { id, scope, kind: question.kind, origin, tab, lease, offers: question.offers, once });
      },
    });
    const cancelled = addAbortListener(signal, withdraw);
    if (lease) void system.until(lease, () => false, { signal: closing.signal }).then(withdraw);
    try {
      const last = await ended;
      if (!last?.matches('allowed')) return { outcome: (last?.value ?? 'withdrawn') as 'denied' };
      // The scope gives no grant once it is stopped or its turn is over.
      if (!system.get(grantOf(id))) return { outcome: 'withdrawn' };
      return { outcome: 'allowed', answer: last.context.answer as Yes, grant: grantOf(id) };
    } finally {
      this.#open.delete(id);
      cancelled[Symbol.dispose]();
      closing.abort();
      if (lease) system.send(lease, { type: 'question.answered' }, 'runtime');
    }
  }

  async askClient(id: Address<'question'>): Promise<void> {
    const open = this.#open.get(id);
    if (!open) return;
    const answer = await open.askClient(open.question, open.closed);
    if (answer === 'unreachable' || answer === 'accepted_unasked' || answer === 'declined_unasked')
      this.#system.send(id, { type: 'client.passed', how: answer }, 'adapter');
    else this.#system.send(id, { type: 'person.answered', answer, channel: 'client' }, 'adapter');
  }

  async askInBrowser(id: Address<'question'>): Promise<void> {
    const open = this.#open.get(id);
    if (!open) return;
    const { answer, channel } = await open.askInBrowser(open.question, open.closed);
    if (answer === 'unreachable') this.#system.send(id, { type: 'nobody.reached' }, 'runtime');
    else this.#system.send(id, { type: 'person.answered', answer, channel }, 'extension');
  }
}
