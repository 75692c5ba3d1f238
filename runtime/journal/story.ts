import { quote } from '../common/quote.ts';
import { kindOf, stateName } from './actors.ts';
import type { JournalEvent } from './format.ts';
import { sentence } from './sentences.ts';
import { english, type JournalWords } from './words/english.ts';
import { type Fields, nameIn, sayFrom, targetName } from './words/shared.ts';

export interface Story {
  actor: string;
  title: string;
  /** The state that it ended in, or is in still. */
  state: string;
  /** The questions of a review, each with its answer. */
  facts: Array<{ label: string; text: string }>;
  sentences: Array<{ seq: number; at: number; text: string }>;
  /** The time in each state that it has left, in the order first entered. */
  durations: Array<{ state: string; ms: number }>;
}

/**
 * `events` are the actor's own steps and the last steps of its leases and actions, in order.
 * `contextOf` gives the latest context of any of them, and of their scope.
 */
export function tellStory(
  actor: string,
  events: JournalEvent[],
  contextOf: (actor: string) => Fields | undefined,
  words: JournalWords = english,
): Story {
  const own = events.filter((event) => event.actor === actor);
  const context = { ...contextOf(actor) };
  // A lease's context has only the address at which its tab was claimed.
  if (kindOf(actor) === 'lease') context.page = own.map(pageSeenAt).findLast(Boolean) ?? context.page;
  const last = own.at(-1);
  const told = (event: JournalEvent): string =>
    event.actor === actor ? sentence(event, words) : ending(event, contextOf(event.actor) ?? {}, words);
  return {
    actor,
    title: titleOf(actor, context, words),
    state: stateName(last?.to),
    facts: factsOf(actor, own, context, contextOf(last?.scope ?? actor) ?? {}, words),
    sentences: events
      // The child's own last step says it better.
      .filter(
        (event) =>
          event.actor !== actor ||
          !['action.settled', 'lease.ended', 'grant.ended'].includes(event.type) ||
          kindOf(actor) === 'grant',
      )
      .map((event) => ({ seq: event.seq, at: event.at, text: told(event) })),
    durations: durationsOf(own),
  };
}

/** The address that a lease's tab had at one of the lease's steps, if that step recorded it. */
export const pageSeenAt = ({ event }: JournalEvent): string | undefined =>
  typeof event.page === 'string' && event.page ? event.page : undefined;

export function titleOf(actor: string, context: Fields, words: JournalWords): string {
  const kind = kindOf(actor);
  if (kind === 'scope' && context.label) return String(context.label);
  if (kind === 'lease' && context.tab) return `${context.tab} ${context.page}`;
  return sayFrom(words.titles, kind, context) ?? actor;
}

function outcomeOf({ to }: JournalEvent, { reason, cause }: Fields, words: JournalWords): string {
  const why = reason ?? cause;
  return `${nameIn(words.states, stateName(to))}${why ? `: ${nameIn(words.causes, why)}` : ''}`;
}

function ending(event: JournalEvent, context: Fields, words: JournalWords): string {
  const { actor, tab } = event;
  // Its tab may have been to many pages since it was claimed.
  const title = kindOf(actor) === 'lease' ? tab : titleOf(actor, context, words);
  return words.ended(`${title} (${actor})`, outcomeOf(event, context, words));
}

type Facts = Partial<Record<keyof JournalWords['facts'], unknown>>;

const lastOf = (own: JournalEvent[], type: string): Fields | undefined =>
  own.findLast((event) => event.type === type)?.event;

function factsOf(
  actor: string,
  own: JournalEvent[],
  context: Fields,
  scope: Fields,
  words: JournalWords,
): Story['facts'] {
  const kind = kindOf(actor);
  const last = own.at(-1);
  const consent = lastOf(own, 'consent.given');
  const facts: Facts = {
    [kind === 'scope' ? 'conversation' : 'askedBy']:
      scope.label !== undefined && words.fromClient(quote(String(scope.label)), scope.client),
    site: context.origin ?? (Array.isArray(context.sites) && context.sites.join(', ')),
    answeredBy: context.channel && words.personIn(nameIn(words.channels, context.channel)),
    answer: context.answer && nameIn(words.answers, context.answer),
    lasts: context.lasts && nameIn(words.terms, context.lasts),
    routine: context.routine,
    stepsDone: kind === 'run' && `${context.done} / ${context.steps}`,
    destination: context.destination,
    // A new tab is said to be at its destination before it has got there.
    [context.kind === 'navigate' ? 'from' : 'page']:
      context.page && context.page !== context.destination && words.pageIn(context.page, context.tab),
    allowedBy: consent && nameIn(words.approvers, consent.by),
    ...(kind === 'action' && actionFacts(own, context, words)),
    outcome: last?.done && outcomeOf(last, context, words),
  };
  return Object.entries(facts).flatMap(([fact, text]) =>
    text ? [{ label: nameIn(words.facts, fact), text: String(text) }] : [],
  );
}

function actionFacts(own: JournalEvent[], context: Fields, words: JournalWords): Facts {
  const { target, sought, approvedBy, risk, evidence } = context;
  const failed = lastOf(own, 'checks.failed');
  return {
    element: target ? targetName(target) : sought && words.asAsked(targetName(sought)),
    approvedBy: approvedBy ? nameIn(words.approvers, approvedBy) : words.nobody,
    grant: lastOf(own, 'approval.given')?.grant,
    risk: risk && nameIn(words.risks, risk),
    checks: failed ? words.checkFailed(failed.code) : [lastOf(own, 'checks.passed')?.checks].flat().join(', '),
    input: words.input[inputOf(stateName(own.at(-1)?.to), !!lastOf(own, 'input.sent'))],
    evidence,
  };
}

function inputOf(state: string, confirmed: boolean): keyof JournalWords['input'] {
  if (confirmed) return 'sent';
  if (state === 'uncertain' || state === 'dispatching') return 'perhaps';
  if (state === 'verified') return 'ifNeeded';
  return state === 'no_effect' || state === 'failed' ? 'sent' : 'notSent';
}

function durationsOf(own: JournalEvent[]): Story['durations'] {
  const totals = new Map<string, number>();
  for (const [index, { at, to }] of own.entries()) {
    const next = own[index + 1];
    if (next) totals.set(stateName(to), (totals.get(stateName(to)) ?? 0) + Math.max(0, next.at - at));
  }
  return [...totals].map(([state, ms]) => ({ state, ms }));
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
