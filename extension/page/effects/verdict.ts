import { quote } from '../../../runtime/common/quote.ts';
import type { Finding, Phrase, Withheld } from '../../../runtime/protocol/acting-link.ts';
import { focused } from '../focus.ts';
import { named } from '../refs.ts';
import { shownValueOf } from '../see/state.ts';
import { isSeen } from '../see/visibility.ts';
import { enter } from './causes.ts';
import { complaintAbout, complaintAmong } from './complaints.ts';
import { busyUntil, enteringUntil, PATIENCE, WRITE_MS } from './patience.ts';
import { chosenItemAt } from './unmarked.ts';
import type { Effect, Watch } from './watch.ts';

export { complaintAbout };

/** Only the worker can tell a write that got no answer from statistics that a blocker stopped. */
export interface PageFinding extends Finding {
  ifBlocked?: { urls: string[]; finding: Finding };
}

/** `leaving` is a link or form that is on its way out, which only the worker can follow. */
export type Conclusion = PageFinding | Withheld | 'leaving';

export interface Reading {
  holds: boolean;
  detail: Phrase;
}

/** For effects that come by ways which the hook cannot follow. */
const GRACE_MS = 120;
const RELAYED_GRACE_MS = 400;

const mismatch = (evidence: string, ...detail: Phrase): Finding => ({ finding: 'mismatch', evidence, detail });
const unknown = (evidence: string, ...detail: Phrase): Finding => ({ finding: 'unknown', evidence, detail });
const ifAhead = (time: number): number | undefined => (performance.now() < time ? time : undefined);

async function inputIsOver(watch: Watch): Promise<number> {
  await watch.turnOver();
  enter(undefined);
  return performance.now();
}

/** The faults other than refused writes, which have a rule of their own. */
function lesserFaults({ work }: Watch): string[] {
  const { refusals } = work.requests;
  return work.faults.filter((fault) => !refusals.includes(fault));
}

/** Ends the step. A write that the page's own site turned down, or has not answered, outweighs what the page shows. */
function answer(watch: Watch, seen: Finding): PageFinding {
  const { refusals, unanswered, writeOut } = watch.work.requests;
  const faults = seen.evidence === 'fault' ? [] : lesserFaults(watch);
  const conjunction = seen.finding === 'effect' ? 'but' : 'and';
  const detail = faults.length > 0 ? [...seen.detail, `; ${conjunction} ${faults.join('; ')}`] : seen.detail;
  const shown = seen.finding === 'nothing' ? [] : ['; ', ...detail];
  watch.hadEffect = seen.finding !== 'nothing';
  watch.close();

  if (refusals.length > 0) {
    const refusal = mismatch('refusal', refusals.join('; '), ...shown);
    if (unanswered.length === 0) return refusal;
    const finding = { ...seen, detail: [...detail, '; a blocker stopped a request that it made'] };
    return { ...refusal, ifBlocked: { urls: unanswered, finding } };
  }
  if (writeOut && seen.finding !== 'mismatch')
    return unknown('request', `The site has not answered ${writeOut} in ${WRITE_MS / 1000} s`, ...shown);
  return { ...seen, detail, wrote: watch.work.requests.wrote };
}

function isLeaving({ events }: Watch): boolean {
  return events.some((event) => {
    if (event.defaultPrevented) return false;
    if (event instanceof NavigateEvent)
      return !event.destination.sameDocument && !event.signal.aborted && !navigation.transition;
    if (event.type === 'submit') return (event.target as HTMLFormElement).getAttribute('method') !== 'dialog';
    const link =
      event.type === 'click' &&
      (event.target as Element).closest?.<HTMLAnchorElement>('a[href^=http], a[href]:not([href*=":"])');
    return link && Boolean(link.target) && link.target !== '_self';
  });
}

