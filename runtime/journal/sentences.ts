import { quote } from '../common/quote.ts';
import { kindOf, stateName } from './actors.ts';
import type { RecordedStep } from './format.ts';

type Fields = Record<string, unknown>;

const APPROVERS: Record<string, string> = {
  person: 'The person',
  policy: "The person's standing policy",
  lease: "The person's earlier yes to this tab",
  batch: "The person's yes to this batch",
  grant: "The person's earlier yes",
  routine: "The person's yes to this routine",
};

const ANSWERS: Record<string, string> = {
  once: 'allowed it once',
  conversation: 'allowed the site for this conversation',
  always: 'allowed it always',
  no: 'said no',
};

const CHANNELS: Record<string, string> = {
  client: "the client's prompt",
  popup: 'the popup',
  'live view': 'the live view',
};

const PASSED_ON: Record<string, string> = {
  unreachable: 'The client could not show the question.',
  accepted_unasked: 'The client accepted by itself, without asking the person. That counts for nothing.',
  declined_unasked: 'The client declined by itself, before anyone could have read it. That counts for nothing.',
};

const QUESTIONS: Record<string, string> = {
  routine: 'ordinary steps',
  origin: 'a new site',
  tab: 'one of their tabs',
  risk: 'a risky step',
  resume: 'giving a tab back',
  saving: 'approving a routine',
};

const TERMS: Record<string, string> = {
  call: 'one call',
  visit: "the tab's lease, ten minutes at most",
  lease: "the tab's lease",
  turn: 'the turn',
  conversation: 'the conversation',
};

const CAUSES: Record<string, string> = {
  released: 'the tab was let go',
  turn_ended: 'the turn was over',
  interrupted: 'the person took the tab',
  handed_off: 'the tab was handed to the person',
  blocked: "another extension's frame was in the page",
  busy: 'the tab was not ready for another action',
  stopped: 'the person pressed Stop',
  hidden: 'the conversation was hidden',
  expired: 'the lease expired',
  cancelled: 'the call was cancelled',
  owned: 'the tab was already taken',
  not_allowed: 'the claim was not allowed',
  reassigned: 'the person gave the tab to another conversation',
  scope_ended: 'the conversation ended',
  client_lost: 'the agent disconnected',
  browser_lost: 'the browser disconnected',
  tab_lost: 'the tab was closed or its debugger dismissed',
  attach_failed: 'the debugger could not attach',
  broker_restarted: 'the broker restarted',
};

const FINDINGS: Record<string, string> = {
  effect: 'The effect was seen',
  nothing: 'Nothing that the input caused was seen',
  mismatch: 'The result was not what was asked for',
  unknown: 'The result could not be seen',
};

/** Looks up a word that came from a file, which may be `constructor` as easily as anything else. */
const lookUp = <Value>(table: Record<string, Value>, key: unknown): Value | undefined =>
  typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;

export const approverName = (by: unknown): string => lookUp(APPROVERS, by) ?? String(by);

export const channelName = (channel: unknown): string => lookUp(CHANNELS, channel) ?? String(channel);
export const questionName = (kind: unknown): string => lookUp(QUESTIONS, kind) ?? String(kind);
export const termName = (lasts: unknown): string => lookUp(TERMS, lasts) ?? String(lasts);

/** A cause in words; a refusal's code as it is. */
export const reasonName = (reason: unknown): string => lookUp(CAUSES, reason) ?? String(reason);

export function targetName(target: unknown): string {
  const { role, name } = (target ?? {}) as Fields;
  return role === undefined ? '' : `${role} ${quote(String(name))}`;
}

const checksPassed = ({ target, checks, risk, guard }: Fields): string =>
  [
    target ? `Found ${targetName(target)}.` : '',
    Array.isArray(checks) && checks.length > 0 ? `Checks passed: ${checks.join(', ')}.` : 'The checks passed.',
    risk ? `The step looks risky (${risk}).` : '',
    guard === false ? 'The risk guard was off.' : '',
  ]
    .filter(Boolean)
    .join(' ');

