import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_VIEW_TEXT, type Size } from '../../runtime/common/view-data.ts';
import type { Link } from './link.ts';
import { words } from './view-text.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;
const LINE_PIXELS = 40;
/** What a browser reports for a key that its input method has taken. */
const IME_KEY = 229;

const modifiersOf = (event: MouseEvent | KeyboardEvent): number =>
  +event.altKey | (+event.ctrlKey << 1) | (+event.metaKey << 2) | (+event.shiftKey << 3);

function textOf(event: KeyboardEvent): string {
  const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  if (event.type === 'keyup' || chord) return '';
  return event.key === 'Enter' ? '\r' : [...event.key].length === 1 ? event.key : '';
}

/** The size of an element, which the broker is told for as long as it can be seen. */
function useRoom(element: { current: HTMLElement | null }, link: Link): Size | undefined {
  const [room, setRoom] = useState<Size>();
  useEffect(() => {
    const measure = (): void => {
      const { clientWidth: width = 0, clientHeight: height = 0 } = element.current ?? {};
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
  const scale = drawn && room ? Math.min(1, room.width / drawn.width, room.height / drawn.height) : 1;
  const live = !lost && drawn?.tab === state?.shown?.tab && state?.shown?.control !== 'closed';
  useLayoutEffect(() => picture.current?.prepend(canvas), []);

  function pointOf(event: MouseEvent): { x: number; y: number; modifiers: number } {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: (event.clientX - left) / scale, y: (event.clientY - top) / scale, modifiers: modifiersOf(event) };
  }

  const mouse = (kind: 'press' | 'release' | 'move') => (event: MouseEvent) => {
    event.preventDefault();
    const button = kind === 'move' ? (event.buttons & 1 ? 'left' : 'none') : BUTTONS[event.button];
    const point = pointOf(event);
    if (button) link.input({ kind, ...point, button, buttons: event.buttons, clickCount: event.detail });
    if (kind !== 'press' || !keys.current) return;
    // An input method opens its candidates beside the focused field.
    keys.current.style.translate = `${point.x * scale}px ${point.y * scale}px`;
    keys.current.focus({ preventScroll: true });
  };

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    link.input({ kind: 'wheel', ...pointOf(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  }

  function onKey(event: KeyboardEvent): void {
    const { key, code, keyCode } = event;
    const pastes = (key === 'v' && (event.ctrlKey || event.metaKey)) || (key === 'Insert' && event.shiftKey);
    if (event.isComposing || keyCode === IME_KEY || key === 'Dead' || pastes) return;
    event.preventDefault();
    if (key === 'Escape' && event.shiftKey) return void document.querySelector('input')?.focus();
    const kind = event.type === 'keyup' ? 'keyup' : 'keydown';
    link.input({ kind, key, code, keyCode, text: textOf(event), modifiers: modifiersOf(event) });
  }

  /** Whatever reaches the hidden field without a key of its own: a paste, an emoji, an input method's result. */
  function passText(): void {
    const field = keys.current;
    if (!field) return;
    if (field.value.length > MAX_VIEW_TEXT) link.update({ fault: words.tooLong });
    else link.input({ kind: field.value ? 'text' : 'compose', text: field.value });
    field.value = '';
  }
  useEffect(() => keys.current?.addEventListener('compositionend', passText), []);

  return (
    <div class="stage" ref={stage}>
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
        <textarea
          ref={keys}
          aria-label={words.page}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onKeyDown={onKey}
          onKeyUp={onKey}
          onInput={({ isComposing, currentTarget }) =>
            isComposing ? link.input({ kind: 'compose', text: currentTarget.value }) : passText()
          }
        />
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
  );
}
