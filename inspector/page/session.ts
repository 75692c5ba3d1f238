import { namesActor, namesConversation } from '../../runtime/journal/selection.ts';
import type { Batch } from './feed.ts';
import { type Actor, History, type Landmark, type Moment, positionOf } from './history.ts';
import { language, words } from './words/words.ts';

const FILTERS = ['conversation', 'tab', 'outcome', 'since', 'until'] as const;
export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;

export const SCREENS = ['story', 'charts'] as const;
type Screen = (typeof SCREENS)[number];

/** Where the person is in the history, and every way of moving. The views only draw this. */
export class Session {
  readonly history = new History(language);
  screen: Screen = 'story';
  status: 'loading' | 'ready' | 'closed' = 'loading';
  filters: Filters = {};
  /** The moments that pass the filters. A new array whenever they change. */
  view: Moment[] = [];
  current: Moment | undefined;
  /** An actor that stays on show while other actors take steps. */
  pinned: Actor | undefined;
  /** Whether to move on to each step as it arrives. */
  following = true;
  playing = false;
  speed = 1;
  /** Why the last request came to nothing. */
  message = '';
  onChange = (): void => {};
  #timer: number | undefined;

  get position(): number {
    return positionOf(this.view, this.current?.index ?? -1);
  }

  get focus(): Actor | undefined {
    return this.pinned ?? this.current?.owner;
  }

  /** The conversations that the filter names. */
  get conversations(): Actor[] {
    const name = this.filters.conversation ?? '';
    const exact = this.history.actors.get(name);
    if (exact) return [exact];
    return [...this.history.actors.values()].filter(
      ({ id, kind, latest }) => kind === 'scope' && namesConversation(name, id, latest.context),
    );
  }

  receive({ entries, caughtUp }: Batch): void {
    for (const entry of entries) this.history.add(entry);
    if (caughtUp && this.status === 'loading') {
      this.status = 'ready';
      this.openLink(location.hash);
    } else if (this.status === 'ready') this.#refilter();
    this.onChange();
  }

  update(change: Partial<Pick<Session, 'screen' | 'status' | 'pinned' | 'speed' | 'message'>>): void {
    Object.assign(this, change);
    this.onChange();
  }

  filter(filters: Filters): void {
    this.filters = filters;
    this.#refilter();
    this.update({ pinned: undefined, message: '' });
  }

  /** Goes to a moment, and drops the filters if they hide it. */
  show(moment: Moment | undefined): void {
    if (!moment) return;
    if (this.view[positionOf(this.view, moment.index)] !== moment) this.filter({});
    this.current = moment;
    this.following = false;
    this.update({ message: '' });
  }

  showInCharts(moment: Moment): void {
    this.show(moment);
    this.update({ screen: 'charts', pinned: undefined });
  }

  seek(position: number): void {
    this.show(this.view[Math.max(0, Math.min(this.view.length - 1, position))]);
  }

  toEnd(): void {
    this.seek(this.view.length - 1);
    this.following = true;
  }

  /** Goes to the actor's last step that the filters let through. */
  showActor(actor: Actor): void {
    const moment = actor.moments.findLast((own) => this.view[positionOf(this.view, own.index)] === own);
    this.show(moment);
    this.update({ pinned: moment ? undefined : actor });
  }

  /** Goes round at the end, as a search in a page does. */
  jump(landmark: Landmark, direction: 1 | -1): void {
    const { view, position } = this;
    for (let offset = 1; offset <= view.length; offset++) {
      const moment = view.at((position + direction * offset) % view.length);
      if (moment?.landmark !== landmark) continue;
      this.pinned = undefined;
      this.show(moment);
      return;
    }
    this.update({ message: words.none[landmark] });
  }

  togglePlay(): void {
    clearTimeout(this.#timer);
    this.playing = !this.playing;
    if (this.playing && this.position >= this.view.length - 1) this.seek(0);
    const tick = (): void => {
      this.playing = this.position < this.view.length - 2;
      this.seek(this.position + 1);
      if (this.playing) this.#timer = window.setTimeout(tick, 600 / this.speed);
    };
    if (this.playing) this.#timer = window.setTimeout(tick, 600 / this.speed);
    this.onChange();
  }

  /** The fragment that leads back here. */
  link({ evenIfFollowing = false } = {}): string {
    const fields = new URLSearchParams(Object.entries(this.filters).filter(([, value]) => value));
    if (this.current && (evenIfFollowing || !this.following)) fields.set('seq', String(this.current.seq));
    if (this.pinned) fields.set('actor', this.pinned.id);
    if (this.screen !== screenImpliedBy(fields)) fields.set('view', this.screen);
    return `#${fields}`;
  }

  openLink(fragment: string): void {
    const fields = new URLSearchParams(fragment.slice(1));
    const [seq, at, name] = ['seq', 'at', 'actor'].map((field) => fields.get(field));
    this.screen = SCREENS.find((screen) => screen === fields.get('view')) ?? screenImpliedBy(fields);
    this.following = true;
    this.filter(
      Object.fromEntries(FILTERS.flatMap((field) => (fields.get(field) ? [[field, fields.get(field)]] : []))),
    );
    const actor = name ? [...this.history.actors.values()].find(({ id }) => namesActor(name, id)) : undefined;
    const moment = seq ? this.history.moments.find((other) => other.seq === Number(seq)) : undefined;
    if (at) this.show(this.view.findLast((other) => other.at <= Number(at)) ?? this.view[0]);
    if (actor) this.showActor(actor);
    this.show(moment);
    if (actor && moment) this.pinned = actor;
    const missing = (seq && !moment && words.stepNumber(seq)) || (name && !actor && name);
    this.update({ message: missing ? words.missing(missing) : '' });
  }

  #refilter(): void {
    const { conversation, tab, outcome, since, until } = this.filters;
    const withDescendants = (actor: Actor): Actor[] => [actor, ...actor.children.flatMap(withDescendants)];
    const members = conversation ? new Set(this.conversations.flatMap(withDescendants)) : undefined;
    this.view = this.history.moments.filter(
      (moment) =>
        (!members || members.has(moment.owner)) &&
        (!tab || moment.tab === tab) &&
        (!outcome || moment.owner.latest.value === outcome) &&
        (!since || moment.at >= Number(since)) &&
        (!until || moment.at <= Number(until)),
    );
    this.current = this.following ? this.view.at(-1) : this.view[Math.max(0, this.position)];
  }
}

/** A link to one step or one actor leads to its chart, unless it names a view. */
const screenImpliedBy = (fields: URLSearchParams): Screen =>
  fields.has('seq') || fields.has('actor') ? 'charts' : 'story';
