// A step is two commands. `prepare` makes every check and sends no input; `dispatch` sends it, once, and judges.

import { logUnless, reportedToCaller } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { actingMethods, Finding, Phrase, Ready, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import { inWords } from '../happenings.ts';
import type { LeasedTab, TabCommands } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { orNothing } from '../see/subframes.ts';
import { pause, Signal } from '../signal.ts';
import { withheldBy } from '../withholding.ts';
import * as planners from './all.ts';
import { putOnClipboard } from './clipboard.ts';
import { statusOf, waitFor } from './condition.ts';
import { meaningsOf } from './describe.ts';
import { withExpectation } from './expectation.ts';
import { planNavigate } from './navigate.ts';
import type { Plan, Planner } from './plan.ts';
import { type Assessment, assessRisk } from './risk.ts';
import { findSecretField } from './secret.ts';

const PLANNERS: Record<Step['action'], Planner> = { ...planners, navigate: planNavigate };

/** How long a refusal that may pass by itself is held back. */
const PASSING_MS = 2500;
/** A page may go back in its history this long after a step, in answer to it. */
const AFTERMATH_MS = 1000;

/** The checks of a step that were begun ahead count only if the broker asks for them this soon. */
const AHEAD_MS = 250;

/** The action that a prepared step belongs to. One that was prepared ahead has none until the broker asks for it. */
interface Owner {
  action?: string;
}

interface StepAhead {
  owner: Owner;
  step: Step;
  begunAt: number;
  answer: Promise<Ready | Withheld>;
  stop: AbortController;
}

interface Stepping {
  prepared?: { owner: Owner; step: Step; plan: Plan; expected: boolean; assessment: Assessment };
  ahead?: StepAhead;
  running?: Step['action'];
  endedAt: number | undefined;
  queue: Promise<unknown>;
  /** The frames that may yet have late effects, and the late happenings of the tab. */
  frames: Set<Frame>;
  late: Phrase[];
}

const steppings = new WeakMap<LeasedTab, Stepping>();
const steppingOf = (tab: LeasedTab): Stepping => steppings.get(tab) as Stepping;

/** A step's input is about to be sent. */
export const stepBegun = new Signal<[tab: LeasedTab, action: Step['action'], target: Named | null]>();

export function isStepping(tab: LeasedTab, action?: Step['action']): boolean {
  const { running, endedAt = -AFTERMATH_MS } = steppingOf(tab);
  return action ? running === action : running !== undefined || performance.now() - endedAt < AFTERMATH_MS;
}

export const stepIsOver = (tab: LeasedTab): Promise<unknown> => steppingOf(tab).queue;

export function followSteps(tab: LeasedTab): void {
  const stepping: Stepping = { endedAt: undefined, queue: Promise.resolve(), frames: new Set(), late: [] };
  steppings.set(tab, stepping);
  tab.changed.on(() => dropStepAhead(tab));
  tab.notices.on((notice) => notice.notice === 'copied' && putOnClipboard(tab, { 'text/plain': notice.text }));
  tab.happened.on((happening) => {
    if (stepping.running || !stepping.endedAt || tab.state !== 'held') return;
    const moved = happening.kind === 'arrived' && happening.frameId === 0;
    const words = moved ? ['the page went to ', { address: happening.url }] : inWords(happening);
    if (words) stepping.late = [...stepping.late.slice(-4), words];
  });
}

async function onceReady<Result>(check: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (const deadline = performance.now() + PASSING_MS; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (!withheldBy(error).passing || performance.now() > deadline || signal.aborted) throw error;
    }
  }
}

/** Chrome tells nobody of its own questions, and drops the page's input while one is up. */
function adviceOnQuestion({ control: { chromeQuestion } }: LeasedTab): string | undefined {
  return (
    chromeQuestion &&
    `Chrome is most likely asking ${chromeQuestion}. Only the person can answer that: use browser_handoff.`
  );
}

function refusalFor(tab: LeasedTab, error: unknown): Withheld {
  const withheld = withheldBy(error);
  const advice = withheld.code === 'UNSTABLE' && adviceOnQuestion(tab);
  return advice ? { code: 'DIALOG_OPEN', why: [`The page takes no input. ${advice}`] } : withheld;
}

/** A cancelled command is over before the next begins, or it would go on sending under that one's signal. */
function inTurn<Result>(tab: LeasedTab, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  const stepping = steppingOf(tab);
  const result = stepping.queue.then(async () => {
    await stepping.prepared?.plan.arrival?.catch(logUnless(['pageGone', 'refused'], 'move the pointer to the target'));
    tab.input.signal = signal;
    return work();
  });
  stepping.queue = result.catch(reportedToCaller);
  return result;
}

async function prepare(tab: LeasedTab, owner: Owner, step: Step, signal: AbortSignal): Promise<Ready | Withheld> {
  try {
    // A ref is judged and described while its checks run, which saves two trips to the page.
    const aimed = step.target?.by === 'ref' ? step.target.handle : undefined;
    const judged =
      aimed && assessRisk(tab, step, aimed).catch(logUnless(['pageGone', 'refused'], 'assess the risk ahead'));
    const described = aimed && meaningsOf(tab, step, aimed).catch(logUnless(['pageGone', 'refused'], 'describe ahead'));
    const plan = (): Promise<Plan> => PLANNERS[step.action](tab, step);
    const planned = await onceReady(() => tab.foreignFrames.repeating(plan), signal);
    const found = planned.target?.handle;
    const [early, earlyMeanings] = aimed && aimed.id === found?.id ? await Promise.all([judged, described]) : [];
    const [assessment, meanings] = await Promise.all([
      early ?? assessRisk(tab, step, found),
      earlyMeanings?.target && !step.to ? earlyMeanings : meaningsOf(tab, step, found),
    ]);
    const expected = step.expect !== undefined && !tab.control.dialog && !(await statusOf(tab, step.expect)).unmet;
    steppingOf(tab).prepared = { owner, step, plan: planned, expected, assessment };
    const { origin } = planned.frame ?? (await tab.frames.top());
    return {
      target: planned.target,
      origin,
      checks: planned.checks,
      risk: assessment.risk,
      subject: assessment.subject,
      meanings,
    };
  } catch (error) {
    return refusalFor(tab, error);
  }
}

