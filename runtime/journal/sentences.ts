import { kindOf, stateName } from './actors.ts';
import type { RecordedStep } from './format.ts';
import { english, type JournalWords } from './words/english.ts';
import { type Fields, sayFrom } from './words/shared.ts';

/** An event's type without XState's prefix and suffix on timers. */
export const eventName = (type: string): string => type.replace(/^xstate\.after\.([^.]+).*/, 'after $1');

/** What happened at one step, in plain words. An event that has none is told by its name. */
export function sentence(
  { actor, source, event, from, to, effects }: RecordedStep,
  words: JournalWords = english,
): string {
  const kind = kindOf(actor);
  if (from === null) return sayFrom(words.beginnings, kind, (event.input ?? {}) as Fields) ?? words.began(kind);
  const byName = source === 'timer' ? words.timedOut : words.took;
  return [
    sayFrom(words.events, event.type, event) ?? byName(eventName(event.type), stateName(to)),
    ...effects.flatMap(({ type, params }) => sayFrom(words.consequences, type, params ?? {}) ?? []),
  ].join(' ');
}
