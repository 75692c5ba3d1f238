// Picks the steps that a person would tell of, and says each in a line.
import { grantOf } from '../../../machines/question.ts';
import type { Language } from '../../../runtime/common/languages.ts';
import { sentence } from '../../../runtime/journal/sentences.ts';
import type { JournalWords } from '../../../runtime/journal/words/english.ts';
import { type Fields, lookUp, nameIn, sayFrom } from '../../../runtime/journal/words/shared.ts';
import type { Actor, History, Moment } from '../history.ts';
import { storyInChinese } from '../words/story-chinese.ts';
import { type StoryWords, storyInEnglish } from '../words/story-english.ts';

export type Doer = 'agent' | 'person' | 'reins';

export interface Line {
  doer: Doer;
  text: string;
  /** Where, why, and who allowed it. */
  notes: string[];
  /** The state that an action or a run came to, or `refused` for a claim. */
  outcome?: Moment['to'];
}

/** A conversation, with its subagents. */
export interface Chapter {
  conversation: Actor;
  moments: Moment[];
}

/** The events that are told, by chart, and whose doing each is. Beginnings and endings are in `doerOf`. */
const DOERS: Record<string, Record<string, Doer>> = {
  scope: {
    'person.messaged': 'person',
    'person.stopped': 'person',
    'person.allowed': 'person',
    'scope.hidden': 'person',
    'scope.shown': 'person',
    'signIn.imported': 'person',
    'tab.kept': 'agent',
    'tab.closeRequested': 'agent',
    'capture.requested': 'agent',
    'turn.ended': 'agent',
    'dialog.dismissed': 'reins',
    'tab.leftOpen': 'reins',
  },
  lease: {
    'tab.attached': 'agent',
    'handoff.requested': 'agent',
    'human.input': 'person',
    'person.resumed': 'person',
    'person.released': 'person',
    'person.reassigned': 'person',
    'frame.blocked': 'reins',
  },
  question: { 'person.answered': 'person' },
  grant: { 'person.withdrew': 'person' },
};

/** Every tool's reply counts as a read in the journal. Only these do nothing else. */
const READING_TOOLS = ['browser_observe', 'browser_read', 'browser_screenshot', 'browser_table'];

/** The conversation's own line has told of these already. */
const TOLD_CAUSES = ['turn_ended', 'stopped', 'scope_ended'];

/** Gives nothing for a step that the story leaves out. */
function doerOf(moment: Moment): Doer | undefined {
  const { owner, type, from, done, event, after, landmark } = moment;
  const listed = lookUp(lookUp(DOERS, owner.kind) ?? {}, type);
  if (listed) return listed;
  switch (owner.kind) {
    case 'action':
      return moment === owner.moments.at(-1) ? 'agent' : undefined;
    case 'run':
      return from === null || done ? 'agent' : undefined;
    case 'question':
      return from === null || done ? 'reins' : undefined;
    case 'grant':
      return from === null && after.context.kind === 'share' ? 'person' : undefined;
    case 'lease':
      if (type === 'page.read') return READING_TOOLS.includes(String(event.tool)) ? 'agent' : undefined;
      return done && !TOLD_CAUSES.includes(String(after.context.cause)) ? 'reins' : undefined;
    case 'scope':
      if (landmark === 'refusal' || (from === null && owner.parent)) return 'agent';
      return done && !owner.parent ? 'reins' : undefined;
    default:
      return undefined;
  }
}

/** The conversation whose turn began last comes first, so that two which work at once do not keep changing places. */
export function chaptersOf(view: Moment[]): Chapter[] {
  const told = new Map<Actor, Moment[]>();
  for (const moment of view) {
    const conversation = moment.owner.root;
    const moments = told.get(conversation) ?? [];
    if (moment.type === 'turn.started') told.delete(conversation);
    if (doerOf(moment)) moments.push(moment);
    told.set(conversation, moments);
  }
  return [...told]
    .flatMap(([conversation, moments]) => (moments.length > 0 ? [{ conversation, moments }] : []))
    .reverse();
}

export class Narrator {
  readonly words: StoryWords;
  readonly #history: History;
  readonly #journal: JournalWords;

