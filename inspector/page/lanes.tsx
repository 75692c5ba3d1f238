import type { JSX, TargetedPointerEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { eventName } from '../../runtime/journal/sentences.ts';
import { duration } from '../../runtime/journal/story.ts';
import { nameIn } from '../../runtime/journal/words/shared.ts';
import type { Actor, Moment } from './history.ts';
import { localTime, SourceMark, toneOf } from './parts.tsx';
import type { Session } from './session.ts';
import { useSize } from './size.ts';
import { actorsIn } from './tree.tsx';
import { words } from './words/words.ts';

const WIDEST_LABELS = 272;
const AXIS = 18;
/** A pause this long is marked, because steps are spaced evenly and not by the clock. */
const PAUSE_MS = 1000;

/** A lane for each actor, over the steps around the present. `pitch` is the pixels between steps. */
export function Lanes({ session, pitch }: { session: Session; pitch: number }): JSX.Element {
  const { view, position, current, focus } = session;
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const labels = Math.min(WIDEST_LABELS, Math.round(width * 0.4));
  const room = Math.max(4, Math.floor((width - labels - 12) / pitch));

  // The window stays put while the present is inside it, so that what is under the pointer does not move.
  const start = useRef(0);
  if (position < start.current || position >= start.current + room) start.current = position - (room >> 1);
  start.current = Math.max(0, Math.min(start.current, view.length - room));
  const shown = view.slice(start.current, start.current + room);
  const lanes = actorsIn(shown);
  const lane = Math.max(17, Math.min(24, Math.floor((height - AXIS - 4) / lanes.length)));
  const columns = new Map(shown.map((moment, column) => [moment, column]));
  const xOf = (column: number): number => labels + (column + 0.5) * pitch;
  const yOf = (actor: Actor): number => AXIS + (lanes.indexOf(actor) + 0.5) * lane;
  const bottom = Math.max(height, AXIS + lanes.length * lane + 4);

  const presentY = current ? yOf(current.owner) : 0;
  useLayoutEffect(() => {
    const box = scroller.current;
    if (box && (presentY < box.scrollTop + AXIS + lane / 2 || presentY > box.scrollTop + height - lane / 2))
      box.scrollTop = presentY - height / 2;
  }, [presentY, height]);

  function onPointer(event: TargetedPointerEvent<SVGSVGElement>): void {
    if (event.buttons !== 1) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const column = Math.floor((event.clientX - left - labels) / pitch);
    const actor = lanes[Math.floor((event.clientY - top - AXIS) / lane)];
    if (column >= 0) session.seek(start.current + Math.min(column, shown.length - 1));
    else if (actor && event.type === 'pointerdown') session.showActor(actor);
  }

  function onWheel({ deltaX }: WheelEvent): void {
    if (Math.abs(deltaX) >= 4) session.seek(position + Math.sign(deltaX) * Math.ceil(Math.abs(deltaX) / 40));
  }

  /** The stretches of an actor's life in the window, each in the colour of its state. */
  function spans(actor: Actor): JSX.Element[] {
    const earlier = actor.lastMoment((shown[0]?.index ?? 0) - 1);
    const before = earlier ? !earlier.done && earlier.after : actor.inherited;
    const own = shown.filter(({ owner }) => owner === actor);
    const xAt = (moment: Moment | undefined): number =>
      moment ? xOf(columns.get(moment) ?? 0) : labels + shown.length * pitch;
    const stretches = [
      ...(before ? [{ value: before.value, from: labels, to: xAt(own[0]) }] : []),
      ...own.map((moment, index) => ({
        value: moment.to,
        from: xAt(moment),
        to: moment.done ? xAt(moment) : xAt(own[index + 1]),
      })),
    ];
    return stretches.map(({ value, from, to }) => (
      <rect key={from} class={`span ${toneOf(value)}`} x={from} y={yOf(actor) - 2} width={to - from} height="4" />
    ));
  }

  const presentX = xOf(position - start.current);
  const tickEvery = Math.ceil(150 / pitch);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section class="lanes" ref={scroller} tabIndex={0} aria-label={words.lanes}>
      <div class="axis">
        {shown.map(
          ({ index, at }, column) =>
            column % tickEvery === 0 &&
            column + tickEvery / 2 < room && (
              <time key={index} style={{ left: `${xOf(column) - 4}px` }}>
                {localTime(at).slice(11)}
              </time>
            ),
        )}
      </div>
      <svg
        width={width}
        height={bottom}
        role="img"
        aria-label={words.timeline}
        onPointerDown={onPointer}
        onPointerMove={onPointer}
        onWheel={onWheel}
      >
        {lanes.map((actor) => (
          <g
            key={actor.id}
            class={actor === focus ? 'lane focus' : 'lane'}
            data-actor={actor.id}
            data-kind={actor.kind}
          >
            <rect class="band" y={yOf(actor) - lane / 2} width={width} height={lane} />
            <svg width={Math.max(0, labels - 12)} aria-hidden="true">
              <text x={actor.lineage.length * 12 + 2} y={yOf(actor) + 4}>
                {actor.titleAt(current?.index ?? -1)}
              </text>
            </svg>
            {spans(actor)}
          </g>
        ))}
        {shown.map((moment, column) => {
          const x = xOf(column);
          const y = yOf(moment.owner);
          const previous = shown[column - 1];
          const pause = previous ? moment.at - previous.at : 0;
          return (
            <g key={moment.index} class={column + start.current > position ? 'moment later' : 'moment'}>
              {pause >= PAUSE_MS && (
                <path class="pause" d={`M${x - pitch / 2} ${AXIS}V${bottom}`}>
                  <title>{words.passes(duration(pause))}</title>
                </path>
              )}
              {moment.caused && previous?.index === moment.index - 1 && (
                <path
                  class="cause"
                  d={`M${x - pitch} ${yOf(previous.owner)}C${x} ${yOf(previous.owner)} ${x - pitch} ${y} ${x} ${y}`}
                />
              )}
            </g>
          );
        })}
        {current && <path class="present" d={`M${presentX} ${AXIS - 3}V${bottom}`} />}
        {shown.map((moment, column) => (
          <g
            key={moment.index}
            class={column + start.current > position ? 'moment later' : 'moment'}
            data-seq={moment.seq}
          >
            <title>{`${moment.seq} ${eventName(moment.type)} (${nameIn(words.sources, moment.source)})`}</title>
            {(moment.done || moment === current) && (
              <circle
                class={moment === current ? 'halo' : `end ${toneOf(moment.to)}`}
                cx={xOf(column)}
                cy={yOf(moment.owner)}
                r="8.5"
              />
            )}
            <SourceMark source={moment.source} x={xOf(column)} y={yOf(moment.owner)} />
          </g>
        ))}
      </svg>
    </section>
  );
}
