// Keeps track of whose doing the page's current task is, and hands each change to the step that caused it.
import { askedForApp, isAppLink } from '../../../runtime/common/app-links.ts';
import { HOOK_ORDER, HOOK_REPORT, type HookOrder, type HookReport, unhookedId } from '../hook/messages.ts';
import { elementOf, noteAmbient, startHistory } from './ambient.ts';
import { setRecentSteps } from './changing.ts';
import { noteDeparture } from './submission.ts';
import type { Watch } from './watch.ts';

const REMEMBERED_STEPS = 20;
const LATE_MS = 30_000;
const RECENT_MS = 10_000;
const REMEMBERED_REQUESTS = 100;
const SAME_REQUEST_MS = 50;
const RECORDS_AT_ONCE = 400;

/** Events that follow from an input without being one. */
const SEQUELS = [
  'input',
  'change',
  'submit',
  'formdata',
  'invalid',
  'reset',
  'beforetoggle',
  'dragstart',
  'drop',
  'dragend',
  'paste',
  'cut',
];
const FOCUS = ['blur', 'focus', 'change'];
/** Changes that are no mutation, and come in a task of their own. */
const UNTRACED = ['scroll', 'play', 'pause', 'volumechange', 'fullscreenchange'];

let watches: Watch[] = [];
/** `foreign` is known not to be ours; `undefined` is not known at all. */
let cause: Watch | 'foreign' | undefined;
let turn = 0;
/** The requests that the hook saw while no step's code ran, such as a poll's. */
let pageRequests: Array<{ url: string | undefined; at: number }> = [];
let roots = new WeakSet<Node>();
let connection = new AbortController();
let resting: ReturnType<typeof setTimeout> | undefined;

const observer = new MutationObserver(sort);
const order = (detail: HookOrder): unknown => dispatchEvent(new CustomEvent(HOOK_ORDER, { detail }));

export const allWatches = (): readonly Watch[] => watches;

/** The step that is being sent or judged. */
export function openWatch(): Watch | undefined {
  const watch = watches.at(-1);
  return watch?.answered ? undefined : watch;
}

function sort(all: MutationRecord[]): void {
  const records = all.slice(0, RECORDS_AT_ONCE).filter((record) => !isOurOverlay(record));
  if (records.length === 0) return;
  if (typeof cause === 'object') {
    cause.noteOwn(records);
    return;
  }
  const unclaimed = (cause ? undefined : openWatch()?.noteUntraced(records)) ?? records;
  if (unclaimed.length > 0) noteAmbient(new Set(unclaimed.flatMap((record) => elementOf(record) ?? [])));
}

function isOurOverlay({ target, addedNodes, removedNodes }: MutationRecord): boolean {
  return [target, addedNodes[0], removedNodes[0]].some(
    (node) => node?.nodeName === 'REINS-PRESENCE' || (node instanceof HTMLLinkElement && node.relList.contains('icon')),
  );
}

export function flush(): void {
  sort(observer.takeRecords());
}

/** Lasts to the end of this task, promises included: the task that ends it goes before the page's own timers. */
export function enter(next: Watch | 'foreign' | undefined): void {
  if (next !== cause) {
    flush();
    if (typeof cause === 'object') cause.left();
    cause = next;
    if (typeof cause === 'object') cause.entered();
  }
  const mine = ++turn;
  if (next) void scheduler.postTask(() => mine === turn && enter(undefined), { priority: 'user-blocking' });
}

export function watchTree(root: Node): void {
  if (roots.has(root)) return;
  roots.add(root);
  const all = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };
  observer.observe(root, all);
  // Few of these events leave a shadow root.
  const source = root === document ? window : root;
  const options = { capture: true, passive: true, signal: connection.signal };
  for (const type of new Set([...SEQUELS, ...FOCUS])) source.addEventListener(type, onFollowUp, options);
  for (const type of ['transitionend', 'animationend']) source.addEventListener(type, onAnimationEnd, options);
  for (const type of UNTRACED) source.addEventListener(type, onUntraced, options);
}

function onFollowUp(event: Event): void {
  const watch = typeof cause === 'object' ? cause : openWatch();
  if (!watch?.reached) return;
  // The press moves the focus, and what the old field and the button then do to their looks is not the click's effect.
  if (FOCUS.includes(event.type) && watch.isMovingFocus) enter('foreign');
  if (!SEQUELS.includes(event.type) || cause === 'foreign' || (!cause && !event.isTrusted)) return;
  enter(watch);
  watch.noteEvent(event);
}

/** What a page does when a popup has faded in or out belongs to the step that set it fading. */
function onAnimationEnd({ type, target, isTrusted }: Event): void {
  if (!isTrusted || !(target instanceof Element)) return;
  const starter = watches.findLast((watch) => watch.hasJustTouched(target));
  if (starter && !cause) enter(starter);
  if (!starter && cause !== 'foreign' && openWatch()?.wasAnimating(target)) disownEvent(type);
}

/** The handlers of the current event are not the step's doing. What else the page runs in this frame still may be. */
function disownEvent(type: string): void {
  const before = cause;
  const resume = (): void => enter(before);
  enter('foreign');
  addEventListener(type, resume, { once: true });
  // The page may stop the event on its way up.
  void scheduler.postTask(() => removeEventListener(type, resume), { priority: 'user-blocking' });
}

