// What follows a step beyond its page: a dialog, a new tab, a download, a chooser or a navigation.

import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Phrase, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Submission } from '../../../runtime/protocol/page-link.ts';
import type { Conclusion, PageFinding } from '../../page/effects/verdict.ts';
import { tellsOfError } from '../../page/effects/wording.ts';
import type { Frame } from '../frame.ts';
import { type Happening, inWords } from '../happenings.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { orNothing } from '../see/subframes.ts';
import { DocumentGone } from '../withholding.ts';
import { Blockers } from './blockers.ts';
import { effect, mismatch } from './plan.ts';
import { hasRelayedWrite, relayRequestsTo } from './unhooked.ts';

const START_MS = 1000;
const ARRIVAL_MS = 30_000;
const LOAD_MS = 10_000;
const NEW_TAB_MS = 2000;
const MAX_BESIDE = 6;
const BESIDE_MS = 100;

export const NO_ANSWER: Finding = {
  finding: 'unknown',
  evidence: 'navigation',
  detail: [`The server has not answered in ${ARRIVAL_MS / 1000} s.`],
};

/** Collects a tab's happenings from the moment that it is made. */
export class FollowUp {
  readonly seen: Happening[] = [];
  readonly #tab: LeasedTab;
  readonly #stops: Array<() => void>;
  #arrivalStatus = Promise.resolve(0);
  #submission: Submission | undefined;

  constructor(tab: LeasedTab) {
    this.#tab = tab;
    const stopNotices = tab.notices.on((notice) => {
      if (notice.notice === 'submitted') this.#submission = notice.submission;
    });
    const stopHappenings = tab.happened.on((happening) => {
      this.seen.push(happening);
      if (happening.kind !== 'arrived' || happening.frameId !== 0) return;
      // Both are needed once the page has loaded, so they go on while it does.
      this.#arrivalStatus = this.#status();
      tab.frames.known
        .find((frame) => !frame.parent && frame.allowed)
        ?.wake()
        .catch(logUnless(['pageGone', 'refused'], 'load the page script'));
    });
    this.#stops = [stopNotices, stopHappenings];
  }

