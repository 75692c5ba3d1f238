import type { Language } from '../../runtime/common/languages.ts';
import { advance, kindOf } from '../../runtime/journal/actors.ts';
import {
  type ActorState,
  type Entry,
  eventsOf,
  type Header,
  type JournalEvent,
  type Notice,
} from '../../runtime/journal/format.ts';
import { pageSeenAt, type Story, tellStory, titleOf } from '../../runtime/journal/story.ts';
import { chinese } from '../../runtime/journal/words/chinese.ts';
import { english, type JournalWords } from '../../runtime/journal/words/english.ts';

/** What a reviewer looks for first. */
export const LANDMARKS = ['failure', 'refusal', 'interruption', 'uncertain'] as const;
export type Landmark = (typeof LANDMARKS)[number];

function landmarkOf({ actor, from, to, type, effects }: JournalEvent, caused: boolean): Landmark | undefined {
  if (to === 'failed' || to === 'no_effect' || (to === 'stopped' && kindOf(actor) === 'run')) return 'failure';
  if (to === 'refused' || type === 'consent.refused' || effects.some((effect) => effect.type === 'refuseClaim'))
    return 'refusal';
  if (((to === 'interrupted' || to === 'handedOff') && from !== to) || (type === 'person.stopped' && !caused))
    return 'interruption';
  return to === 'uncertain' ? to : undefined;
}

/** A step, with all that the views need of the moment at which it was taken. */
export interface Moment extends JournalEvent {
  /** Its place in `History.moments`. A damaged journal may repeat a `seq`. */
  index: number;
  owner: Actor;
  before: ActorState | undefined;
  after: ActorState;
  header: Header | undefined;
  /** Whether it began its record, or another step caused it. */
  caused: boolean;
  landmark: Landmark | undefined;
  /** The address that its tab had, as far as its actor knew by then. */
  page: string | undefined;
}

export class Actor {
  readonly id: string;
  readonly kind: string;
  /** Its place among all actors, by first appearance. */
  readonly order: number;
  readonly parent: Actor | undefined;
  /** Its conversation, or the one that began that as a subagent. */
  readonly root: Actor;
  readonly children: Actor[] = [];
  readonly moments: Moment[] = [];
  /** Its own steps, and the last of each of its descendants. */
  readonly told: Moment[] = [];
  /** Its state at the checkpoint, if it began before the journal does. */
  inherited: ActorState | undefined;
  latest: ActorState;
  readonly #words: JournalWords;
  #story: { length: number; story: Story } | undefined;

  constructor(id: string, state: ActorState, parent: Actor | undefined, order: number, words: JournalWords) {
    this.id = id;
    this.order = order;
    this.kind = kindOf(id);
    this.latest = state;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.#words = words;
  }

  get title(): string {
    return this.titleAt(Number.POSITIVE_INFINITY);
  }

  /** A lease is named for the page that its tab had at that step. */
  titleAt(index: number): string {
    const { context } = this.latest;
    const title = titleOf(this.id, { ...context, page: this.lastMoment(index)?.page ?? context.page }, this.#words);
    if (this.kind === 'scope') return title;
    // Rows are narrow, and a page's scheme and a target's role say the least.
    const isOnElement = this.kind === 'action' && !context.destination;
    return isOnElement ? title.replace(/ [\w-]+ (?="[^"])/, ' ') : title.replace(/https?:\/\//, '');
  }

  /** From the conversation down to this actor. */
  get lineage(): Actor[] {
    return [...(this.parent?.lineage ?? []), this];
  }

  lastMoment(index: number): Moment | undefined {
    return this.moments[positionOf(this.moments, index)];
  }

  stateAt(index: number): ActorState | undefined {
    return this.lastMoment(index)?.after ?? this.inherited;
  }

  story(history: History): Story {
    if (this.#story?.length !== this.told.length) {
      const story = tellStory(this.id, this.told, (id) => history.actors.get(id)?.latest.context, this.#words);
      this.#story = { length: this.told.length, story };
    }
    return this.#story.story;
  }
}

/** Everything received so far. Each moment keeps its states, so that going to any of them costs a binary search. */
export class History {
  readonly moments: Moment[] = [];
  readonly actors = new Map<string, Actor>();
  readonly roots: Actor[] = [];
  readonly tabs = new Set<string>();
  readonly notices: Notice[] = [];
  readonly words: JournalWords;
  header: Header | undefined;

  constructor(language: Language) {
    this.words = { en: english, zh: chinese }[language];
  }

  add(entry: Entry): void {
    if (entry.kind === 'notice') this.notices.push(entry.notice);
    else if (entry.kind === 'record')
      for (const event of eventsOf(entry.record)) this.#addStep(event, event.seq > entry.record.seq);
    else {
      this.header = entry.header;
      for (const [id, state] of Object.entries(entry.header.checkpoint)) {
        const actor = this.actors.get(id) ?? Object.assign(this.#addActor(id, state), { inherited: state });
        actor.latest = state;
      }
    }
  }

  #addStep(event: JournalEvent, caused: boolean): void {
    const known = this.actors.get(event.actor);
    const before = event.from === null ? undefined : known?.latest;
    const after = advance(before, event);
    const owner = known ?? this.#addActor(event.actor, after);
    const moment = Object.assign(event, {
      index: this.moments.length,
      owner,
      before,
      after,
      header: this.header,
      caused,
      landmark: landmarkOf(event, caused),
      page: pageSeenAt(event) ?? owner.moments.at(-1)?.page ?? (after.context.page as string | undefined),
    });
    owner.latest = after;
    owner.moments.push(moment);
    for (const actor of event.done ? owner.lineage : [owner]) actor.told.push(moment);
    if (event.tab) this.tabs.add(event.tab);
    this.moments.push(moment);
  }

  #addActor(id: string, state: ActorState): Actor {
    const { lease, scope, parent: parentScope } = state.context;
    const parent = this.actors.get(String(lease ?? scope ?? parentScope));
    const actor = new Actor(id, state, parent, this.actors.size, this.words);
    (parent?.children ?? this.roots).push(actor);
    this.actors.set(id, actor);
    return actor;
  }
}

/** The position of the last of these moments that is at or before `index`, or -1. */
export function positionOf(moments: Moment[], index: number): number {
  let low = 0;
  let high = moments.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((moments[middle] as Moment).index <= index) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
