// The journal in English.
import { quote } from '../../common/quote.ts';
import { type Fields, isMove, nameIn, type Sentences, targetName } from './shared.ts';

const APPROVERS = {
  person: 'The person',
  policy: "The person's settings",
  lease: "The person's earlier yes to this tab",
  batch: "The person's yes to this batch",
  grant: "The person's earlier yes",
  routine: "The person's yes to this routine",
};

const ANSWERS = {
  once: 'allowed it once',
  conversation: 'allowed it for this conversation',
  always: 'allowed it always',
  no: 'said no',
};

const CHANNELS = {
  client: "the client's prompt",
  popup: 'the popup',
  'live view': 'the live view',
};

const PASSED_ON = {
  unreachable: 'The client could not show the question.',
  accepted_unasked: 'The client accepted by itself, without asking the person. That counts for nothing.',
  declined_unasked: 'The client declined by itself, before anyone could have read it. That counts for nothing.',
};

const QUESTIONS = {
  routine: 'ordinary steps',
  origin: 'a new site',
  tab: 'one of their tabs',
  risk: 'a risky step',
  resume: 'giving a tab back',
  saving: 'approving a routine',
};

const TERMS = {
  call: 'one call',
  visit: "the tab's lease, ten minutes at most",
  lease: "the tab's lease",
  turn: 'the turn',
  conversation: 'the conversation',
};

