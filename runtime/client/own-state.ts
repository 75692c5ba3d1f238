import type { OwnState } from '../protocol/own-link.ts';

const STATES: Record<OwnState['state'], string> = {
  closed: 'closed',
  starting: 'starting',
  used: 'in use',
  idle: 'idle',
  frozen: 'frozen',
  closing: 'closing',
};

const span = (ms: number): string => (ms < 90_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`);

export function stateInWords({ state, window }: OwnState): string {
  return state === 'closed' ? STATES.closed : `${STATES[state]}, ${window ? 'with a window' : 'headless'}`;
}

export const memoryInWords = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;

export function restInWords({ state, window, freezesInMs, closesInMs, keptFor }: OwnState): string {
  if (keptFor.length > 0) return `stays open for the text typed in ${keptFor.join(', ')}`;
  if (closesInMs === null) return window ? 'stays awake while it has a window' : 'starts when next used';
  const closes = `closes in ${span(closesInMs)}`;
  if (freezesInMs === null) return closes;
  return `${state === 'idle' ? '' : 'once left alone, '}freezes in ${span(freezesInMs)} and ${closes}`;
}
