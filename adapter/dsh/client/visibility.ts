import { languageOf } from '../../../runtime/common/languages.ts';
import { currentConversation } from '../compat.ts';
import { ROUTE } from '../web-link.ts';
import { localeOf } from './frame.tsx';
import type { Server } from './server.ts';
import type { ClientContext } from './services.ts';

/** A restarted DSH has forgotten its windows, and does not always tell them that it restarted. */
const REPEAT_MS = 2000;

/** Tells the server which conversation this window shows, and when the person last turned to it. */
export function reportVisibility(context: ClientContext, server: Server): () => void {
  const { sessions } = context;
  const id = crypto.randomUUID();
  const leaving = new AbortController();
  let focusedAt = document.hasFocus() ? Date.now() : 0;
  let reported: string | null | undefined;
  // One at a time, so that a quick switch there and back arrives in that order.
  let sending: Promise<unknown> = Promise.resolve();

  function shown(): string | null | undefined {
    const list = sessions.list.getSnapshot();
    let name = currentConversation(list);
    for (let row = list.byId[name ?? '']; row?.origin === 'subagent' && row.parentId; row = list.byId[name]) {
      name = row.parentId;
    }
    // A window that is still loading has switched to nothing.
    return name ?? (reported === undefined ? undefined : null);
  }

  function report(): void {
    const conversation = shown();
    if (conversation === undefined) return;
    reported = conversation;
    const payload = { window: id, conversation, focusedAt, language: languageOf(localeOf(context)) };
    sending = sending
      .then(() => server('window', payload))
      .catch((error) => console.warn('Reins was not told which conversation is shown:', error));
  }

  function focused(): void {
    focusedAt = Date.now();
    report();
  }

  function closed(): void {
    const body = JSON.stringify({ rpcId: id, payload: { window: id } });
    navigator.sendBeacon(`${ROUTE}/closed`, new Blob([body], { type: 'application/json' }));
  }

  const { signal } = leaving;
  addEventListener('focus', focused, { signal });
  // A side panel and a tab can both believe that they have the focus. A press settles it.
  addEventListener('pointerdown', focused, { signal, capture: true });
  addEventListener('pagehide', closed, { signal });
  const unsubscribe = sessions.list.subscribe(() => shown() !== reported && report());
  const timer = setInterval(report, REPEAT_MS);
  report();
  return () => {
    leaving.abort();
    unsubscribe();
    clearInterval(timer);
    closed();
  };
}
