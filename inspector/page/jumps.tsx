import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { LANDMARKS } from './history.ts';
import type { Session } from './session.ts';
import { words } from './words/words.ts';

/** A button for each thing that a reviewer looks for first. Its key is the first letter of its name in English. */
export function Jumps({ session }: { session: Session }): JSX.Element {
  const { view } = session;
  const counts = useMemo(() => {
    const found = { failure: 0, refusal: 0, interruption: 0, uncertain: 0 };
    for (const { landmark } of view) if (landmark) found[landmark]++;
    return found;
  }, [view]);
  return (
    <div class="group jumps">
      {LANDMARKS.map((name) => (
        <button
          key={name}
          type="button"
          class={`jump ${name}`}
          disabled={counts[name] === 0}
          title={words.jumpKey(name.charAt(0).toUpperCase())}
          onClick={({ shiftKey }) => session.jump(name, shiftKey ? -1 : 1)}
        >
          {words.next[name]} <b>{counts[name].toLocaleString('en')}</b>
        </button>
      ))}
    </div>
  );
}
