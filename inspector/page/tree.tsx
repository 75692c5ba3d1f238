import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Actor, Moment } from './history.ts';
import { Badge, Icon } from './parts.tsx';
import type { Session } from './session.ts';
import { useSize } from './size.ts';
import { words } from './words/words.ts';

const ROW = 28;

/** The actors that took these steps, and their ancestors, in the order of the tree. */
export function actorsIn(moments: Moment[], closed?: ReadonlySet<Actor>): Actor[] {
  const included = new Set<Actor>();
  for (const { owner } of moments)
    for (let actor: Actor | undefined = owner; actor && !included.has(actor); actor = actor.parent) included.add(actor);
  const rows: Actor[] = [];
  const list = (actor: Actor): void => {
    if (!included.has(actor)) return;
    rows.push(actor);
    if (!closed?.has(actor)) actor.children.forEach(list);
  };
  [...included]
    .filter(({ parent }) => !parent)
    .sort((one, other) => one.order - other.order)
    .forEach(list);
  return rows;
}

/** Only the rows in sight are drawn. */
export function Tree({ session, children }: { session: Session; children: ComponentChildren }): JSX.Element {
  const { view, focus, current } = session;
  const [closed, setClosed] = useState<ReadonlySet<Actor>>(new Set());
  const [top, setTop] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const rows = useMemo(() => actorsIn(view, closed), [view, closed]);

  useLayoutEffect(() => {
    const box = scroller.current;
    const y = focus ? rows.indexOf(focus) * ROW : -1;
    if (!box || y < 0 || (y >= box.scrollTop && y + ROW <= box.scrollTop + height)) return;
    box.scrollTop = y - height / 2;
    setTop(box.scrollTop);
  }, [focus, height]);

  function toggle(actor: Actor): void {
    const next = new Set(closed);
    if (!next.delete(actor)) next.add(actor);
    setClosed(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && focus) toggle(focus);
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const next = rows[(focus ? rows.indexOf(focus) : -1) + (event.key === 'ArrowDown' ? 1 : -1)];
    if (next) session.showActor(next);
  }

  const first = Math.max(0, Math.floor(top / ROW) - 4);
  const drawn = rows.slice(first, first + height / ROW + 9);
  return (
    <nav class="panel tree" aria-label={words.actors}>
      <h2>{words.actors}</h2>
      <div
        class="rows"
        role="tree"
        aria-label={words.actors}
        aria-activedescendant={focus && drawn.includes(focus) ? `actor-${focus.order}` : undefined}
        tabIndex={0}
        ref={scroller}
        onKeyDown={onKeyDown}
        onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      >
        <div style={{ height: `${rows.length * ROW}px` }}>
          {drawn.map((actor, offset) => {
            const state = actor.stateAt(current?.index ?? -1);
            const title = actor.titleAt(current?.index ?? -1);
            const level = actor.lineage.length;
            const hasChildren = actor.children.length > 0;
            return (
              <div
                key={actor.id}
                id={`actor-${actor.order}`}
                class={state ? 'row' : 'row unborn'}
                role="treeitem"
                tabIndex={-1}
                aria-level={level}
                aria-selected={actor === focus}
                aria-expanded={hasChildren ? !closed.has(actor) : undefined}
                data-actor={actor.id}
                data-kind={actor.kind}
                style={{ top: `${(first + offset) * ROW}px`, paddingLeft: `${level * 12 - 10}px` }}
              >
                <button
                  type="button"
                  class="twisty"
                  tabIndex={-1}
                  aria-label={words.fold}
                  disabled={!hasChildren}
                  onClick={() => toggle(actor)}
                >
                  <Icon name="next" />
                </button>
                <button
                  type="button"
                  class="pick"
                  tabIndex={-1}
                  title={`${title}\n${actor.id}`}
                  onClick={() => {
                    session.showActor(actor);
                    scroller.current?.focus();
                  }}
                >
                  <span class="title">{title}</span>
                  <Badge value={state?.value} />
                </button>
              </div>
            );
          })}
        </div>
      </div>
      {children}
    </nav>
  );
}