const SENTENCES: Record<string, string | ((event: Fields) => string)> = {
  'turn.started': 'A turn began.',
  'turn.ended': 'The turn ended.',
  'scope.shown': 'The person came back to the conversation.',
  'scope.hidden': 'The person switched away from the conversation.',
  'scope.ended': 'The conversation ended.',
  'claim.requested': ({ tab, page }) => `The agent asked for ${tab} (${page}).`,
  'lease.ended': ({ lease }) => `${lease} ended.`,
  'tab.opened': ({ tab }) => `The agent opened ${tab}.`,
  'ownTab.opened': ({ tab }) => `The agent opened ${tab} in its own browser.`,
  'tab.kept': ({ tab }) => `The agent kept ${tab} open for the person.`,
  'tab.yielded': ({ tab }) => `${tab} became the person's.`,
  'tab.returned': ({ tab }) => `The person gave ${tab} back.`,
  'tab.closeRequested': ({ tab }) => `The agent asked to close ${tab}.`,
  'capture.requested': ({ tab, use }) => `The agent used its capture of ${tab} (${use}).`,
  'capture.ended': ({ tab, why }) => `The capture of ${tab} ended (${why}).`,
  'dialog.dismissed': ({ tab }) => `Reins dismissed a dialog that had been left open in ${tab}.`,
  'signIn.imported': ({ site }) => `The person let their sign-in for ${site} be copied, in their browser.`,
  'tab.leftOpen': ({ tab }) => `The browser did not close ${tab}.`,
  'tab.gone': ({ tab }) => `${tab} was closed.`,
  'person.stopped': ({ via }) => `The person pressed Stop${via ? ` (${via})` : ''}.`,
  'person.allowed': 'The person lifted the Stop.',
  'person.messaged': 'The person sent the agent a message.',
  'person.resumed': 'The person gave the tab back.',
  'person.released': 'The person gave the tab back to a conversation that could not use it then.',
  'person.reassigned': 'The person gave the tab to another conversation.',
  'client.disconnected': 'The agent disconnected.',
  'browser.disconnected': 'The browser disconnected.',
  'broker.restarted': 'The broker restarted.',
  'consent.given': ({ by }) => `${approverName(by)} allowed the claim.`,
  'consent.refused': 'The claim was not allowed.',
  'tab.attached': 'The debugger attached.',
  'attach.failed': 'The debugger could not attach.',
  'tab.lost': 'The tab was closed, or its debugger dismissed.',
  'page.read': ({ tool, bytes }) => `The agent read the page with ${tool} (${bytes} bytes).`,
  'action.requested': ({ kind }) => `The agent asked to ${kind}.`,
  'action.settled': ({ action }) => `${action} ended.`,
  'human.input': ({ kind }) => `The person used the tab (${kind}).`,
  'handoff.requested': 'The agent handed the tab to the person.',
  'agent.released': 'The agent let go of the tab.',
  'question.asked': 'The person was asked a question.',
  'question.answered': 'The question was closed.',
  'client.passed': ({ how }) => `${lookUp(PASSED_ON, how) ?? how} It moved to the browser.`,
  'person.answered': ({ answer, channel }) =>
    `The person ${lookUp(ANSWERS, answer) ?? answer}, in ${channelName(channel)}.`,
  'nobody.reached': 'No popup or live view could show the question.',
  'question.withdrawn': 'The answer no longer mattered, so the question was withdrawn.',
  'grant.given': ({ grant }) => `The person's yes became ${(grant as Fields | undefined)?.id}.`,
  'grant.ended': ({ grant }) => `${grant} ended.`,
  'call.ended': 'The call ended.',
  'person.withdrew': 'The person took it back.',
  'journal.damaged': 'The journal had lost a record, which may have ended it.',
  'frame.blocked': "Another extension's frame appeared in the page.",
  'frame.cleared': "The other extension's frame went away.",
  'fence.expired': 'The extension found the lease expired.',
  'call.cancelled': 'The call was cancelled.',
  'approval.given': ({ by }) => `${approverName(by)} approved it.`,
  'approval.refused': ({ code }) => `It was not approved (${code}).`,
  'checks.passed': checksPassed,
  'checks.failed': ({ code }) => `A check failed (${code}).`,
  'input.withheld': ({ code }) => `The extension held the input back (${code}).`,
  'input.sent': 'The input reached the page.',
  'page.answered': ({ finding, evidence }) =>
    evidence === 'fault'
      ? 'The page threw, or a request that the input started failed.'
      : `${lookUp(FINDINGS, finding) ?? finding}${evidence === 'none' ? '' : ` (${evidence})`}.`,
  'lease.lost': ({ cause }) => `It was cut short: ${reasonName(cause)}.`,
  'step.sending': 'From this step on, the site may have acted.',
  'step.verified': 'A step was verified.',
  'step.stopped': ({ code }) => `A step was not verified (${code}), so the run ended.`,
  'start.requested': ({ window }) => `The agent's browser was started${window ? ', with a window' : ''}.`,
  'browser.connected': 'Its extension connected.',
  'use.began': 'A call or a viewer needed it.',
  'unsent.found': 'A page held unsent text, so it was kept from closing.',
  'unsent.gone': 'The tabs with unsent text were closed.',
  'use.ended': 'No call or viewer needed it any more.',
  'rest.requested': 'It was told to rest.',
  'close.requested': 'It was told to close.',
  'browser.exited': 'Its process ended.',
};

