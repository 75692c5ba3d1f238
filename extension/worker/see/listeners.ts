// No script can list what `addEventListener` added. The debugger can, so it has those elements answer the probe too.
import { HANDLER_PROBE, PRESS_EVENTS } from '../../../runtime/common/handler-probe.ts';
import { logUnless } from '../../../runtime/common/log.ts';
import type { Frame } from '../frames.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { orNothing } from './subframes.ts';

/** The debugger lists a whole document's listeners or none, and a large one can have thousands. */
const SMALL_DOCUMENT = `document.getElementsByTagName('*')[3000] ? null : document`;
const NEW_PER_LOOK = 300;
const MAX_SESSIONS = 4;
const TIME_MS = 2000;
const objectGroup = 'reins-listeners';

const ANSWER_PROBES = `(...nodes) => {
  for (const node of nodes) node.addEventListener('${HANDLER_PROBE}', (event) => event.composedPath()[0] === node && event.preventDefault());
}`;

/** The nodes that already answer, as `session/node`, for each top document. */
const answering = new WeakMap<Frame, Set<string>>();

/** Says whether it got to all of them. An element that is missed is shown as text, which can still be clicked. */
export async function revealListeners(tab: LeasedTab, top: Frame): Promise<boolean> {
  if (!top.allowed) return true;
  const known = answering.get(top) ?? new Set();
  answering.set(top, known);
  const pierce = tab.frames.known.every(({ allowed }) => allowed);
  const sessions = [undefined, ...(pierce ? [...tab.control.sessions].slice(0, MAX_SESSIONS) : [])];
  const done = await Promise.all(sessions.map((session) => orNothing(revealIn(tab, session, pierce, known), TIME_MS)));
  const skipsFrames = pierce
    ? tab.control.sessions.size > MAX_SESSIONS
    : tab.frames.known.some(({ parent, allowed }) => parent && allowed);
  return done.every(Boolean) && !skipsFrames;
}

async function revealIn(
  tab: LeasedTab,
  session: string | undefined,
  pierce: boolean,
  known: Set<string>,
): Promise<boolean> {
  const { objectId } = (await tab.cdp('Runtime.evaluate', { expression: SMALL_DOCUMENT, silent: true }, session))
    .result;
  if (!objectId) return false;
  const { listeners } = await tab.cdp('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce }, session);
  const listening = new Set(
    listeners.flatMap(({ type, backendNodeId }) => (PRESS_EVENTS.includes(type) && backendNodeId) || []),
  );
  const unknown = [...listening].filter((node) => !known.has(`${session}/${node}`));
  const fresh = unknown.slice(0, NEW_PER_LOOK);
  if (fresh.length === 0) return true;
  for (const node of fresh) known.add(`${session}/${node}`);
  const resolved = await Promise.all(
    fresh.map((backendNodeId) =>
      tab
        .cdp('DOM.resolveNode', { backendNodeId, objectGroup }, session)
        .catch(logUnless(['pageGone', 'refused'], 'find an element that has a listener')),
    ),
  );
  const ids = resolved.flatMap((each) => each?.object.objectId ?? []);
  // One call takes the objects of one frame, whose ids differ only in their last number.
  const calls = [...Map.groupBy(ids, (id) => id.replace(/\d+$/, '')).values()].map((inFrame) => ({
    objectId: inFrame[0],
    functionDeclaration: ANSWER_PROBES,
    arguments: inFrame.map((id) => ({ objectId: id })),
    silent: true,
  }));
  await Promise.all(calls.map((call) => tab.cdp('Runtime.callFunctionOn', call, session)));
  tab
    .cdp('Runtime.releaseObjectGroup', { objectGroup }, session)
    .catch(logUnless(['pageGone', 'refused'], 'release the elements that have listeners'));
  return fresh.length === unknown.length;
}
