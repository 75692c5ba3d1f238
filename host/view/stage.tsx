import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Size } from '../../runtime/common/view-data.ts';
import { focusPage } from './focus.ts';
import { Keyboard, modifiersOf } from './keyboard.tsx';
import type { Link } from './link.ts';
import { words } from './view-text.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;
const LINE_PIXELS = 40;
/** Below this a page is hard to read, and its own size is offered. */
const READABLE_SCALE = 0.8;

/** The size of an element, which the broker is told for as long as it can be seen. */
function useRoom(element: { current: HTMLElement | null }, link: Link): Size | undefined {
  const [room, setRoom] = useState<Size>();
  useEffect(() => {
    const measure = (): void => {
      const { offsetWidth: width = 0, offsetHeight: height = 0 } = element.current ?? {};
      setRoom({ width, height });
      link.watch(document.hidden || width === 0 || height === 0 ? null : { width, height });
    };
    document.addEventListener('visibilitychange', measure);
    if (element.current) new ResizeObserver(measure).observe(element.current);
  }, []);
  return room;
}

/** The page's picture, which passes on the person's mouse, wheel, keys and text. */
export function Stage({ link }: { link: Link }): JSX.Element {
  const stage = useRef<HTMLDivElement>(null);
  const picture = useRef<HTMLDivElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const room = useRoom(stage, link);
  const { drawn, pointer, state, canvas, lost } = link;
  const fitting = drawn && room ? Math.min(1, room.width / drawn.width, room.height / drawn.height) : 1;
  const zoomed = link.zoomed && fitting < READABLE_SCALE;
  const scale = zoomed ? 1 : fitting;
  const live = !lost && drawn !== undefined && drawn.tab === state?.shown?.tab && state?.shown?.control !== 'closed';
  useLayoutEffect(() => picture.current?.prepend(canvas), []);

  // A page that is larger than its room is scrolled to where the agent is.
  useEffect(() => {
    if (zoomed && pointer && room) stage.current?.scrollTo(pointer.x - room.width / 2, pointer.y - room.height / 2);
  }, [zoomed, pointer]);

  function pointOf(event: MouseEvent): { x: number; y: number; modifiers: number } {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: (event.clientX - left) / scale, y: (event.clientY - top) / scale, modifiers: modifiersOf(event) };
  }

  const mouse = (kind: 'press' | 'release' | 'move') => (event: MouseEvent) => {
    event.preventDefault();
    const button = kind === 'move' ? (event.buttons & 1 ? 'left' : 'none') : BUTTONS[event.button];
    const point = pointOf(event);
    if (button) void link.input({ kind, ...point, button, buttons: event.buttons, clickCount: event.detail });
    if (kind !== 'press' || !keys.current) return;
    // An input method opens its candidates beside the focused field.
    keys.current.style.translate = `${point.x * scale}px ${point.y * scale}px`;
    focusPage();
    link.update({ inPage: true });
  };

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    void link.input({ kind: 'wheel', ...pointOf(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  }

  return (
    <>
      <div class={zoomed ? 'stage zoomed' : 'stage'} ref={stage}>
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the field inside is this picture's control. */}
        <div
          class="picture"
          ref={picture}
          inert={!live}
          style={{ width: `${(drawn?.width ?? 0) * scale}px`, height: `${(drawn?.height ?? 0) * scale}px` }}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onMouseDown={mouse('press')}
          onMouseUp={mouse('release')}
          onMouseMove={mouse('move')}
          onWheel={onWheel}
          onContextMenu={(event) => event.preventDefault()}
        >
          <Keyboard link={link} field={keys} />
          {pointer && (
            <div class="pointer" style={{ translate: `${pointer.x * scale}px ${pointer.y * scale}px` }}>
              <svg viewBox="0 0 16 20" aria-hidden="true">
                <path d="M1 1v16l4.5-4.2L14 12z" />
              </svg>
              <span>{words.agent}</span>
            </div>
          )}
        </div>
      </div>
      {live && fitting < READABLE_SCALE && (
        <button type="button" class="zoom" onClick={() => link.update({ zoomed: !zoomed })}>
          {zoomed ? words.fit : words.actualSize}
        </button>
      )}
    </>
  );
}
