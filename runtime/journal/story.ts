import { quote } from '../common/quote.ts';
import { kindOf, stateName } from './actors.ts';
import type { JournalEvent } from './format.ts';
import { approverName, channelName, questionName, reasonName, sentence, targetName, termName } from './sentences.ts';

type Fields = Record<string, unknown>;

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
): Story {
  const own = events.filter((event) => event.actor === actor);
  const context = contextOf(actor) ?? {};
  const last = own.at(-1);
  const told = (event: JournalEvent): string =>
    event.actor === actor ? sentence(event) : ending(event, contextOf(event.actor) ?? {});
  return {
    actor,
    title: titleOf(actor, context),
    state: stateName(last?.to),
    facts: factsOf(actor, own, context, contextOf(last?.scope ?? actor) ?? {}),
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

export function titleOf(actor: string, context: Fields): string {
  const kind = kindOf(actor);
  if (kind === 'scope' && context.label) return String(context.label);
  if (kind === 'lease' && context.tab) return `${context.tab} ${context.page}`;
  if (kind === 'action' && context.kind) return `${context.kind} ${targetName(context.target)}`.trim();
  if (kind === 'question' && context.kind) return `Question about ${questionName(context.kind)}`;
  if (kind === 'grant' && context.origin) return `Grant for ${termName(context.lasts)}: ${context.origin}`;
  if (kind === 'run' && context.routine)
    return `Routine ${context.routine}${context.row ? `, row ${context.row}` : ''}`;
  return kind === 'browser' ? "The agent's browser" : actor;
}

function ending({ actor, to }: JournalEvent, context: Fields): string {
  const why = context.reason ?? context.cause;
  return `${titleOf(actor, context)} (${actor}) ended as ${stateName(to)}${why ? `: ${reasonName(why)}` : ''}.`;
}

function factsOf(actor: string, own: JournalEvent[], context: Fields, scope: Fields): Story['facts'] {
  const lastOf = (type: string): Fields | undefined => own.findLast((event) => event.type === type)?.event;
  const last = own.at(-1);
  const why = context.reason ?? context.cause;
  const facts: Record<string, unknown> = {};
  if (scope.label !== undefined)
    facts[kindOf(actor) === 'scope' ? 'Conversation' : 'Asked by'] =
      `${quote(String(scope.label))}, from ${scope.client}`;
  if (context.origin) facts.Site = context.origin;
  if (context.channel) facts['Answered by'] = `The person, in ${channelName(context.channel)}`;
  if (context.page) facts.Page = `${context.page} in ${context.tab}`;
  const consent = lastOf('consent.given');
  if (consent) facts['Allowed by'] = approverName(consent.by);
  if (kindOf(actor) === 'action') {
    const failed = lastOf('checks.failed');
    facts['Approved by'] = context.approvedBy ? approverName(context.approvedBy) : 'Nobody';
    facts.Grant = lastOf('approval.given')?.grant;
    facts.Risk = context.risk;
    facts.Checks = failed ? `Failed: ${failed.code}` : [lastOf('checks.passed')?.checks].flat().join(', ');
    facts.Input = inputOf(stateName(last?.to), !!lastOf('input.sent'));
    facts.Evidence = context.evidence;
  }
  if (last?.done) facts.Outcome = `${stateName(last.to)}${why ? `: ${reasonName(why)}` : ''}`;
  return Object.entries(facts).flatMap(([label, text]) => (text ? [{ label, text: String(text) }] : []));
}

function inputOf(state: string, confirmed: boolean): string {
  if (confirmed) return 'Sent, once';
  if (state === 'uncertain' || state === 'dispatching') return 'May have been sent; never repeated';
  if (state === 'verified') return 'Sent once, if the step needed any';
  return state === 'no_effect' || state === 'failed' ? 'Sent, once' : 'Not sent';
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
