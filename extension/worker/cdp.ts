import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { logUnless, reportedToCaller } from '../../runtime/common/log.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** `session` names a cross-site frame's session. Input always goes to the tab's own. */
export type Cdp = <Method extends keyof Commands>(
  method: Method,
  params?: Commands[Method]['paramsType'][0],
  session?: string,
) => Promise<Commands[Method]['returnType']>;

export type CdpEvent = {
  [Method in keyof Events]: { method: Method; params: Events[Method][0]; session?: string };
}[keyof Events];

/** One reason to have the debugger on a tab, such as a lease. */
export interface DebuggerUser {
  /** A new cross-site frame waits until this user has heard of it and sent its commands. */
  readonly holdsNewFrames?: boolean;
  onEvent(event: CdpEvent): void;
  /** Chrome ended the attachment. */
  onDetach(reason: string): void;
}

/** Chrome allows one attachment to a tab, so its users share it. It ends with the last of them. */
const users = new Map<number, Set<DebuggerUser>>();
/** Chrome announces a frame's session once, so a user that comes later is told from here. */
const announced = new Map<number, Map<string, CdpEvent>>();
const pending = new Map<number, Promise<unknown>>();

function inOrder(tabId: number, work: () => Promise<void>): Promise<void> {
  const done = (pending.get(tabId) ?? Promise.resolve()).then(work);
  const last = done.catch(reportedToCaller).finally(() => pending.get(tabId) === last && pending.delete(tabId));
  pending.set(tabId, last);
  return done;
}

export function attach(tabId: number, user: DebuggerUser): Promise<void> {
  return inOrder(tabId, async () => {
    if (!users.has(tabId)) {
      announced.set(tabId, new Map());
      // An attachment outlives the worker that made it.
      await chrome.debugger.attach({ tabId }, '1.3').catch(async (error: Error) => {
        if (!error.message.includes('already attached')) throw error;
        await chrome.debugger.detach({ tabId });
        await chrome.debugger.attach({ tabId }, '1.3');
      });
    }
    users.set(tabId, (users.get(tabId) ?? new Set()).add(user));
    for (const event of announced.get(tabId)?.values() ?? []) user.onEvent(event);
  });
}

export function detach(tabId: number, user: DebuggerUser): Promise<void> {
  return inOrder(tabId, async () => {
    const sharing = users.get(tabId);
    if (!sharing?.delete(user) || sharing.size > 0) return;
    users.delete(tabId);
    announced.delete(tabId);
    await chrome.debugger.detach({ tabId }).catch(logUnless(['pageGone', 'offLimits'], 'detach the debugger'));
  });
}

export function cdpOn(tabId: number): Cdp {
  return (method, params, sessionId) =>
    chrome.debugger.sendCommand({ tabId, sessionId }, method, params as never) as never;
}

/** Gives each cross-site frame below this session a session of its own. */
export function followFrames(tabId: number, session?: string): Promise<unknown> {
  const waitForDebuggerOnStart = [...(users.get(tabId) ?? [])].some(({ holdsNewFrames }) => holdsNewFrames);
  const params = { autoAttach: true, flatten: true, waitForDebuggerOnStart, filter: [{ type: 'iframe' }] };
  return cdpOn(tabId)('Target.setAutoAttach', params, session);
}

function relay(tabId: number, event: CdpEvent): void {
  for (const user of users.get(tabId) ?? []) user.onEvent(event);
  const { method, params } = event;
  if (method === 'Target.detachedFromTarget') announced.get(tabId)?.delete(params.sessionId);
  if (method !== 'Target.attachedToTarget') return;
  announced.get(tabId)?.set(params.sessionId, { method, params: { ...params, waitingForDebugger: false } });
  if (params.waitingForDebugger)
    cdpOn(tabId)('Runtime.runIfWaitingForDebugger', undefined, params.sessionId).catch(
      logUnless('pageGone', 'let a new frame start'),
    );
}

export function listenToDebugger(): void {
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId: session }, method, params) => {
    relay(tabId, { method, params, session } as CdpEvent);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const sharing = users.get(tabId) ?? [];
    users.delete(tabId);
    announced.delete(tabId);
    for (const user of sharing) user.onDetach(reason);
  });
  // Let go of whatever an earlier worker left attached. This fails harmlessly on other debuggers' tabs.
  void chrome.debugger.getTargets().then((targets) => {
    for (const { attached, tabId } of targets) {
      if (!attached || tabId === undefined) continue;
      void inOrder(tabId, async () =>
        users.has(tabId)
          ? undefined
          : chrome.debugger
              .detach({ tabId })
              .catch(logUnless(['pageGone', 'offLimits'], "detach an earlier worker's debugger")),
      );
    }
  });
}