  constructor(history: History, language: Language) {
    this.words = { en: storyInEnglish, zh: storyInChinese }[language];
    this.#history = history;
    this.#journal = history.words;
  }

  line(moment: Moment): Line {
    const { text, notes = [], outcome } = this.#tell(moment);
    const scope = this.#history.actors.get(moment.scope);
    const isSubagents = scope?.parent && !(scope === moment.owner && moment.from === null);
    const all = [...notes, isSubagents && this.words.bySubagent(scope.title)];
    return { doer: doerOf(moment) ?? 'reins', text, outcome, notes: all.filter((note) => typeof note === 'string') };
  }

  #tell(moment: Moment): Told {
    const { owner, type, from, to, done, after, effects } = moment;
    const { words } = this;
    if (owner.kind === 'action') return this.#action(moment);
    if (owner.kind === 'question') return this.#question(moment);
    if (owner.kind === 'run' && done)
      return { text: words.runEnded(after.context), outcome: to, notes: [this.#why(after.context.reason)] };
    if (owner.kind === 'lease' && done && !Object.hasOwn(DOERS.lease ?? {}, type))
      return { text: words.leaseEnded(moment.tab), notes: [this.#why(after.context.cause)] };
    const text = from === null ? this.#beginning(moment) : this.#event(moment);
    const refusal = effects.find((effect) => effect.type === 'refuseClaim');
    if (refusal) return { text, outcome: 'refused', notes: [this.#why(refusal.params?.cause)] };
    return { text, notes: [type === 'tab.attached' && this.#allowedBy(owner, 'consent.given')] };
  }

  #beginning(moment: Moment): string {
    return sayFrom(this.words.beginnings, moment.owner.kind, moment.after.context) ?? sentence(moment, this.#journal);
  }

  #event(moment: Moment): string {
    // A new tab has no address yet.
    const page = /^about:/.test(moment.page ?? '') ? '' : moment.page;
    const fields = { ...moment.after.context, ...moment.event, page };
    return sayFrom(this.words.events, moment.type, fields) ?? sentence(moment, this.#journal);
  }

  #action({ owner, to, done, after: { context } }: Moment): Told {
    const { words } = this;
    const say = to === 'verified' ? words.did : done ? words.tried : words.trying;
    const isNavigation = context.kind === 'navigate';
    return {
      text: say(context),
      outcome: to,
      notes: [
        isNavigation && to === 'failed' ? words.notLoaded : lookUp(words.outcomes, to),
        this.#why(context.reason),
        !isNavigation && words.onPage(context.page),
        context.approvedBy !== null && this.#allowedBy(owner, 'approval.given'),
      ],
    };
  }

  #question(moment: Moment): Told {
    const { words } = this;
    const { actors } = this.#history;
    if (moment.to === 'unanswered') return { text: words.unanswered };
    if (moment.from !== null) {
      const lasts = actors.get(grantOf(moment.actor))?.latest.context.lasts;
      return { text: this.#event(moment), notes: [lookUp(words.holds, lasts)] };
    }
    const inFlight = moment.owner.parent?.stateAt(moment.index)?.context.action;
    const action = actors.get(String(inFlight))?.stateAt(moment.index)?.context;
    const risk = action?.risk ? words.risky(nameIn(this.#journal.risks, action.risk)) : undefined;
    return { text: this.#beginning(moment), notes: [action && words.wantsTo(action), risk] };
  }

  #why(reason: unknown): string | undefined {
    if (!reason) return undefined;
    const refusal = lookUp(this.words.refusals, reason);
    return this.words.because(refusal ? `${refusal} (${reason})` : nameIn(this.#journal.causes, reason));
  }

  #allowedBy(actor: Actor, type: 'consent.given' | 'approval.given'): string | undefined {
    const approval: Fields | undefined = actor.moments.findLast((moment) => moment.type === type)?.event;
    if (!approval) return undefined;
    const approver = nameIn(this.#journal.approvers, approval.by);
    const channel = this.#history.actors.get(String(approval.grant))?.latest.context.channel;
    return channel
      ? this.words.allowedIn(approver, nameIn(this.#journal.channels, channel))
      : this.words.allowedBy(approver);
  }
}

type Told = Pick<Line, 'text' | 'outcome'> & { notes?: Array<string | false | undefined> };
