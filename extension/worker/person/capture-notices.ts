// Keeps a notice in a tab that is being captured and is not leased. A lease's own notice tells of a capture itself.
import { words } from '../../ui/popup-text.ts';
import { captures } from '../dev/captures.ts';
import { leases } from '../leases.ts';
import { changed, onChange } from './changes.ts';
import { Presence } from './presence.ts';

const presences = new Map<number, Presence>();

function draw(): void {
  const unleased = captures.running.filter(({ tabId }) => !leases.onTab(tabId));
  for (const [tabId, presence] of presences) {
    if (unleased.some((capture) => capture.tabId === tabId)) continue;
    presence.end();
    presences.delete(tabId);
  }
  for (const { tabId, label } of unleased) {
    const presence = presences.get(tabId) ?? new Presence(tabId, () => captures.runningIn(tabId)?.end('person'));
    presences.set(tabId, presence);
    const buttons = { resume: null, stop: words.stopRecording, move: words.move };
    presence.show({ holder: 'person', title: words.yours, detail: words.recordedBy(label), ...buttons });
  }
}

export function showCaptures(): void {
  captures.changed.on(changed);
  onChange(draw);
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameType }) => {
    if (frameType === 'outermost_frame') presences.get(tabId)?.enter();
  });
}
