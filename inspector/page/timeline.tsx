import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { LANDMARKS, type Landmark, type Moment } from './history.ts';
import { Jumps } from './jumps.tsx';
import { Lanes } from './lanes.tsx';
import { IconButton, SOURCES, Source } from './parts.tsx';
import type { Session } from './session.ts';
import { words } from './words/words.ts';

const SLOTS = 600;

/** For each landmark, a path that ticks their places along the scrubber. */
function survey(view: Moment[]): Array<{ name: Landmark; ticks: string }> {
  const places: Record<Landmark, number[]> = { failure: [], refusal: [], interruption: [], uncertain: [] };
  view.forEach(({ landmark }, position) => {
    if (landmark) places[landmark].push(Math.round((SLOTS * position) / Math.max(1, view.length - 1)));
  });
  return LANDMARKS.map((name, row) => {
    const ticks = [...new Set(places[name])].map((slot) => `M${slot} ${row}v1`).join('');
    return { name, ticks };
  });
}

export function Timeline({ session }: { session: Session }): JSX.Element {
  const { view, position, playing } = session;
  const [pitch, setPitch] = useState(20);
  const landmarks = useMemo(() => survey(view), [view]);
  return (
    <section class="panel timeline" aria-label={words.timeline}>
      <div class="transport">
        <div class="group">
          <IconButton icon="first" label={words.first} keys="Home" onClick={() => session.seek(0)} />
          <IconButton icon="back" label={words.previous} keys="←" onClick={() => session.seek(position - 1)} />
          <IconButton
            icon={playing ? 'pause' : 'play'}
            label={playing ? words.pause : words.play}
            keys="Space"
            onClick={() => session.togglePlay()}
          />
          <IconButton icon="next" label={words.following} keys="→" onClick={() => session.seek(position + 1)} />
          <IconButton icon="last" label={words.last} keys="End" onClick={() => session.toEnd()} />
          <select
            aria-label={words.speed}
            value={session.speed}
            onChange={(event) => session.update({ speed: Number(event.currentTarget.value) })}
          >
            {[1, 4, 16].map((speed) => (
              <option key={speed} value={speed}>
                {speed}×
              </option>
            ))}
          </select>
        </div>
        <span class="count">{words.position(position + 1, view.length)}</span>
        <Jumps session={session} />
        <div class="group zoom">
          <IconButton icon="minus" label={words.moreSteps} onClick={() => setPitch(Math.max(8, pitch - 6))} />
          <IconButton icon="plus" label={words.fewerSteps} onClick={() => setPitch(Math.min(50, pitch + 6))} />
        </div>
      </div>
      <div class="overview">
        <div class="scrubber">
          <svg viewBox={`0 0 ${SLOTS} ${LANDMARKS.length}`} preserveAspectRatio="none" aria-hidden="true">
            {landmarks.map(({ name, ticks }) => (
              <path key={name} class={name} d={ticks} />
            ))}
          </svg>
          <input
            type="range"
            aria-label={words.step}
            min={0}
            max={Math.max(0, view.length - 1)}
            value={position}
            onInput={(event) => session.seek(event.currentTarget.valueAsNumber)}
          />
        </div>
        <div class="legend">
          {[...SOURCES.keys()].map((source) => (
            <Source key={source} source={source} />
          ))}
        </div>
      </div>
      <Lanes session={session} pitch={pitch} />
    </section>
  );
}
