// How long a step waits for the timers, requests and socket answers that it started.
import { isEnding } from './changing.ts';
import type { Watch } from './watch.ts';

interface Patience {
  timers: number;
  requests: number;
  socket: number;
}

export const PATIENCE = {
  withEffect: { timers: 250, requests: 1500, socket: 1000 },
  forState: { timers: 600, requests: 1500, socket: 1000 },
  without: { timers: 1500, requests: 5000, socket: 5000 },
} satisfies Record<string, Patience>;

/** A write to the page's own site decides the step, whatever the page shows meanwhile. */
export const WRITE_MS = 10_000;
/** A framework draws the answer to a write in a later task, which cannot be traced. */
const RENDER_MS = 80;
/** A timer that is due may yet be held up by a busy page. */
const OVERDUE_MS = 500;

const ENTRANCE_MS = 1500;
const FRAME_MS = 16;

/** The next frame, while a popup that the step opened is still on its way into view. */
export function enteringUntil(watch: Watch, since: number): number | undefined {
  const now = performance.now();
  if (now > since + ENTRANCE_MS) return undefined;
  const isAboutToDraw = watch.work.hasTimerBy(now + 3 * FRAME_MS);
  if (!isAboutToDraw && !document.getAnimations().some(isEnding)) return undefined;
  const isMoving = (box: Element): boolean => isAboutToDraw || box.getAnimations({ subtree: true }).some(isEnding);
  return watch.entering().some(isMoving) ? now + FRAME_MS : undefined;
}

/** The time to wait until for work that is still out, if any is. */
export function busyUntil({ work, scriptSubmitUntil }: Watch, since: number, patience: Patience): number | undefined {
  const { requests } = work;
  // The page's answer to a write begins when the site's arrives.
  const timersDue = Math.max(since, requests.answeredAt) + patience.timers;
  const isDrawingAnswer = requests.answeredAt > 0 && work.relayedAt >= requests.answeredAt - 1;
  const deadlines = [
    requests.writeOut && since + WRITE_MS,
    requests.isAnyOut && since + patience.requests,
    requests.awaitsSocket && since + patience.socket,
    work.hasTimerBy(timersDue) && timersDue + OVERDUE_MS,
    scriptSubmitUntil,
    isDrawingAnswer && requests.answeredAt + RENDER_MS,
  ];
  return deadlines.find((deadline): deadline is number => typeof deadline === 'number' && performance.now() < deadline);
}