function onUntraced(event: Event): void {
  const element = event.target instanceof Element ? event.target : document.documentElement;
  if (!openWatch()?.noteMovement(event.type, element) && event.type === 'scroll') noteAmbient([element]);
}

const FOLLOW_UPS = ['running', 'cleared', 'response', 'response body', 'response read', 'socket message'] as const;

/** A report on work that was started earlier, and so belongs to whichever step started it. */
function isFollowUp(report: HookReport): report is HookReport & { kind: (typeof FOLLOW_UPS)[number] } {
  return FOLLOW_UPS.some((kind) => kind === report.kind);
}

/** Pages often print, or call another app, once something has loaded. That cannot be traced. */
function recentWatch(): Watch | undefined {
  return watches.findLast(({ reached }) => reached > 0 && performance.now() - reached < RECENT_MS);
}

function onNavigate(event: NavigateEvent): void {
  const { url } = event.destination;
  const asking = isAppLink(url) && event.cancelable ? recentWatch() : undefined;
  if (asking) {
    // Chrome would start a program, or put up a question that holds the tab until the person answers.
    event.preventDefault();
    asking.work.leaveToPerson(askedForApp(url), 'opened');
    return;
  }
  const watch = openWatch();
  if (typeof cause === 'object') cause.noteEvent(event);
  else if (watch?.scriptSubmitUntil) watch.noteEvent(event);
  if (watch?.reached && !event.destination.sameDocument) noteDeparture(watch, event);
}

function onReport(event: Event): void {
  const report: HookReport = JSON.parse((event as CustomEvent<string>).detail);
  const own = typeof cause === 'object' ? cause : undefined;
  if (report.kind === 'request' && !own) {
    const url = URL.parse(report.url, document.baseURI)?.href;
    pageRequests = [...pageRequests.slice(-REMEMBERED_REQUESTS), { url, at: Date.now() }];
  }
  if (report.kind === 'unhooked response') {
    const starter = watches.findLast(({ work }) => work.started(report.id));
    if (!starter) return;
    event.preventDefault();
    enter(starter);
    starter.work.note({ ...report, kind: 'response' });
  } else if (isFollowUp(report)) {
    const starter = watches.findLast(({ work }) => work.started(report.id));
    if (report.kind === 'running' || report.kind === 'response') enter(starter ?? 'foreign');
    starter?.work.note(report);
  } else if (own) {
    event.preventDefault();
    own.work.note(report);
    if (report.kind === 'copied') reinsSentinel.tell({ notice: 'copied', text: report.text });
  } else if (report.kind === 'request' && !cause) {
    if (openWatch()?.work.adopt(report)) event.preventDefault();
  } else if (report.kind === 'print') {
    const watch = recentWatch();
    if (watch) event.preventDefault();
    watch?.work.note(report);
  } else if (report.kind === 'error' && !cause) {
    // A rejected promise is reported a task after the code that left it.
    const watch = openWatch();
    if (watch?.ranJustNow) watch.work.note(report);
  }
}

/** What Chrome says of a fetch. `at` is when it began, and `status` is null if the page called it off. */
export type NetworkEvent =
  { kind: 'sent'; url: string; method: string; at: number } | { kind: 'ended'; url: string; status: number | null };

/** Gives a fetch that the hook missed to the step whose code was running when it began. */
export function noteNetworkEvent(event: NetworkEvent): void {
  const id = unhookedId(event.url);
  if (event.kind === 'sent') {
    const { url, method, at } = event;
    // The clock alone cannot tell a step's request from a poll that comes just before or after it.
    if (pageRequests.some((each) => each.url === url && Math.abs(each.at - at) < SAME_REQUEST_MS)) return;
    const starter = watches.findLast((watch) => watch.wasRunningAt(at));
    if (starter && !starter.work.requests.wasReported(url))
      starter.work.note({ kind: 'request', id, url, method, manner: 'plain', body: '' });
    return;
  }
  const work = watches.findLast((watch) => watch.work.started(id))?.work;
  if (!work?.requests.isUnanswered(id)) return;
  const { status } = event;
  work.note(status === null ? { kind: 'cleared', id } : { kind: 'response', id, status, bodyFollows: false });
  // The page may not have seen the answer yet.
  work.note({ kind: 'relayed' });
}

export function begin(watch: Watch): void {
  enter(undefined);
  flush();
  const open = openWatch();
  if (open) open.answered = true;
  watches = [...watches.slice(1 - REMEMBERED_STEPS), watch];
  setRecentSteps(watches);
  listenToHook();
}

/** Has the hook report for a while. */
export function listenToHook(): void {
  order('listen');
  clearTimeout(resting);
  resting = setTimeout(() => order('rest'), LATE_MS);
}

export function forgetSteps(): void {
  watches = [];
  setRecentSteps(watches);
  cause = undefined;
}

export function startWatching(): void {
  const { signal } = connection;
  startHistory();
  watchTree(document);
  addEventListener(HOOK_REPORT, onReport, { signal });
  navigation.addEventListener('navigate', onNavigate, { signal });
}

export function stopWatching(): void {
  forgetSteps();
  order('leave');
  observer.disconnect();
  connection.abort();
  connection = new AbortController();
  roots = new WeakSet();
}
