import { isSeen } from '../see/visibility.ts';
import type { Work } from './work.ts';

let recentSteps: ReadonlyArray<{ work: Work; reached: number }> = [];

/** Names the steps whose requests and timers count as the page changing. */
export function setRecentSteps(steps: typeof recentSteps): void {
  recentSteps = steps;
}

export const isEnding = ({ playState, effect }: Animation): boolean =>
  playState === 'running' && Number(effect?.getComputedTiming().endTime) < 10_000;

/** Whether the page shows that it is on its way to another state, so that a refusal is worth holding back. */
export function isChanging(): boolean {
  const soon = performance.now() + 1500;
  return (
    document.readyState === 'loading' ||
    recentSteps.some(({ work, reached }) => soon - reached < 5000 && (work.isRequesting || work.hasTimerBy(soon))) ||
    document.getAnimations().some(isEnding) ||
    [...document.querySelectorAll('[aria-busy=true]')].some(isSeen)
  );
}
