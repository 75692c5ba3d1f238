// The plain story of a conversation, in English.
import { quote } from '../../../runtime/common/quote.ts';
import { english } from '../../../runtime/journal/words/english.ts';
import { type Fields, isMove, lookUp, nameIn, type Sentences } from '../../../runtime/journal/words/shared.ts';

/** Each kind of action as it is tried and as it is done. `…` stands for its element or its address. */
const VERBS: Record<string, [tried: string, done: string]> = {
  click: ['click …', 'clicked …'],
  double_click: ['double-click …', 'double-clicked …'],
  right_click: ['right-click …', 'right-clicked …'],
  hover: ['point at …', 'pointed at …'],
  drag: ['drag …', 'dragged …'],
  scroll: ['scroll …', 'scrolled …'],
  wheel: ['turn the wheel over …', 'turned the wheel over …'],
  fill: ['fill in …', 'filled in …'],
  type: ['type into …', 'typed into …'],
  paste: ['paste into …', 'pasted into …'],
  select_text: ['select text in …', 'selected text in …'],
  press: ['press a key in …', 'pressed a key in …'],
  check: ['tick or untick …', 'ticked or unticked …'],
  select: ['choose an option in …', 'chose an option in …'],
  upload: ['upload to …', 'uploaded to …'],
  dialog: ["answer the page's dialog", "answered the page's dialog"],
  navigate: ['go to …', 'went to …'],
  back: ['go back', 'went back'],
  forward: ['go forward', 'went forward'],
  reload: ['reload the page', 'reloaded the page'],
  evaluate: ['run a read-only script', 'ran a read-only script'],
  evaluate_write: ['run a script', 'ran a script'],
  capture: ['record the console and requests', 'began to record the console and requests'],
  save: ['save a file', 'saved a file'],
  devtools: ['use the developer tools', 'used the developer tools'],
};

/** The ways to name an element that are no role. */
const LOCATORS = { css: 'match for', label: 'field' };

function elementName({ role, name }: Fields): string {
  if (!name) return `an unnamed ${role}`;
  return `the ${nameIn(LOCATORS, role)} ${quote(String(name))}`;
}

function step({ kind, destination, target, sought }: Fields, tense: 0 | 1): string {
  const element = (target ?? sought) as Fields | undefined;
  const unnamed =
    kind === 'navigate'
      ? 'another page'
      : ['scroll', 'wheel', 'press'].includes(String(kind))
        ? 'the page'
        : 'an element';
  const object = String(destination ?? (element ? elementName(element) : unnamed));
  const verbs = lookUp(VERBS, destination && isMove(destination) ? destination : kind);
  return verbs?.[tense].replace('…', () => object) ?? `${tense ? 'used' : 'use'} ${kind}`;
}

const STOP_PLACES = {
  popup: ' in the popup',
  notice: " on the page's notice",
  shortcut: ' with the keyboard shortcut',
  conversation: ' in the conversation',
  'side panel': ' in the side panel',
  'live view': ' in the live view',
  'debugger bar': " by cancelling Chrome's debugging bar",
  parent: ' for the conversation that began this one',
  earlier: ' earlier, and it still held',
};

const events: Sentences = {
  'person.stopped': ({ via }) => `The person pressed Stop${lookUp(STOP_PLACES, via) ?? ''}.`,
  'human.input': ({ tab }) => `The person took over tab ${tab}.`,
  'person.resumed': ({ tab }) => `The person gave tab ${tab} back.`,
  'person.withdrew': ({ origin }) => `The person took back their yes for ${origin}.`,
  'handoff.requested': ({ tab }) => `The agent handed tab ${tab} to the person.`,
  'tab.attached': ({ tab, page }) => `The agent began work in tab ${tab}${page ? `, on ${page}` : ''}.`,
  'claim.requested': ({ tab, page }) => `The agent asked for tab ${tab}, on ${page}.`,
  'page.read': ({ page }) => `The agent read ${page || 'the page'}.`,
  'tab.kept': ({ tab }) => `The agent kept tab ${tab} open for the person.`,
  'tab.closeRequested': ({ tab }) => `The agent closed tab ${tab}.`,
  'turn.ended': "The agent's turn ended.",
};

const beginnings: Sentences = {
  scope: ({ label }) => `The agent started a subagent, ${quote(String(label))}.`,
  question: ({ kind, origin }) => `Reins asked about ${nameIn(english.questions, kind)}: ${origin}.`,
  grant: ({ tab, origin }) => `The person shared tab ${tab}, on ${origin}.`,
};

export const storyInEnglish = {
  events,
  beginnings,
  doers: { agent: 'Agent', person: 'Person', reins: 'Reins' },
  did: (action: Fields) => `The agent ${step(action, 1)}.`,
  tried: (action: Fields) => `The agent tried to ${step(action, 0)}.`,
  trying: (action: Fields) => `The agent asked to ${step(action, 0)}.`,
  wantsTo: (action: Fields) => `The agent wanted to ${step(action, 0)}.`,
  risky: (risk: string) => `It looked like ${risk}.`,
  onPage: (page: unknown) => `On ${page}.`,
  allowedBy: (approver: string) => `Allowed by ${approver.replace(/^The/, 'the')}.`,
  allowedIn: (approver: string, channel: string) => `Allowed by ${approver.replace(/^The/, 'the')}, in ${channel}.`,
  because: (cause: string) => `Why: ${cause}.`,
  /** How long a yes of "once" holds, where that is more than one call. */
  holds: {
    visit: 'That yes holds while the agent has the tab, for ten minutes at most.',
    lease: 'That yes holds while the agent has the tab.',
    turn: "That yes holds until the agent's turn ends.",
  },
  bySubagent: (label: string) => `In the subagent ${quote(label)}.`,
  unanswered: 'Nobody answered, so it was not allowed.',
  leaseEnded: (tab: unknown) => `The agent's work in tab ${tab} ended.`,
  runEnded: ({ routine, done, steps }: Fields) =>
    `The routine ${quote(String(routine))} ended, with ${done} of ${steps} steps verified.`,
  notLoaded: 'The page did not load as asked.',
  outcomes: {
    no_effect: 'The input was sent, and nothing came of it.',
    failed: 'The input was sent, and the result was not what was asked for.',
    refused: 'No input was sent.',
    uncertain: 'The input may have been sent. Reins did not send it again.',
  },
  /** Why a step was refused. Any other code is given as it is. */
  refusals: {
    NOT_FOUND: 'nothing on the page matched',
    AMBIGUOUS: 'more than one element matched',
    STALE_REF: 'the element had changed or gone',
    COVERED: 'something covered the element',
    DISABLED: 'the element was disabled',
    NOT_VISIBLE: 'the element could not be seen',
    NOT_EDITABLE: 'the element takes no text',
    UNSTABLE: 'the element kept moving',
    FOCUS_LOST: 'the focus had moved',
    DIALOG_OPEN: "the page's dialog was open",
    ORIGIN_DENIED: 'the site was not allowed',
    APPROVAL_DENIED: 'the step was not allowed',
    PATH_DENIED: 'the file was outside the allowed folders',
    SIDE_EFFECT: 'it would have done more than was allowed',
    TIMEOUT: 'it took too long',
  },
};

export type StoryWords = typeof storyInEnglish;
