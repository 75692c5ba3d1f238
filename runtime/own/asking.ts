import type { Channel } from '../../machines/question.ts';
import type { Browser } from '../broker/browsers.ts';
import type { Core } from '../broker/core.ts';
import type { Scope } from '../broker/scopes.ts';
import type { Answer, Question } from '../protocol/question.ts';

/** Asks in an extension. Nobody sees that of a headless browser, so a live view or the person's browser stands in. */
export async function askInBrowser(
  { own, views, browsers }: Core,
  { scope, browser, question }: { scope: Scope; browser: Browser | undefined; question: Question },
  withdrawn: AbortSignal,
): Promise<{ answer: Answer; channel: Channel }> {
  const asking = { question, label: scope.label };
  const seen = browser && (!browser.own || own.hasWindow) ? browser : undefined;
  const inView = seen ? 'unreachable' : await views.ask(scope.address, asking, withdrawn);
  if (inView !== 'unreachable') return { answer: inView, channel: 'live view' };
  const inPopup = await (seen ?? browsers.all[0])?.peer.call('ask', asking, withdrawn).catch(() => undefined);
  return { answer: inPopup ?? 'unreachable', channel: 'popup' };
}