/** The field at which the browser or the page stopped a submit. */
function stoppingField(watch: Watch, effect: Effect | undefined): Element | undefined {
  const { target, events } = watch;
  const entered = events.some((event) => (event as KeyboardEvent).key === 'Enter');
  if (!entered && !target?.closest('button, [role=button], [type=submit], [type=image], [type=button]'))
    return undefined;
  const submits = entered || (target?.closest('button, input') as HTMLButtonElement | null)?.type === 'submit';
  const reported = events.flatMap((event) => (event.type === 'invalid' ? [event.target as Element] : []));
  const field = reported.find((each) => submits || each === focused()) ?? watch.markedInvalid()[0];
  if (field || watch.work.requests.wrote || (effect && effect.evidence !== 'focus')) return field;
  // On a second try the marks are there already.
  const form = events.find(({ type }) => type === 'submit')?.target as Element | undefined;
  return form?.querySelector('[aria-invalid=true]') ?? undefined;
}

/** `sent` widens the search from toasts and alerts to any message. */
function complaintAfter(watch: Watch, sent: boolean): Finding | undefined {
  const faulted = sent && watch.work.faults.length > 0;
  const complaint = complaintAmong(watch.freshNodes(), {
    sent: sent && watch.hasSent,
    faulted,
    entered: watch.entries,
  });
  if (!complaint) return undefined;
  const text = quote(complaint.text, 160);
  return complaint.signs === 'colour'
    ? unknown('validation', `The page says in red ${text}`)
    : mismatch('validation', `the page says ${text}`);
}

function judgeEffect(watch: Watch, effect: Effect): Finding {
  const { relayed, requests } = watch.work;
  const faults = lesserFaults(watch);
  if (watch.showsWaiting()) {
    if (faults.length > 0) return mismatch('fault', `${faults.join('; ')}; `, ...effect.detail);
    if (requests.usedSocket) return unknown('request', 'The page is still waiting for its site; ', ...effect.detail);
  }
  if (watch.hasSubmitted && effect.evidence === 'focus' && !relayed && !requests.isAnyOut)
    return mismatch('validation', 'nothing was sent, and ', ...effect.detail);
  const out = requests.isAnyOut && !requests.writeOut ? ['; a request that it started is still out'] : [];
  return { finding: 'effect', evidence: effect.evidence, detail: [...effect.detail, ...out] };
}

function judgeSilence(watch: Watch, since: number): Finding {
  const { successes, doubtfulSuccesses, isAnyOut, usedSocket } = watch.work.requests;
  const faults = lesserFaults(watch);
  if (faults.length > 0) return mismatch('fault', `nothing changed, and ${faults.join('; ')}`);
  if (successes[0]) return { finding: 'effect', evidence: 'request', detail: [successes[0]] };
  if (watch.action === 'click' && chosenItemAt(watch.target))
    return { finding: 'effect', evidence: 'state', detail: ['it was already selected'] };
  if (usedSocket) return unknown('request', 'The page sent something over a socket, and showed no result');
  const detail = [`it arrived, and nothing that it caused was seen in ${Math.round(performance.now() - since)} ms`];
  if (isAnyOut) detail.push('; a request that it started is still out');
  if (doubtfulSuccesses[0]) detail.push(`; ${doubtfulSuccesses[0]}, which may be only statistics`);
  return { finding: 'nothing', evidence: 'none', detail };
}

function judgeOutcome(watch: Watch, effect: Effect | undefined, since: number): Finding {
  const field = stoppingField(watch, effect);
  if (field) {
    const message = complaintAbout(field);
    return mismatch('validation', 'validation stopped it at ', named(field), message && `: ${message}`);
  }
  // What another view of the app shows is no answer, unless something was sent.
  const isElsewhere = effect?.evidence === 'navigation' && !watch.hasSent;
  const complaint = isElsewhere ? undefined : complaintAfter(watch, true);
  return complaint ?? (effect ? judgeEffect(watch, effect) : judgeSilence(watch, since));
}

