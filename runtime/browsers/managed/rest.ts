const MINUTE = 60_000;
/** A shorter gap is a model between two calls, and says nothing of the person. */
const SHORTEST_PAUSE_MS = 10_000;
const LATEST_FREEZE_MS = 5 * MINUTE;
const LATEST_CLOSE_MS = 15 * MINUTE;
const REMEMBERED_PAUSES = 30;
const ENOUGH_PAUSES = 3;

const clamp = (value: number, least: number, most: number): number =>
  Math.round(Math.min(most, Math.max(least, value)));

/** The recent pauses, after a gap in use. One that no delay could bridge was the end of the work, and no pause. */
export function withGap(pauses: number[], gapMs: number): number[] {
  const isPause = gapMs >= SHORTEST_PAUSE_MS && gapMs <= LATEST_CLOSE_MS;
  return isPause ? [...pauses, gapMs].slice(-REMEMBERED_PAUSES) : pauses;
}

/** Thawing is cheap, so pages freeze soon after a usual pause. Starting is not, so the browser outwaits a long one. */
export function restDelays(pauses: number[]): { freezeMs: number; closeMs: number } {
  if (pauses.length < ENOUGH_PAUSES) return { freezeMs: MINUTE, closeMs: 4 * MINUTE };
  const sorted = pauses.toSorted((one, other) => one - other);
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  const freezeMs = clamp(1.5 * rank(0.5), MINUTE, LATEST_FREEZE_MS);
  return { freezeMs, closeMs: clamp(2 * rank(0.9), freezeMs + MINUTE, LATEST_CLOSE_MS) - freezeMs };
}
