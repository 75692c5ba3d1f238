import { logUnless } from './log.ts';

const BEAT_MS = 5000;
const MISSED_BEATS = 4;

export interface SilenceWatch {
  /** Anything has arrived from the other end. */
  heard(): void;
  stop(): void;
}

/**
 * Notices that the other end of a link has hung, after 20 to 25 s. `probe` asks a quiet one for a sign of life.
 * It counts beats, not time, so that a machine waking from sleep does not take every link for dead.
 */
export function watchSilence({ probe, onSilent }: { probe(): Promise<unknown>; onSilent(): void }): SilenceWatch {
  let missed = 0;
  const stop = (): void => clearInterval(timer);
  const timer = setInterval(() => {
    if (++missed <= MISSED_BEATS) return void probe().catch(logUnless('disconnected', 'ping'));
    stop();
    onSilent();
  }, BEAT_MS);
  return {
    heard() {
      missed = 0;
    },
    stop,
  };
}