/** Judges a click or key by what it caused. A page that started nothing is answered at once. */
export async function judgeEffects(watch: Watch, mayLeave: boolean): Promise<PageFinding | 'leaving'> {
  const since = await inputIsOver(watch);
  const { work } = watch;
  for (;;) {
    const wasRefused = work.requests.refusals.length > 0;
    const leaving = mayLeave && isLeaving(watch);
    if (leaving && !wasRefused) return 'leaving';
    const untraced = watch.untraced();
    const sure = untraced && untraced.sureAt <= performance.now() ? untraced : undefined;
    const effect = watch.traced() ?? watch.native() ?? sure;
    const waiting = effect !== undefined && watch.showsWaiting();
    // After a refusal the page may try again.
    const patience = effect && !waiting && !wasRefused ? PATIENCE.withEffect : PATIENCE.without;

    let waitUntil = leaving ? undefined : (busyUntil(watch, since, patience) ?? enteringUntil(watch, since));
    if (waiting && work.requests.usedSocket) waitUntil ??= ifAhead(since + patience.socket);
    if (!effect && !leaving && !stoppingField(watch, effect)) {
      const isUnexplained = work.relayed && work.faults.length + work.successes.length === 0;
      waitUntil ??= untraced?.sureAt ?? ifAhead(since + (isUnexplained ? RELAYED_GRACE_MS : GRACE_MS));
    }
    if (!waitUntil) return answer(watch, judgeOutcome(watch, effect, since));
    await watch.until(waitUntil);
  }
}

/** Judges a step by reading a state back, once the page has had its say. */
export async function judgeState(watch: Watch, evidence: string, read: () => Reading): Promise<PageFinding> {
  const since = await inputIsOver(watch);
  for (;;) {
    const { holds, detail } = read();
    const waitUntil =
      busyUntil(watch, since, holds ? PATIENCE.forState : PATIENCE.without) ??
      (holds ? undefined : ifAhead(since + GRACE_MS));
    if (waitUntil) {
      await watch.until(waitUntil);
      continue;
    }
    if (!holds) return answer(watch, mismatch(evidence, ...detail));
    watch.recheck = (): Phrase | undefined => {
      const now = read();
      return now.holds ? undefined : now.detail;
    };
    // A control that saves itself keeps its new state even if the page then says that it was not saved.
    const complaint = watch.work.requests.wrote ? complaintAfter(watch, false) : undefined;
    if (complaint) return answer(watch, { ...complaint, detail: [...complaint.detail, '; ', ...detail] });
    return answer(watch, { finding: 'effect', evidence, detail });
  }
}

/** Asked once a step's `expect` is met: whether its write has been turned down since, or its field given another value. */
export async function judgeAfterExpect(watch: Watch | undefined): Promise<PageFinding | null> {
  if (!watch?.reached) return null;
  const { target, work } = watch;
  const deadline = watch.reached + WRITE_MS;
  while (work.requests.writeOut && performance.now() < deadline) await watch.until(deadline);
  // A field that has gone or is empty was sent, which may be just what was expected.
  const isFilled = target?.isConnected && isSeen(target) && shownValueOf(target) !== '';
  const undone = isFilled ? watch.recheck?.() : undefined;
  if (undone) return mismatch('value', 'it did not last: ', ...undone);
  if (work.requests.refusals.length === 0 && !work.requests.writeOut) return null;
  return answer(watch, { finding: 'nothing', evidence: 'none', detail: [] });
}

/** A dialog stopped the step's handler, which goes on once it is answered. Only a failure is news then. */
export async function judgeResumed(watch: Watch | undefined): Promise<PageFinding | 'leaving' | null> {
  if (!watch?.reached) return null;
  watch.answered = false;
  const conclusion = await judgeEffects(watch, true);
  if (conclusion === 'leaving') return conclusion;
  return conclusion.finding === 'mismatch' || conclusion.finding === 'unknown' ? conclusion : null;
}

/** Judges a frame that the input was not aimed at, where nothing can be traced. */
export async function judgeBeside(watch: Watch): Promise<Finding | null> {
  for (let seen = watch.untraced(); seen; seen = watch.untraced()) {
    if (seen.sureAt <= performance.now())
      return answer(watch, { finding: 'effect', evidence: seen.evidence, detail: seen.detail });
    await watch.until(seen.sureAt);
  }
  watch.close();
  return null;
}
