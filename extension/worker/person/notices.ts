// Keeps a notice in each leased tab, and tells the person when an agent hands one over.

import type { Notice } from '../../page/presence/messages.ts';
import { stepInWords, words } from '../../ui/popup-text.ts';
import { stepBegun } from '../act/steps.ts';
import { captures } from '../dev/captures.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { changed, onChange } from './changes.ts';
import { notify, showPopup, showTab } from './notifications.ts';
import { Presence } from './presence.ts';
import { openQuestions } from './questions.ts';

const lastSteps = new WeakMap<LeasedTab, string>();
const presences = new Map<LeasedTab, Presence>();

export const resume = ({ broker, lease }: LeasedTab): void => broker.notify('person.resumed', { lease });

function noticeFor(tab: LeasedTab): Notice {
  const { state, label, request } = tab;
  const buttons = { stop: words.stop, move: words.move };
  const capture = captures.runningIn(tab.id);
  const recorded = capture && words.recordedBy(capture.label);
  if (state === 'yielded') {
    const [title, detail, resume] = request
      ? [words.needsHelp(label), recorded ? `${recorded}. ${request}` : request, words.continue]
      : [words.yours, recorded ?? words.paused(label), words.resume];
    return { holder: 'person', title, detail, resume, ...buttons };
  }
  const asking = openQuestions().some((question) => question.label === label);
  const detail = state === 'blocked' ? words.blocked : asking ? words.waitingForAnswer : lastSteps.get(tab);
  const title = words.inControl(label) + (capture ? ` · ${words.recording}` : '');
  return { holder: 'agent', title, detail: detail ?? words.takeOver, ...buttons };
}

function showNoticeIn(tab: LeasedTab): void {
  // A headless browser of the agent's is seen through the live view, which has its own notice and pointer.
  if (link.own && navigator.userAgent.includes('Headless')) return;
  let outsidePage: AbortController | undefined;
  const presence = new Presence(tab.id, (report) => {
    if (report === 'stop') leases.stop('notice', [tab]);
    else if (report === 'resume') resume(tab);
    else if (!outsidePage) {
      // A page can always draw last in its own window, so the notice moves to where no page can draw.
      outsidePage = new AbortController();
      notify(words.inControl(tab.label), words.noticeHidden, showPopup, outsidePage.signal);
    }
  });
  presences.set(tab, presence);
  tab.input.pointed.on((kind, point) => presence.pulse({ kind, ...point }));
  tab.happened.on((happening) => happening.kind === 'arrived' && happening.frameId === 0 && presence.enter());

  let handoff: { request: string; over: AbortController } | undefined;
  tab.changed.on(() => {
    const request = tab.state === 'yielded' ? tab.request : null;
    if (request !== handoff?.request) {
      handoff?.over.abort();
      handoff = request ? { request, over: new AbortController() } : undefined;
      if (handoff) notify(words.needsHelp(tab.label), handoff.request, () => showTab(tab.id), handoff.over.signal);
    }
    lastSteps.delete(tab);
    if (tab.state === 'ended') outsidePage?.abort();
    if (tab.state === 'ended' && presences.delete(tab)) presence.end();
    changed();
  });
  changed();
}

export function keepNotices(): void {
  leases.added.on(showNoticeIn);
  stepBegun.on((tab, action, target) => {
    lastSteps.set(tab, stepInWords(action, target?.name ?? ''));
    changed();
  });
  onChange(() => {
    for (const [tab, presence] of presences) presence.show(noticeFor(tab));
  });
}