const CONSEQUENCES: Record<string, (params: Fields) => string> = {
  refuseClaim: ({ cause }) => `Refused: ${reasonName(cause)}.`,
  closeTabs: ({ tabs }) => `Closed ${[tabs].flat().join(', ')}.`,
  freeze: () => 'Its pages were frozen.',
  thaw: () => 'Its pages were woken.',
  dispatch: () => 'The input was allowed to leave.',
  yield: () => 'The agent was stopped there.',
};

function beginning(kind: string, input: Fields): string {
  if (kind === 'scope') return `The conversation ${quote(String(input.label))} began, from ${input.client}.`;
  if (kind === 'lease') return `The agent claimed ${input.tab} (${input.page}).`;
  if (kind === 'question') return `Reins had a question about ${questionName(input.kind)} (${input.origin}).`;
  if (kind === 'grant')
    return `The person's yes in ${channelName(input.channel)} holds on ${input.origin} for ${termName(input.lasts)}.`;
  if (kind === 'run')
    return `The routine ${quote(String(input.routine))} began${input.row ? `, for row ${input.row} of ${input.rows}` : ''}.`;
  if (kind !== 'action') return `The ${kind} actor began.`;
  const barred = input.barred ? ` It could not begin: ${reasonName(input.barred)}.` : '';
  return `The agent asked to ${input.kind} in ${input.tab} (${input.page}).${barred}`;
}

/** An event's type without XState's prefix and suffix on timers. */
export const eventName = (type: string): string => type.replace(/^xstate\.after\.([^.]+).*/, 'after $1');

/** What happened at one step, in plain words. An event that has none here is told by its name. */
export function sentence({ actor, source, event, from, to, effects }: RecordedStep): string {
  if (from === null) return beginning(kindOf(actor), (event.input ?? {}) as Fields);
  const told = lookUp(SENTENCES, event.type);
  const fallback = source === 'timer' ? `Its timer ran out (${eventName(event.type)})` : `It took ${event.type}`;
  return [
    typeof told === 'function' ? told(event) : (told ?? `${fallback} and was then ${stateName(to)}.`),
    ...effects.flatMap(({ type, params }) => lookUp(CONSEQUENCES, type)?.(params ?? {}) ?? []),
  ].join(' ');
}
