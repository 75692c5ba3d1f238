import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Session } from './session.ts';
import { openInStately, STATELY_URL } from './stately.ts';
import { words } from './words/words.ts';

/** The one thing here that can leave the machine, so it asks first. */
export function StatelyButton({ session, url = STATELY_URL }: { session: Session; url?: string }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const conversation = session.focus?.root;
  function send(): void {
    dialog.current?.close();
    if (conversation)
      session.update({ message: openInStately(url, session.history, conversation, session.current?.index ?? 0) });
  }
  return (
    <>
      <button type="button" class="stately" onClick={() => dialog.current?.showModal()}>
        {words.stately.open}
      </button>
      <dialog ref={dialog} aria-label={words.stately.open}>
        <h2>{words.stately.open}</h2>
        <p>{words.stately.warning(url, conversation?.title ?? '')}</p>
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            {words.stately.cancel}
          </button>
          <button type="button" class="primary" onClick={send}>
            {words.stately.send}
          </button>
        </footer>
      </dialog>
    </>
  );
}
