// What the plugin's two halves say to each other. The web half imports nothing else from the server's side.
import type { AccessMode } from '../../runtime/protocol/client-link.ts';
import type { Switches } from './switches.ts';

export const NAMESPACE = 'reins';
export const ROUTE = `/api/${NAMESPACE}`;

export interface Attachment {
  attachmentId: string;
  mediaType: string;
  bytes: number;
  width: number;
  height: number;
  name?: string;
}

export interface TabLabel {
  id: string;
  title: string;
  site: string;
}

/** Stored with each tool result for its row, so it is read by later versions too. The model never sees it. */
export interface RowMeta {
  version: 1;
  /** When the call ended, which is where the inspector opens. */
  at: number;
  tab?: TabLabel;
  screenshot?: Attachment;
}

export interface WindowReport {
  window: string;
  conversation: string | null;
  /** When the person last turned to this window, or 0 if they never have. */
  focusedAt: number;
}

/** The card's state. It holds no secret and says nothing of any tab. */
export interface CardState {
  version: string;
  broker:
    | { error: string }
    | { version: string; accessMode: AccessMode; browsers: { name: string; version: string }[]; rejected: string[] };
  switches: Switches;
  /** Our tool names that another plugin has taken. */
  conflicts: string[];
  settingsError?: string;
}

export interface Endpoints {
  state(payload: null): CardState;
  change(payload: Partial<Switches>): CardState;
  conflicted(payload: null): boolean;
  window(payload: WindowReport): null;
  closed(payload: { window: string }): null;
  /** Ids only. The header finds their titles in the conversation itself. */
  held(payload: { conversation: string }): { tab: string; state: string }[];
  /** Ids only: the conversation's tabs in the agent's own browser, and how many leases it has anywhere. */
  watchable(payload: { conversation: string }): { own: string[]; leases: number };
  /** The address of the conversation's live view, which only `embedder` may frame. */
  liveView(payload: { conversation: string; embedder: string }): string;
  stop(payload: { conversation: string }): null;
  /** A data URL, for whoever has the attachment's content hash from the conversation. */
  screenshot(payload: Attachment): string;
}
