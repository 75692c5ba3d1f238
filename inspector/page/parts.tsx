import type { JSX } from 'preact';
import type { StateValue } from 'xstate';
import { leavesOf, stateName } from '../../runtime/journal/actors.ts';
import { nameIn } from '../../runtime/journal/words/shared.ts';
import { words } from './words/words.ts';

const TONES = new Map(
  Object.entries({
    good: ['verified', 'held', 'allowed', 'active'],
    bad: ['failed', 'refused', 'stopped', 'denied'],
    doubt: ['uncertain', 'no_effect', 'blocked', 'unanswered'],
    person: ['interrupted', 'handedOff'],
    quiet: ['released', 'revoked', 'ended', 'idle', 'hidden', 'frozen', 'closed', 'withdrawn', 'expired'],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone] as const)),
);

/** Of a scope's three states, the one that says most. */
export function headline(value: StateValue): string {
  const names = stateName(value).split(', ');
  return (
    ['stopped', 'hidden', 'open', 'idle'].find((name) => leavesOf(value).length > 1 && names.includes(name)) ??
    names.join(', ')
  );
}

export const toneOf = (value: StateValue): string => TONES.get(headline(value)) ?? 'busy';

export function Badge({ value }: { value: StateValue | undefined }): JSX.Element | null {
  return value === undefined ? null : (
    <span class={`badge ${toneOf(value)}`}>{nameIn(words.states, headline(value))}</span>
  );
}

/** Each source has a shape as well as a colour. */
export const SOURCES = new Map([
  ['adapter', 'M-4.5-4.5h9v9h-9z'],
  ['extension', 'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0'],
  ['host', 'M0-6 6 0 0 6-6 0z'],
  ['timer', 'M0-5.5 6 5H-6z'],
  ['runtime', 'M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0'],
]);

export function SourceMark({ source, x = 0, y = 0 }: { source: string; x?: number; y?: number }): JSX.Element {
  const d = SOURCES.get(source) ?? SOURCES.get('runtime');
  return <path class="mark" data-source={source} d={d} transform={`translate(${x} ${y})`} />;
}

export function Source({ source }: { source: string }): JSX.Element {
  return (
    <span class="source">
      <svg viewBox="-7 -7 14 14" aria-hidden="true">
        <SourceMark source={source} />
      </svg>
      {nameIn(words.sources, source)}
    </span>
  );
}

const ICONS = {
  first: 'M4 3v10M12 3 7 8l5 5',
  back: 'M10 3 5 8l5 5',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  next: 'M6 3l5 5-5 5',
  last: 'M12 3v10M4 3l5 5-5 5',
  link: 'M6.5 9.5l3-3M7 4.5l1-1a3.1 3.1 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.1 3.1 0 0 1 3.5 8l1-1',
  theme: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 4v8M12 6v4',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  pin: 'M6 2h4v5l2 3H4l2-3zM8 10v4',
};

export function Icon({ name }: { name: keyof typeof ICONS }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function IconButton(props: {
  icon: keyof typeof ICONS;
  label: string;
  keys?: string;
  onClick(): void;
}): JSX.Element {
  const { icon, label, keys, onClick } = props;
  return (
    <button
      type="button"
      class={`square ${icon}`}
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

/** `2030-01-31T14:05:09.120`, in local time. */
export function localTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? '' : local.toISOString().slice(0, -1);
}
