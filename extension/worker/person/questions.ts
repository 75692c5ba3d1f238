// The last channel for a question: the popup, announced by the badge and a notification. No window takes the focus.

import { inLanguage } from '../../../runtime/common/languages.ts';
import type { Answer, Question } from '../../../runtime/protocol/question.ts';
import type { OpenQuestion } from '../../ui/popup/messages.ts';
import { language, words } from '../../ui/popup-text.ts';
import { changed } from './changes.ts';
import { notify, showPopup } from './notifications.ts';

/** Nobody may be there, and the agent should learn that rather than wait for ever. */
const PATIENCE_MS = 5 * 60_000;

const open = new Map<string, { question: OpenQuestion; settle(answer: Answer): void }>();

export const openQuestions = (): OpenQuestion[] => [...open.values()].map(({ question }) => question);

export function ask(
  { question, label }: { question: Question; label: string },
  withdrawn: AbortSignal,
): Promise<Answer> {
  return new Promise((resolve) => {
    const id = crypto.randomUUID();
    const settled = new AbortController();
    const patience = setTimeout(() => settle('unreachable'), PATIENCE_MS);
    function settle(answer: Answer): void {
      clearTimeout(patience);
      open.delete(id);
      settled.abort();
      changed();
      resolve(answer);
    }
    withdrawn.addEventListener('abort', () => settle('no'));
    open.set(id, { question: { ...question, id, label }, settle });
    notify(
      words.asks[question.kind](label),
      `${words.answerInPopup}\n${inLanguage(language, question.text)}`,
      showPopup,
      settled.signal,
    );
    changed();
  });
}

/** An answer to a question that was withdrawn meanwhile does nothing. */
export function answer(id: string, given: Answer): void {
  open.get(id)?.settle(given);
}
