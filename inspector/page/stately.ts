import { createBrowserInspector } from '@statelyai/inspect';
import { type AnyActor, type AnyStateMachine, createActor, SimulatedClock } from 'xstate';
import { chartOf, charts } from '../../machines/charts.ts';
import type { Actor, History, Moment } from './history.ts';
import { words } from './words/words.ts';

export const STATELY_URL = 'https://stately.ai/inspect';

const MAX_STEPS = 2000;

/** Stately's adapter reuses one tab and answers any window, so a second opening would get the first one's steps too. */
const tiedTo = (tab: Window): Window =>
  ({
    open: () => tab,
    addEventListener: (_: string, listener: (event: MessageEvent) => void) =>
      addEventListener('message', (event) => event.source === tab && listener(event)),
  }) as unknown as Window;

/** Plays a conversation, up to `index`, through real actors that Stately's inspector watches. Says how it went. */
export function openInStately(url: string, history: History, conversation: Actor, index: number): string {
  const moments = history.moments
    .filter((moment) => moment.index <= index && moment.owner.root === conversation)
    .slice(-MAX_STEPS);
  const tab = window.open(url);
  if (!tab) return words.stately.blocked;
  const inspector = createBrowserInspector({ url, maxDeferredEvents: 4 * MAX_STEPS, window: tiedTo(tab) });
  const running = new Map<Actor, AnyActor>();
  // It never advances: a timer that fired is in the journal as an event.
  const clock = new SimulatedClock();

  function start(actor: Actor, moment: Moment): AnyActor {
    const machine: AnyStateMachine = charts[chartOf(actor.id)].machine;
    const parent = actor.parent && (running.get(actor.parent) ?? start(actor.parent, moment));
    const earlier = actor === moment.owner ? moment.before : actor.stateAt(moment.index);
    const origin = earlier ? { snapshot: machine.resolveState(earlier) } : { input: moment.event.input };
    const started = createActor(machine, { id: actor.id, parent, clock, ...origin }).start();
    running.set(actor, started);
    inspector.actor(started, started.getSnapshot());
    return started;
  }

  try {
    for (const moment of moments) {
      const actor = (moment.from !== null && running.get(moment.owner)) || start(moment.owner, moment);
      if (moment.from !== null) {
        inspector.event(actor, moment.event);
        actor.send(moment.event);
      }
      inspector.snapshot(actor, actor.getSnapshot(), { event: moment.event });
    }
    return words.stately.opened(moments.length);
  } catch {
    return words.stately.partial;
  }
}
