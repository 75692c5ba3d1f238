import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { moveName } from '../../runtime/journal/actors.ts';
import { eventName, sentence } from '../../runtime/journal/sentences.ts';
import { duration, type Story } from '../../runtime/journal/story.ts';
import { nameIn } from '../../runtime/journal/words/shared.ts';
import type { Actor, Moment } from './history.ts';
import { headline, IconButton, localTime, Source, toneOf } from './parts.tsx';
import type { Session } from './session.ts';
import { words } from './words/words.ts';

/** How many sentences of a long story are shown on each side of the present. */
const REACH = 25;

export function Details({ session, actor, moment }: { session: Session; actor: Actor; moment: Moment }): JSX.Element {
  const story = actor.story(session.history);
  return (
    <aside class="panel details">
      <Step session={session} moment={moment} />
      <section class="story" aria-label={words.views.story}>
        <h2>{words.storyOf(nameIn(words.kinds, actor.kind))}</h2>
        <dl>
          {story.facts.map(({ label, text }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
        <Durations session={session} durations={story.durations} />
        <Sentences session={session} actor={actor} sentences={story.sentences} now={moment.seq} />
      </section>
    </aside>
  );
}

function Step({ session, moment }: { session: Session; moment: Moment }): JSX.Element {
  const { seq, at, source, type, from, to, before, after, changes, effects, event } = moment;
  const changed = Object.entries(changes ?? {}).filter(() => before);
  const move = moveName(from, to);
  function copyLink(): void {
    const link = new URL(session.link({ evenIfFollowing: true }), location.href).href;
    navigator.clipboard.writeText(link).then(
      () => session.update({ message: words.copied(seq) }),
      () => session.update({ message: link }),
    );
  }
  return (
    <section class="step" aria-label={words.step} data-seq={seq}>
      <header>
        <h2>{words.stepNumber(seq)}</h2>
        <time>{localTime(at).replace('T', ' ')}</time>
        <IconButton icon="link" label={words.copyLink} onClick={copyLink} />
      </header>
      <p class="said">{sentence(moment, session.history.words)}</p>
      <p class="move">
        <Source source={source} />
        <code>{eventName(type)}</code>
        <b class={toneOf(move.split(' ').at(-1) || to)}>{move || words.stays(headline(to))}</b>
      </p>
      <ul class="changes" aria-label={words.contextChange}>
        {changed.map(([key, value]) => (
          <li key={key}>
            {key} <del>{JSON.stringify(before?.context[key])}</del> <ins>{JSON.stringify(value)}</ins>
          </li>
        ))}
        {changed.length === 0 && <li class="none">{before ? words.unchanged : words.created}</li>}
      </ul>
      <details>
        <summary>{words.raw}</summary>
        <pre>{JSON.stringify({ actor: moment.actor, event, effects, context: after.context }, null, 2)}</pre>
      </details>
    </section>
  );
}

function Durations({ session, durations }: { session: Session; durations: Story['durations'] }): JSX.Element {
  const longest = Math.max(1, ...durations.map(({ ms }) => ms));
  return (
    <ul class="durations" aria-label={words.durations}>
      {durations.map(({ state, ms }) => (
        <li key={state}>
          <span title={state}>{nameIn(session.history.words.states, state)}</span>
          <i style={{ width: `${Math.max(1.5, (100 * ms) / longest)}%` }} />
          <span>{duration(ms)}</span>
        </li>
      ))}
    </ul>
  );
}

function Sentences(props: { session: Session; actor: Actor; sentences: Story['sentences']; now: number }): JSX.Element {
  const { session, actor, sentences, now } = props;
  const present = sentences.findLastIndex(({ seq }) => seq <= now);
  const first = Math.max(0, present - REACH);
  const end = present + REACH + 1;
  const go = (seq: number): void => session.show(actor.told.find((moment) => moment.seq === seq));
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const box = list.current;
    const line = list.current?.querySelector<HTMLElement>('[aria-current]');
    if (box && line) box.scrollTop = line.offsetTop - (box.clientHeight - line.offsetHeight) / 2;
  }, [actor, present]);
  return (
    <ol class="sentences" ref={list}>
      {first > 0 && <li class="none">{words.earlier(first)}</li>}
      {sentences.slice(first, end).map(({ seq, text }, offset) => (
        <li key={seq} class={seq > now ? 'later' : ''} aria-current={first + offset === present ? 'step' : undefined}>
          <button type="button" onClick={() => go(seq)}>
            {text}
          </button>
        </li>
      ))}
      {end < sentences.length && <li class="none">{words.later(sentences.length - end)}</li>}
    </ol>
  );
}