const CAUSES = {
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

const FINDINGS = {
  effect: 'The effect was seen',
  nothing: 'Nothing that the input caused was seen',
  mismatch: 'The result was not what was asked for',
  unknown: 'The result could not be seen',
};

/** From an action's request or context, as in `click button "Pay"` or `navigate to https://shop.test/`. */
function stepName({ kind, destination, target, sought }: Fields): string {
  if (destination) return `${kind} ${isMove(destination) ? '' : 'to '}${destination}`;
  return `${kind} ${targetName(target ?? sought)}`.trim();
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

const SENTENCES: Sentences = {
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
  'consent.given': ({ by }) => `${nameIn(APPROVERS, by)} allowed the claim.`,
  'consent.refused': 'The claim was not allowed.',
  'tab.attached': 'The debugger attached.',
  'attach.failed': 'The debugger could not attach.',
  'tab.lost': 'The tab was closed, or its debugger dismissed.',
  'page.read': ({ tool, bytes }) => `The agent read the page with ${tool} (${bytes} bytes).`,
  'action.requested': (event) => `The agent asked to ${stepName(event)}.`,
  'action.unrecorded': ({ kind }) => `The journal has no record of the batch's step to ${kind}, which may have run.`,
  'batch.started': ({ kinds }) => `A batch of ${[kinds].flat().length} steps began.`,
  'batch.ended': 'The batch ended.',
  'action.settled': ({ action }) => `${action} ended.`,
  'human.input': ({ kind }) => `The person used the tab (${kind}).`,
  'handoff.requested': 'The agent handed the tab to the person.',
  'agent.released': 'The agent let go of the tab.',
  'question.asked': 'The person was asked a question.',
  'question.answered': 'The question was closed.',
  'client.passed': ({ how }) => `${nameIn(PASSED_ON, how)} It moved to the browser.`,
  'person.answered': ({ answer, channel }) => `The person ${nameIn(ANSWERS, answer)}, in ${nameIn(CHANNELS, channel)}.`,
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
  'approval.given': ({ by }) => `${nameIn(APPROVERS, by)} approved it.`,
  'approval.refused': ({ code }) => `It was not approved (${code}).`,
  'checks.passed': checksPassed,
  'checks.failed': ({ code }) => `A check failed (${code}).`,
  'input.withheld': ({ code }) => `The extension held the input back (${code}).`,
  'input.sent': 'The input reached the page.',
  'page.answered': ({ finding, evidence }) =>
    evidence === 'fault'
      ? 'The page threw, or a request that the input started failed.'
      : `${nameIn(FINDINGS, finding)}${evidence === 'none' ? '' : ` (${evidence})`}.`,
  'lease.lost': ({ cause }) => `It was cut short: ${nameIn(CAUSES, cause)}.`,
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

const CONSEQUENCES: Sentences = {
  refuseClaim: ({ cause }) => `Refused: ${nameIn(CAUSES, cause)}.`,
  closeTabs: ({ tabs }) => `Closed ${[tabs].flat().join(', ')}.`,
  freeze: 'Its pages were frozen.',
  thaw: 'Its pages were woken.',
  dispatch: 'The input was allowed to leave.',
  yield: 'The agent was stopped there.',
};

function actionBegan(input: Fields): string {
  const where = input.destination ? input.tab : `${input.tab} (${input.page})`;
  const barred = input.barred ? ` It could not begin: ${nameIn(CAUSES, input.barred)}.` : '';
  return `The agent asked to ${stepName(input)} in ${where}.${barred}`;
}

const BEGINNINGS: Sentences = {
  scope: ({ label, client }) => `The conversation ${quote(String(label))} began, from ${client}.`,
  lease: ({ tab, page }) => `The agent claimed ${tab} (${page}).`,
  action: actionBegan,
  question: ({ kind, origin }) => `Reins had a question about ${nameIn(QUESTIONS, kind)} (${origin}).`,
  grant: ({ channel, origin, lasts }) =>
    `The person's yes in ${nameIn(CHANNELS, channel)} holds on ${origin} for ${nameIn(TERMS, lasts)}.`,
  run: ({ routine, row, rows }) =>
    `The routine ${quote(String(routine))} began${row ? `, for row ${row} of ${rows}` : ''}.`,
};

const TITLES: Sentences = {
  action: stepName,
  question: ({ kind, origin }) => `Question: ${nameIn(QUESTIONS, kind)}, ${origin}`,
  grant: ({ origin, lasts }) => `Grant: ${origin}, for ${nameIn(TERMS, lasts)}`,
  run: ({ routine, row }) => `Routine ${quote(String(routine))}${row ? `, row ${row}` : ''}`,
  browser: "The agent's browser",
};

export const english = {
  approvers: APPROVERS,
  answers: ANSWERS,
  channels: CHANNELS,
  questions: QUESTIONS,
  terms: TERMS,
  causes: CAUSES,
  /** In English, a state and a risk read as they are recorded. */
  states: {} as Record<string, string>,
  risks: {} as Record<string, string>,
  events: SENTENCES,
  consequences: CONSEQUENCES,
  beginnings: BEGINNINGS,
  titles: TITLES,
  began: (kind: string) => `The ${kind} actor began.`,
  took: (event: string, state: string) => `It took ${event} and was then ${state}.`,
  timedOut: (event: string, state: string) => `Its timer ran out (${event}) and was then ${state}.`,
  ended: (actor: string, outcome: string) => `${actor} ended as ${outcome}.`,
  facts: {
    conversation: 'Conversation',
    askedBy: 'Asked by',
    site: 'Site',
    answeredBy: 'Answered by',
    answer: 'Answer',
    lasts: 'Lasts for',
    routine: 'Routine',
    stepsDone: 'Steps done',
    destination: 'Destination',
    from: 'Came from',
    page: 'Page',
    element: 'Element',
    allowedBy: 'Allowed by',
    approvedBy: 'Approved by',
    grant: 'Grant',
    risk: 'Risk',
    checks: 'Checks',
    input: 'Input',
    evidence: 'Evidence',
    outcome: 'Outcome',
  },
  fromClient: (label: string, client: unknown) => `${label}, from ${client}`,
  personIn: (channel: string) => `The person, in ${channel}`,
  pageIn: (page: unknown, tab: unknown) => `${page} in ${tab}`,
  asAsked: (element: string) => `${element}, as the agent named it`,
  checkFailed: (code: unknown) => `Failed: ${code}`,
  nobody: 'Nobody',
  input: {
    sent: 'Sent, once',
    perhaps: 'May have been sent; never repeated',
    ifNeeded: 'Sent once, if the step needed any',
    notSent: 'Not sent',
  },
};

export type JournalWords = typeof english;
