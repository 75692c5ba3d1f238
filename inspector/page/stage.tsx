import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Drawing } from '../../runtime/journal/format.ts';
import { nameIn } from '../../runtime/journal/words/shared.ts';
import { Chart } from './chart.tsx';
import { type Actor, positionOf } from './history.ts';
import { Badge, Icon, IconButton } from './parts.tsx';
import { type Picture, ringPicture } from './picture.ts';
import type { Session } from './session.ts';
import { useSize } from './size.ts';
import { words } from './words/words.ts';

/** Made by the build, from the machines. */
declare const PICTURES: Record<string, { drawing: Drawing; picture: Picture }>;

/** How many of an actor's steps stay marked on its chart. */
const TRAIL = 12;

function pictureOf(drawing: Drawing): Picture {
  const text = JSON.stringify(drawing);
  return (
    Object.values(PICTURES).find((built) => JSON.stringify(built.drawing) === text)?.picture ?? ringPicture(drawing)
  );
}

/** A chart is never shrunk unasked, since its labels could not be read. So the last move is brought into sight. */
function scrollToPresent(canvas: HTMLElement): void {
  // The state comes last, because it matters most where both do not fit.
  for (const part of canvas.querySelectorAll('.arrow.lit > rect')) reveal(canvas, part);
  for (const part of canvas.querySelectorAll('.state.active:not(.parent)')) reveal(canvas, part);
}

/** Unlike `scrollIntoView`, this leaves the page itself where it is. */
function reveal(canvas: HTMLElement, part: Element): void {
  const margin = 48;
  const frame = canvas.getBoundingClientRect();
  const { left, right, top, bottom } = part.getBoundingClientRect();
  canvas.scrollBy(
    Math.min(0, left - margin - frame.left) || Math.max(0, right + margin - frame.right),
    Math.min(0, top - margin - frame.top) || Math.max(0, bottom + margin - frame.bottom),
  );
}

/** The chart of the actor on show, as the version that wrote the step had it. */
export function Stage({ session, actor }: { session: Session; actor: Actor }): JSX.Element {
  const [whole, setWhole] = useState(false);
  const canvas = useRef<HTMLElement>(null);
  const { width, height } = useSize(canvas);
  const index = session.current?.index ?? -1;
  const end = positionOf(actor.moments, index) + 1;
  const trail = actor.moments.slice(Math.max(0, end - TRAIL), end);
  const charts = (trail.at(-1) ?? session.current)?.header?.charts ?? {};
  const drawing = Object.hasOwn(charts, actor.kind) ? charts[actor.kind] : undefined;
  const picture = useMemo(() => drawing && pictureOf(drawing), [drawing]);
  useLayoutEffect(() => {
    if (canvas.current) scrollToPresent(canvas.current);
  }, [actor, end, whole, width, height]);
  const stepping = session.current?.owner.lineage ?? [];
  const label = words.chartOf(nameIn(words.kinds, actor.kind));
  return (
    <section class="panel stage" aria-label={words.statechart}>
      <div class="crumbs">
        {(stepping.includes(actor) ? stepping : actor.lineage).map((crumb) => (
          <button
            key={crumb.id}
            type="button"
            class={crumb === actor ? 'crumb shown' : 'crumb'}
            aria-pressed={crumb === session.pinned}
            title={crumb === session.pinned ? words.unpin : words.pin(crumb.id)}
            onClick={() => session.update({ pinned: crumb === session.pinned ? undefined : crumb })}
          >
            <span class="kind">{nameIn(words.kinds, crumb.kind)}</span>
            <span class="title">{crumb.titleAt(index)}</span>
            <Badge value={crumb.stateAt(index)?.value} />
            {crumb === session.pinned && <Icon name="pin" />}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <section class={whole ? 'canvas whole' : 'canvas'} ref={canvas} tabIndex={0} aria-label={label}>
        {picture ? (
          <Chart label={label} picture={picture} value={actor.stateAt(index)?.value} trail={trail} />
        ) : (
          <p class="empty">{words.noDrawing}</p>
        )}
      </section>
      <IconButton
        icon={whole ? 'plus' : 'minus'}
        label={whole ? words.fullSize : words.wholeChart}
        onClick={() => setWhole(!whole)}
      />
    </section>
  );
}
