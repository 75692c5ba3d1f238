import { Actors, kindOf } from './actors.ts';
import { type Checkpoint, type Entry, eventsOf, type JournalEvent } from './format.ts';
import { namesActor, namesConversation } from './selection.ts';
import { type Story, tellStory } from './story.ts';

/** The actors that were live just after step `seq`, and the one that took it even if that was its last. */
export function stateAt(entries: Iterable<Entry>, seq: number): { event: JournalEvent; actors: Checkpoint } {
  const actors = new Actors();
  let first: number | undefined;
  let last: number | undefined;
  for (const entry of entries) {
    if (entry.kind === 'header') actors.reset(entry.header.checkpoint);
    if (entry.kind !== 'record') continue;
    for (const event of eventsOf(entry.record)) {
      const state = actors.apply(event);
      if (event.seq === seq) return { event, actors: { ...actors.checkpoint(), [event.actor]: state } };
      first ??= event.seq;
      last = event.seq;
    }
  }
  const holds = first === undefined ? 'it is empty' : `its steps run from ${first} to ${last}`;
  throw new Error(`No step has seq ${seq} in this journal: ${holds}.`);
}

/** `name` is an actor's address, its id alone, or a conversation's label. */
export function explain(entries: Iterable<Entry>, name: string): Story {
  const actors = new Actors();
  const found = new Set<string>();
  const events: JournalEvent[] = [];
  let lineage: Checkpoint = {};
  for (const entry of entries) {
    if (entry.kind === 'header') actors.reset(entry.header.checkpoint);
    if (entry.kind !== 'record') continue;
    for (const event of eventsOf(entry.record)) {
      const state = actors.apply(event);
      const isScope = kindOf(event.actor) === 'scope';
      if (isScope ? namesConversation(name, event.actor, state.context) : namesActor(name, event.actor)) {
        found.add(event.actor);
        const scope = actors.get(event.scope);
        lineage = { ...lineage, ...(scope && { [event.scope]: scope }), [event.actor]: state };
        events.push(event);
      } else if (event.done && (found.has(event.scope) || found.has(String(state.context.lease)))) {
        // How each of its leases and actions ended is part of its story.
        lineage[event.actor] = state;
        events.push(event);
      }
    }
  }
  const [actor, ...others] = found;
  if (!actor) throw new Error(`No actor in this journal is called "${name}". "reins journal" lists their addresses.`);
  if (others.length > 0)
    throw new Error(`"${name}" could be ${[...found].slice(0, 5).join(' or ')}. Give one address.`);
  return tellStory(actor, events, (other) => lineage[other]?.context);
}