  [Symbol.dispose](): void {
    for (const stop of this.#stops) stop();
  }

  /** Gives up quietly at the limit, and throws when the lease or the call ends. */
  async until<Value>(probe: () => Value | undefined | false, limitMs: number): Promise<Value | undefined> {
    const { input, happened, changed } = this.#tab;
    for (const deadline = performance.now() + limitMs; ; ) {
      this.#tab.requireHeld();
      input.signal?.throwIfAborted();
      const value = probe();
      if (value || performance.now() >= deadline) return value || undefined;
      const { promise, resolve } = Promise.withResolvers<unknown>();
      const stops = [happened.on(resolve), changed.on(() => resolve(null))];
      const timer = setTimeout(resolve, Math.min(250, deadline - performance.now()));
      await promise;
      clearTimeout(timer);
      for (const stop of stops) stop();
    }
  }

  /** Whether a navigation command's reply came, before a dialog or the limit did. */
  async untilSettled(reply: Promise<unknown>): Promise<boolean> {
    let settled = false;
    const noted = reply.then(() => {
      settled = true;
    });
    await Promise.race([noted, this.until(() => settled || this.#tab.control.dialog, ARRIVAL_MS)]);
    return settled;
  }

  /** The happenings that are an effect in themselves. */
  sideEffects(): Finding | undefined {
    const closedTabs = this.seen.map((each) => each.kind === 'download' && each.chromeTab);
    const told = this.seen.filter(
      (each) => inWords(each) && !(each.kind === 'tab' && closedTabs.includes(each.chromeTab)),
    );
    const detail = told
      .slice(0, 4)
      .flatMap((happening, index) => [...(index > 0 ? ['; '] : []), ...(inWords(happening) as Phrase)]);
    const isAlarm = (each: Happening): boolean =>
      each.kind === 'dialog' && each.type === 'alert' && tellsOfError(each.message);
    if (told.some(isAlarm)) return mismatch('validation', ...detail);
    return told[0] && effect(told[0].kind, ...detail);
  }

  /** Waits for the tab that the page is opening, and for whether it is a page or a download. */
  async newTab(): Promise<void> {
    const has = (kind: Happening['kind']): boolean => this.seen.some((each) => each.kind === kind);
    if (has('opening')) await this.until(() => has('tab'), START_MS);
    const mayDownload = this.seen.some((each) => each.kind === 'tab' && each.url.startsWith('http'));
    if (mayDownload) await this.until(() => has('tab settled'), NEW_TAB_MS);
  }

  /** A navigation that ends with no page, no error and nothing else to show for it was answered 204 or 205. */
  noContent(): Finding | undefined {
    const last = this.seen.findLast(({ kind }) => kind === 'leaving' || kind === 'arrived' || kind === 'turned back');
    const wasDropped = last?.kind === 'turned back' && this.seen.some(({ kind }) => kind === 'leaving');
    return wasDropped ? effect('request', 'the site answered with no content, so the page stays') : undefined;
  }

  /** Whether a frame is loading only because it is a part of a page that has just arrived. */
  #isPartOfArrival(frameId: number): boolean {
    if (frameId === 0) return false;
    if (this.seen.some((each) => each.kind === 'arrived' && each.frameId === 0)) return true;
    const firstArrival = this.seen.findIndex(({ kind }) => kind === 'arrived');
    const firstNews = this.seen.findIndex((each) => 'frameId' in each && each.frameId === frameId);
    return firstArrival >= 0 && firstNews > firstArrival;
  }

  /** Follows the navigation of one of these frames, or of any, to its end. Nothing, if none took place. */
  async navigation(frameIds: number[] | undefined, startMs: number): Promise<Finding | undefined> {
    const ours = (happening: Happening): boolean =>
      'frameId' in happening && (frameIds?.includes(happening.frameId) ?? !this.#isPartOfArrival(happening.frameId));
    const last = <Kind extends Happening['kind']>(...kinds: Kind[]) =>
      this.seen.findLast((each) => ours(each) && kinds.includes(each.kind as Kind)) as
        | (Happening & { kind: Kind })
        | undefined;
    const latest = () => last('leaving', 'arrived', 'turned back', 'loaded');
    await this.until(() => last('leaving', 'arrived', 'moved') ?? this.sideEffects(), startMs);
    if (!last('leaving', 'arrived')) return undefined;
    await this.until(
      () => last('leaving', 'arrived', 'turned back', 'moved')?.kind !== 'leaving' || this.#tab.control.dialog,
      ARRIVAL_MS,
    );
    await this.until(
      () =>
        !last('arrived') || (latest()?.kind !== 'arrived' && latest()?.kind !== 'leaving') || this.#tab.control.dialog,
      LOAD_MS,
    );
    const arrived = last('arrived');
    const failure = last('turned back');
    if (
      failure &&
      !failure.error.includes('ABORTED') &&
      !(arrived && this.seen.indexOf(arrived) > this.seen.indexOf(failure))
    ) {
      const status = failure.error.includes('HTTP_RESPONSE') && failure.frameId === 0 ? await this.#status() : 0;
      const reason = status ? `HTTP ${status}` : failure.error.replace('net::', '');
      const needsSignIn = status === 401 || status === 407 || failure.error.includes('AUTH');
      return mismatch('navigation', `the page did not load (${reason})`, needsSignIn ? this.#signInAdvice() : '');
    }
    if (arrived) return this.#arrival(arrived);
    if (failure) await this.until(() => this.sideEffects(), START_MS);
    else if (latest()?.kind === 'leaving' && !last('moved') && !this.#tab.control.dialog) {
      return NO_ANSWER;
    }
    return undefined;
  }

  async #arrival({ frameId, url }: { frameId: number; url: string }): Promise<Finding> {
    const frame = this.#tab.frames.known.find((each) => (frameId === 0 ? !each.parent : each.frameId === frameId));
    const submission = this.#submission;
    const [status, complaint] = await Promise.all([
      frameId === 0 ? this.#arrivalStatus : askIfReadable(frame, (it) => it.call('statusOfDocument')),
      submission && askIfReadable(frame, (it) => it.call('judgeSubmission', submission)),
      this.#tab.announce(),
    ]);
    const detail: Phrase = [
      frameId === 0 ? 'arrived at ' : 'a frame went to ',
      { address: url },
      status ? ` (HTTP ${status})` : '',
    ];
    if (status === 401 && !complaint) detail.push(this.#signInAdvice());
    if (status && status >= 400) return joined(mismatch('navigation', ...detail), complaint ?? undefined) as Finding;
    return joined(complaint ?? undefined, effect('navigation', ...detail)) as Finding;
  }

  #signInAdvice(): string {
    this.#tab.control.chromeQuestion = 'for a name and password';
    return '. The site wants a sign-in, which Chrome asks the person for: use browser_handoff';
  }

  async #status(): Promise<number> {
    const expression = 'performance.getEntriesByType("navigation")[0].responseStatus';
    const answer = await this.#tab
      .cdp('Runtime.evaluate', { expression, silent: true })
      .catch(logUnless(['pageGone', 'refused'], "read the page's status"));
    return Number(answer?.result.value) || 0;
  }
}

const lineOf = (frame: Frame | undefined): number[] =>
  frame ? [frame.parent ? frame.frameId : 0, ...lineOf(frame.parent)] : [];

/** A dialog stops the page and a navigation ends it. Either is the step's answer, not a fault. */
export function isPageStopped(error: unknown): boolean {
  return error instanceof DocumentGone || (error instanceof Refusal && error.code === 'DIALOG_OPEN');
}

/** Nothing, if the frame is not allowed, did not load, has left again or is stopped by a dialog. */
export async function askIfReadable<Answer>(
  frame: Frame | undefined,
  ask: (frame: Frame) => Promise<Answer>,
): Promise<Answer | undefined> {
  if (!frame?.allowed || frame.gone) return undefined;
  try {
    return await ask(frame);
  } catch (error) {
    if (isPageStopped(error) || (error instanceof Refusal && error.code === 'UNAVAILABLE')) return undefined;
    throw error;
  }
}

/** The frame that got each tab's last input. */
export const lastFrames = new WeakMap<LeasedTab, Frame>();

interface Sending {
  frame: Frame;
  send(): Promise<unknown>;
  conclude(mayLeave: boolean): Promise<Conclusion>;
  /** The step is judged by a state that is read back, and what else it set off is only mentioned. */
  readsBack?: boolean;
}

/** Sends a step's input once, and gathers the page's verdict and the tab's happenings into one finding. */
export async function sendAndJudge(
  tab: LeasedTab,
  { frame, send, conclude, readsBack }: Sending,
): Promise<Finding | Withheld> {
  const others = readsBack
    ? []
    : tab.frames.known.filter((other) => other !== frame && other.isAwake && other.allowed).slice(0, MAX_BESIDE);
  await Promise.all(others.map((other) => orNothing(other.call('armBeside'), BESIDE_MS)));
  using followUp = new FollowUp(tab);
  using blockers = new Blockers(tab);
  lastFrames.set(tab, frame);
  relayRequestsTo(frame);
  const sentBefore = tab.input.sent;
  const unlessStopped = (error: unknown): undefined => {
    if (tab.control.isOpeningApp && tab.state === 'held' && tab.input.sent > sentBefore) return undefined;
    if (!isPageStopped(error) || (tab.input.sent === sentBefore && !followUp.seen[0])) throw error;
    return undefined;
  };
  let verdict = await send()
    .then(() => conclude(true))
    .catch(unlessStopped);
  if (typeof verdict === 'object' && 'code' in verdict) return verdict;

  const onItsWay = verdict === 'leaving' || (!verdict && !tab.control.dialog);
  const navigation = await followUp.navigation(
    verdict === 'leaving' ? undefined : lineOf(frame),
    onItsWay ? START_MS : 0,
  );
  await followUp.newTab();
  await tab.ready;
  const beyond = joined(navigation, followUp.sideEffects());
  const noContent = verdict === 'leaving' ? followUp.noContent() : undefined;
  if (verdict === 'leaving' && !beyond) verdict = await conclude(false).catch(unlessStopped);
  if (typeof verdict !== 'object') {
    const lost: Finding = {
      finding: 'unknown',
      evidence: 'none',
      detail: [readsBack ? 'The result could not be read back' : 'Its page went away'],
    };
    if (!beyond && frame.parent && frame.gone && !readsBack) return effect('change', 'its frame closed');
    return (readsBack || !beyond ? joined(lost, beyond) : beyond) as Finding;
  }
  if ('code' in verdict) return verdict;
  const found = await blockers.resolve(await withLateWrites(tab, frame, verdict));
  if (readsBack || found.evidence === 'refusal') return joined(found, beyond) as Finding;
  if (beyond || found.finding !== 'nothing') return beyond ?? found;
  if (noContent) return noContent;
  const beside = await Promise.all(
    others.map((other) =>
      other.call('concludeBeside').catch(logUnless(['pageGone', 'refused'], 'read the effects in another frame')),
    ),
  );
  return followUp.sideEffects() ?? beside.find(Boolean) ?? found;
}

/** A write that the page script heard of only after its verdict still decides the step. */
async function withLateWrites(tab: LeasedTab, frame: Frame, verdict: PageFinding): Promise<PageFinding> {
  const hasFailed = verdict.finding === 'mismatch' || verdict.finding === 'unknown';
  if (hasFailed || !(await hasRelayedWrite(tab, frame))) return verdict;
  return (await askIfReadable(frame, (page) => page.call('concludeAfterExpect'))) ?? verdict;
}

export function joined(first: Finding | undefined, second: Finding | undefined): Finding | undefined {
  return first && second ? { ...first, detail: [...first.detail, '; ', ...second.detail] } : (first ?? second);
}
