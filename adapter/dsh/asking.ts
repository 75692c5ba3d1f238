import { randomUUID } from 'node:crypto';
import type { Language } from '../../runtime/common/languages.ts';
import type { Answer, Question } from '../../runtime/protocol/question.ts';
import { showsApprovals } from './compat.ts';
import { isSubagent } from './conversations.ts';
import type { Agent, Context, Execution } from './services.ts';
import { ANSWER_LABELS, type OpenQuestion, type WiderYes } from './web-link.ts';
import type { Windows } from './windows.ts';

const APPROVAL_ANSWERS: Record<string, Answer> = { 'allowed-once': 'once', rejected: 'no', cancelled: 'no' };

/** Carries the broker's questions to the person. DSH's prompt offers only "once", so the call's row offers the rest. */
export class Asking {
  readonly #context: Context;
  readonly #windows: Windows;
  readonly #open = new Set<OpenQuestion & { callId: string; settle(answer: WiderYes): void }>();

  constructor(context: Context, windows: Windows) {
    this.#context = context;
    this.#windows = windows;
  }

  /** `unreachable` passes the question on to the extension. */
  async ask(execution: Execution & { agent: Agent }, question: Question, signal: AbortSignal): Promise<Answer> {
    const { agent, name, callId } = execution;
    if (isSubagent(agent.session)) return 'unreachable';
    const language = this.#windows.language ?? question.browserLanguage ?? 'en';
    const approval = this.#context.get('approval');
    // The prompt's only yes is "once".
    if (!approval || !showsApprovals(approval, agent.session) || !question.offers.includes('once'))
      return this.#askByCard(agent, question, language, signal);

    const inRow = Promise.withResolvers<Answer>();
    const offers = question.offers.filter((offer) => offer !== 'once');
    const open = { id: randomUUID(), callId, offers, settle: inRow.resolve };
    if (offers.length > 0) this.#open.add(open);
    const answered = new AbortController();
    const reason = question.text[language];
    const inPrompt = approval
      .request({ agent, toolName: name, callId, reason, signal: AbortSignal.any([signal, answered.signal]) })
      // It throws once the turn has ended.
      .catch(() => 'cancelled')
      .then((outcome) => APPROVAL_ANSWERS[outcome] ?? 'unreachable');
    const answer = await Promise.race([inPrompt, inRow.promise]);
    this.#open.delete(open);
    answered.abort();
    return answer;
  }

  openIn(callId: string): OpenQuestion | null {
    const open = [...this.#open].find((question) => question.callId === callId);
    return open ? { id: open.id, offers: open.offers } : null;
  }

  /** An answer to a question that has closed meanwhile does nothing. */
  answer(id: string, answer: WiderYes): void {
    [...this.#open].find((question) => question.id === id)?.settle(answer);
  }

  async #askByCard(agent: Agent, question: Question, language: Language, signal: AbortSignal): Promise<Answer> {
    const cards = this.#context.get('userQuestions');
    if (!cards) return 'unreachable';
    const choices = [...question.offers, 'no'] as const;
    const options = choices.map((choice) => ({ label: ANSWER_LABELS[choice][language] }));
    try {
      // Not in `detail`, which DSH renders as Markdown: the question quotes a page's words.
      const questions = [{ id: 'reins', header: 'Reins', question: question.text[language], options }];
      const { answers } = await cards.ask({ agent, signal, questions });
      return choices.find((choice) => answers[0]?.selected[0] === ANSWER_LABELS[choice][language]) ?? 'no';
    } catch (error) {
      const dismissed = (error as { code?: string } | undefined)?.code === 'ASK_CANCELLED';
      return dismissed || signal.aborted ? 'no' : 'unreachable';
    }
  }
}
