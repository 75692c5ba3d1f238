// Keeps a notice in a tab that has no lease, while it is being captured or its conversation waits for the person.
// A lease's own notice tells of a capture itself.
import { logUnless } from '../../../runtime/common/log.ts';
import type { Overview } from '../../../runtime/protocol/person-link.ts';
import type { Notice, Report } from '../../page/presence/messages.ts';
import { words } from '../../ui/popup-text.ts';
import { captures } from '../dev/captures.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { changed, onChange } from './changes.ts';
import { told } from './overview.ts';
import { Presence } from './presence.ts';

type Pause = Overview['pauses'][number];

const presences = new Map<number, Presence>();
/** The tabs in which the person has closed a pause's notice, or gone to another page. */
const dismissed = new Set<number>();

const pauses = (): Pause[] => told.overview?.pauses ?? [];
const pauseIn = (tabId: number): Pause | undefined => pauses().find(({ chromeTabs }) => chromeTabs.includes(tabId));

function noticeFor(tabId: number): Notice | undefined {
  if (leases.onTab(tabId)) return undefined;
  const { move, close } = words;
  const capture = captures.runningIn(tabId);
  if (capture) {
    const detail = words.recordedBy(capture.label);
    return { holder: 'person', title: words.yours, detail, stop: words.stopRecording, move };
  }
  const pause = pauseIn(tabId);
  if (!pause || dismissed.has(tabId)) return undefined;
  if (pause.why === 'awaitsMessage')
    return { holder: 'nobody', title: words.mayGoOn(pause.label), detail: words.awaitsMessage, move, close };
  const title = words.youStopped(pause.label);
  return { holder: 'nobody', title, detail: words.untilAllowed, resume: words.allowAgain, move, close };
}

function dismiss(tabId: number): void {
  if (!pauseIn(tabId)) return;
  dismissed.add(tabId);
  changed();
}

function obey(tabId: number, report: Report): void {
  const scope = pauseIn(tabId)?.scope;
  if (report === 'close') dismiss(tabId);
  else if (report !== 'resume') captures.runningIn(tabId)?.end('person');
  else if (scope) link.broker?.call('person.allowed', { scope }).catch(logUnless('disconnected', 'lift a Stop'));
}

function draw(): void {
  for (const tabId of dismissed) if (!pauseIn(tabId)) dismissed.delete(tabId);
  const candidates = [...captures.running.map(({ tabId }) => tabId), ...pauses().flatMap((pause) => pause.chromeTabs)];
  for (const tabId of new Set([...presences.keys(), ...candidates])) {
    const notice = noticeFor(tabId);
    if (notice) {
      const presence = presences.get(tabId) ?? new Presence(tabId, (report) => obey(tabId, report));
      presences.set(tabId, presence);
      presence.show(notice);
    } else {
      presences.get(tabId)?.end();
      presences.delete(tabId);
    }
  }
}

export function keepUnleasedNotices(): void {
  captures.changed.on(changed);
  onChange(draw);
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameType }) => {
    if (frameType !== 'outermost_frame') return;
    dismiss(tabId);
    presences.get(tabId)?.enter();
  });
}
