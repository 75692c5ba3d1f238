/** The hook reports on the first event, and is told to go on the second. Details are JSON, which crosses worlds. */
export const HOOK_REPORT = 'reins-hook-report';
export const HOOK_ORDER = 'reins-hook-order';

export type HookOrder = 'listen' | 'rest' | 'leave';

/** A request that the hook did not see begin goes by its address. */
export const unhookedId = (url: string): string => `unhooked ${url}`;

export interface RequestReport {
  kind: 'request';
  id: string;
  method: string;
  url: string;
  /** `opaque` cannot see its answer, and `keepalive` may outlive the page. Statistics are sent in these ways. */
  manner: 'plain' | 'opaque' | 'keepalive';
  /** The start of the body, where that is text. */
  body: string;
}

/** The page script cancels a report to say that our input caused what it tells of. */
export type HookReport =
  | { kind: 'timer'; id: string; delay: number }
  | RequestReport
  /** `status` 0 is a request that got no answer. */
  | { kind: 'response'; id: string; status: number; bodyFollows: boolean }
  /** The page has a response to a request that the hook did not see begin. */
  | { kind: 'unhooked response'; id: string; status: number; bodyFollows: boolean }
  | { kind: 'response body'; id: string; text: string }
  /** The page looked at the status or the body of this response. */
  | { kind: 'response read'; id: string }
  | { kind: 'socket sent'; id: string; url: string }
  | { kind: 'socket message'; id: string; text: string }
  | { kind: 'socket closed'; url: string }
  /** The work with this id goes on now; with no id, work that our input did not start. */
  | { kind: 'running'; id?: string }
  | { kind: 'cleared'; id: string }
  | { kind: 'relayed' }
  | { kind: 'error'; message: string }
  | { kind: 'copied'; text: string }
  | { kind: 'print' }
  /** The page called off its own navigation. */
  | { kind: 'stopped' };
