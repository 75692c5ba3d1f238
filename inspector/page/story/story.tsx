import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { nameIn } from '../../../runtime/journal/words/shared.ts';
import { type Moment, positionOf } from '../history.ts';
import { Jumps } from '../jumps.tsx';
import { Badge, localTime } from '../parts.tsx';
import type { Session } from '../session.ts';
import { language, words } from '../words/words.ts';
import { type Chapter, chaptersOf, Narrator } from './lines.ts';

/** How many are drawn on each side of the present, and how many more each "Show" button adds. */
const CHAPTERS = 4;
const LINES = 100;

/** The opening view: who asked, who allowed, what happened and what the person did. */
export function Story({ session }: { session: Session }): JSX.Element {
  const { view, history, following, current } = session;
  const narrator = useMemo(() => new Narrator(history, language), [history]);
  const chapters = useMemo(() => chaptersOf(view), [view]);
  const chosen = following ? undefined : current;
  const place = chapters.findIndex(({ conversation }) => conversation === chosen?.owner.root);
  const { start, end, widen } = useRange(chapters.length, Math.max(0, place), CHAPTERS);
  return (
    <main class="reading">
      <Jumps session={session} />
      {chapters.length === 0 && <p class="empty">{words.nothingToTell}</p>}
      <More count={start} label={words.showNewer} onClick={widen} />
      {chapters.slice(start, end).map((chapter, offset) => (
        <Conversation
          key={chapter.conversation.id}
          session={session}
          narrator={narrator}
          chapter={chapter}
          isNewest={start + offset === 0}
          chosen={start + offset === place ? chosen : undefined}
        />
      ))}
      <More count={chapters.length - end} label={words.showOlder} onClick={widen} />
    </main>
  );
}

function Conversation(props: {
  session: Session;
  narrator: Narrator;
  chapter: Chapter;
  isNewest: boolean;
  chosen?: Moment;
}): JSX.Element {
  const { session, narrator, chapter, isNewest, chosen } = props;
  const { conversation, moments } = chapter;
  // A step that has no line of its own is shown by its action's line, or else by the line before it.
  const told = chosen?.owner.kind === 'action' ? chosen.owner.moments.at(-1) : chosen;
  const present = told ? Math.max(0, positionOf(moments, told.index)) : undefined;
  const { start, end, widen } = useRange(moments.length, present ?? moments.length - 1, LINES);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const line = list.current?.querySelector('[aria-current]');
    line?.scrollIntoView({ block: 'center' });
    // So that Enter opens its chart. Someone who is using a filter or a "Next" button keeps their place.
    if (!document.activeElement?.closest('.toolbar, .jumps')) line?.querySelector('button')?.focus();
  }, [chosen]);
  useFollowing(list, session.following && isNewest, moments.length);

  const { client } = conversation.latest.context;
  const began = localTime((conversation.moments[0] ?? moments[0])?.at ?? 0);
  return (
    <section class="panel chapter" data-actor={conversation.id}>
      <header>
        <h2>{conversation.title}</h2>
        <p>{words.askedThrough(nameIn(words.clients, client), began.slice(0, 16).replace('T', ' '))}</p>
      </header>
      <More count={start} label={words.showEarlier} onClick={widen} />
      <ol ref={list}>
        {moments.slice(start, end).map((moment, offset) => {
          const { doer, text, notes, outcome } = narrator.line(moment);
          const time = localTime(moment.at);
          return (
            <li
              key={moment.owner.kind === 'action' ? moment.actor : moment.index}
              data-doer={doer}
              aria-current={start + offset === present ? 'step' : undefined}
            >
              <time>
                {time.slice(0, 10) !== began.slice(0, 10) && `${time.slice(5, 10)} `}
                {time.slice(11, 19)}
              </time>
              <span class="doer">{narrator.words.doers[doer]}</span>
              <div class="told">
                <p>
                  <span class="text">{text}</span> <Badge value={outcome} />
                </p>
                {notes.length > 0 && <p class="notes">{notes.join(' ')}</p>}
              </div>
              <button type="button" title={words.inCharts} onClick={() => session.showInCharts(moment)}>
                {words.stepNumber(moment.seq)}
              </button>
            </li>
          );
        })}
      </ol>
      <More count={moments.length - end} label={words.showLater} onClick={widen} />
    </section>
  );
}

/** Scrolls to each line that arrives, as long as the reader has the one before it in sight. */
function useFollowing(list: RefObject<HTMLElement | null>, isFollowing: boolean, length: number): void {
  const last = useRef<Element | null | undefined>(undefined);
  useLayoutEffect(() => {
    const top = last.current?.isConnected ? last.current.getBoundingClientRect().top : -1;
    last.current = list.current?.lastElementChild;
    if (isFollowing && top >= 0 && top < innerHeight) last.current?.scrollIntoView({ block: 'nearest' });
  }, [length]);
}

/** The part of a long list that is drawn: `step` items on each side of `middle`, and as many again for each `widen`. */
function useRange(length: number, middle: number, step: number): { start: number; end: number; widen(): void } {
  const [reach, setReach] = useState(step);
  return {
    start: Math.max(0, middle - reach),
    end: Math.min(length, middle + reach + 1),
    widen: () => setReach(reach + step),
  };
}

function More(props: { count: number; label(count: number): string; onClick(): void }): JSX.Element | null {
  if (props.count <= 0) return null;
  return (
    <button type="button" class="more" onClick={props.onClick}>
      {props.label(props.count)}
    </button>
  );
}
