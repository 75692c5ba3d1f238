import type { Control } from './control.ts';
import { pause } from './signal.ts';

const LOAD_MS = 10_000;
const POLL_MS = 25;

/** A tab with no size takes no input, even under emulation. Only being shown gives it one, and that loads it too. */
async function showBriefly(id: number, windowId: number): Promise<void> {
  const [front] = await chrome.tabs.query({ windowId, active: true });
  await chrome.tabs.update(id, { active: true });
  if (front?.id) await chrome.tabs.update(front.id, { active: true });
}

/** Chrome unloads idle tabs to save memory. Such a tab keeps its place and address, but has no page. */
export async function loadIfDiscarded(id: number, control: Control): Promise<void> {
  const { discarded, status, width, windowId } = await chrome.tabs.get(id);
  if (!discarded) return;
  // Or the reload would be taken for the person's.
  control.pageIsNavigating = true;
  if (width === 0) await showBriefly(id, windowId);
  else if (status !== 'loading') await chrome.tabs.reload(id);
  const deadline = performance.now() + LOAD_MS;
  while ((await chrome.tabs.get(id)).status !== 'complete' && performance.now() < deadline) await pause(POLL_MS);
}
