// A terminal's input stays empty, so keys to it are judged by what its screen then shows.

import { quote } from '../../../runtime/common/quote.ts';
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import type { Watch } from '../effects/watch.ts';
import { screenOf } from '../see/drawn-text.ts';
import { maskText } from '../see/secrets.ts';

const WAIT_MS = { forAnswer: 1500, quiet: 250, inAll: 3000, betweenLooks: 60 };
const REPORTED_CHARACTERS = 1200;

/** The lines from the first one that changed, which is the one with the prompt. */
function newLines(before: string, after: string): string {
  const earlier = before.split('\n');
  const lines = after.split('\n');
  const first = lines.findIndex((line, index) => line !== earlier[index]);
  return lines.slice(Math.max(first, 0)).join('\n');
}

/** Waits until the terminal has answered the keys and gone quiet, and reports what it printed. */
export async function judgeTerminal(watch: Watch, input: Element, before: string | undefined): Promise<Finding> {
  const began = performance.now();
  let screen = before;
  for (let deadline = began + WAIT_MS.forAnswer; performance.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, WAIT_MS.betweenLooks));
    const now = screenOf(input);
    if (now !== screen) deadline = Math.min(performance.now() + WAIT_MS.quiet, began + WAIT_MS.inAll);
    screen = now;
  }
  const wasSent = watch.work.requests.usedSocket;
  watch.close();
  // A password, or Enter on a command that prints nothing yet, shows no answer.
  if (screen !== undefined && screen === before && wasSent) {
    return { finding: 'effect', evidence: 'request', detail: ['the terminal sent the keys on, and shows nothing new'] };
  }
  if (screen === undefined || screen === before) {
    const why = screen === undefined ? 'Its screen cannot be read: use browser_screenshot.' : 'It shows nothing new.';
    return { finding: 'unknown', evidence: 'none', detail: [`The keys reached the terminal. ${why}`] };
  }
  const printed = maskText(newLines(before ?? '', screen));
  const tail = printed.length > REPORTED_CHARACTERS ? `…${printed.slice(-REPORTED_CHARACTERS)}` : printed;
  const detail = [`the terminal shows ${quote(tail.toWellFormed(), REPORTED_CHARACTERS + 1)}`];
  return { finding: 'effect', evidence: 'change', detail };
}
