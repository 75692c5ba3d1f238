/** @jsxImportSource react */
import { type ReactNode, useCallback, useState } from 'react';
import { languageOf } from '../../../runtime/common/languages.ts';
import { ANSWER_LABELS, type OpenQuestion } from '../web-link.ts';
import { type Supplied, usePolling } from './frame.tsx';

const POLL_MS = 300;

/** The wider answers to a call's question, shown in its row while DSH's own prompt offers "once". */
export function Offers({ callId, server, words }: Supplied & { callId: string }): ReactNode {
  const [question, setQuestion] = useState<OpenQuestion | null>(null);
  const [fault, setFault] = useState<string>();
  const poll = useCallback(
    async (current: () => boolean) => {
      // DSH's prompt still works while the plugin does not answer.
      const open = await server('question', { callId }).catch(() => null);
      if (current()) setQuestion(open);
    },
    [server, callId],
  );
  usePolling(poll, POLL_MS);
  if (!question) return null;
  const { id, offers } = question;
  return (
    <div key={id} className="reins-offers" ref={bringIntoView}>
      <span>{fault ?? words.fewerQuestions}</span>
      {offers.map((answer) => (
        <button
          key={answer}
          type="button"
          title={words.offerHints[answer]}
          onClick={() => server('answer', { id, answer }).catch((error: Error) => setFault(error.message))}
        >
          {ANSWER_LABELS[answer][languageOf(words.language)]}
        </button>
      ))}
    </div>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}