async function dispatch(tab: LeasedTab, action: string, signal: AbortSignal): Promise<Finding | Withheld> {
  const stepping = steppingOf(tab);
  const { prepared } = stepping;
  // Taken before anything is sent, so that asking twice cannot send twice.
  stepping.prepared = undefined;
  if (prepared?.owner.action !== action) throw new Refusal('UNAVAILABLE', 'That step was not prepared.');
  const {
    step,
    plan: { frame, target, arrival, perform },
    expected,
  } = prepared;
  const sentBefore = tab.input.sent;
  const stop = tab.notices.on(({ notice }) => {
    if (notice !== 'reached') return;
    stop();
    tab.control.chromeQuestion = undefined;
    tab.broker.notify('input.sent', { action });
  });
  Object.assign(stepping, {
    running: step.action,
    frames: new Set([...stepping.frames, frame ?? []].flat().filter(({ gone }) => !gone)),
  });
  stepBegun.emit(tab, step.action, target);
  try {
    await arrival;
    const result = await perform();
    if ('code' in result) return result;
    const advice = result.finding === 'unknown' && adviceOnQuestion(tab);
    if (advice) return { ...result, detail: [...result.detail, ` ${advice}`] };
    if (!step.expect) return result;
    const reached = tab.input.sent > sentBefore ? frame : undefined;
    return await withExpectation(
      tab,
      { expect: step.expect, found: result, heldBefore: expected, frame: reached },
      signal,
    );
  } catch (error) {
    if (frame?.isAwake) frame.send('forgetSteps').catch(logUnless('pageGone', 'forget the steps'));
    if (tab.input.sent === sentBefore && tab.state === 'held') return refusalFor(tab, error);
    throw error;
  } finally {
    stop();
    if (tab.input.sent > sentBefore) prepared.assessment.noteSent(target?.name);
    stepping.running = undefined;
    stepping.endedAt = performance.now();
  }
}

function dropStepAhead(tab: LeasedTab): void {
  const stepping = steppingOf(tab);
  stepping.ahead?.stop.abort();
  stepping.ahead = undefined;
}

/** Checks a batch's next step while the broker records this one's verdict. Its input still waits for the broker. */
function prepareAhead(tab: LeasedTab, step: Step): void {
  const owner: Owner = {};
  const stop = new AbortController();
  const answer = inTurn(tab, stop.signal, () => prepare(tab, owner, step, stop.signal));
  steppingOf(tab).ahead = { owner, step, begunAt: performance.now(), answer, stop };
}

function prepareFor(tab: LeasedTab, action: string, step: Step, signal: AbortSignal): Promise<Ready | Withheld> {
  const stepping = steppingOf(tab);
  const { ahead } = stepping;
  const fits =
    ahead && performance.now() - ahead.begunAt < AHEAD_MS && JSON.stringify(ahead.step) === JSON.stringify(step);
  if (!fits || signal.aborted) {
    dropStepAhead(tab);
    return inTurn(tab, signal, () => prepare(tab, { action }, step, signal));
  }
  stepping.ahead = undefined;
  ahead.owner.action = action;
  signal.addEventListener('abort', () => ahead.stop.abort());
  return ahead.answer;
}

export const actingCommands: TabCommands<typeof actingMethods> = {
  'step.describe': (tab, { targets }) =>
    Promise.all(
      targets.map(async (target) => {
        const located =
          target && (await locate(tab, target).catch(logUnless(['pageGone', 'refused'], 'find a target to describe')));
        return (
          (await located?.frame
            .call('describe', located.id)
            .catch(logUnless(['pageGone', 'refused'], 'describe a target'))) ?? null
        );
      }),
    ),
  'secret.findField': (tab, { target, terms }, signal) =>
    onceReady(() => findSecretField(tab, target, terms), signal).then(
      ({ field, origin }) => ({ field, origin }),
      (error) => refusalFor(tab, error),
    ),
  'step.prepare': (tab, { action, step }, signal) => prepareFor(tab, action, step, signal),
  async 'step.dispatch'(tab, { action, following }, signal) {
    const top = tab.frames.known.find(({ parent }) => !parent);
    const result = await inTurn(tab, signal, () => dispatch(tab, action, signal));
    const isVerified = 'finding' in result && result.finding === 'effect' && !result.undid;
    const stayed = top?.gone === false && tab.state === 'held' && !signal.aborted;
    if (following && isVerified && stayed) prepareAhead(tab, following);
    return result;
  },
  async 'step.late'(tab) {
    const { frames, late } = steppingOf(tab);
    const inPages = await Promise.all([...frames].map((frame) => orNothing(frame.call('takeLate'), 1000)));
    return [...inPages.flatMap((phrases) => phrases ?? []), ...late.splice(0)];
  },
  'page.text': async (tab) => (await tab.frames.top()).call('shownText'),
  wait: (tab, { condition, timeoutMs }, signal) => waitFor(tab, condition, timeoutMs, signal),
};
