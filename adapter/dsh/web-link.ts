// What the plugin's two halves say to each other. The web half imports nothing else from the server's side.
import type { Language, Wording } from '../../runtime/common/languages.ts';
import type { AccessMode, Pause } from '../../runtime/protocol/client-link.ts';
import type { Yes } from '../../runtime/protocol/question.ts';
import type { Switches } from './switches.ts';

export const NAMESPACE = 'reins';
export const ROUTE = `/api/${NAMESPACE}`;

/** Goes before each tool's name while another plugin has one of the usual names. */
export const TOOL_PREFIX = `${NAMESPACE}_`;

export const ANSWER_LABELS: Record<Yes | 'no', Wording> = {
  once: { en: 'Allow once', zh: '允许一次' },
  conversation: { en: 'Allow for this conversation', zh: '本次对话内允许' },
  always: { en: 'Always allow', zh: '始终允许' },
  no: { en: 'Reject', zh: '拒绝' },
};

export type WiderYes = Exclude<Yes, 'once'>;

/** A question that waits in DSH's prompt, with the answers that the prompt lacks. */
export interface OpenQuestion {
  id: string;
  offers: WiderYes[];
}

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
  language?: Language;
}

/** The card's state. It holds no secret and says nothing of any tab. */
export interface CardState {
  version: string;
  /** What to type in place of `reins`. */
  command: string;
  broker:
    | { error: string }
    | {
        version: string;
        accessMode: AccessMode;
        browsers: { name: string; profile?: string; version: string }[];
        rejected: string[];
      };
  switches: Switches;
  /** Our tool names that another plugin has taken. */
  conflicts: string[];
  settingsError?: string;
}

export interface Endpoints {
  state(payload: null): CardState;
  change(payload: Partial<Switches>): CardState;
  /** Gives the site as it was saved. */
  allowSite(payload: { site: string }): string;
  conflicted(payload: null): boolean;
  question(payload: { callId: string }): OpenQuestion | null;
  answer(payload: { id: string; answer: WiderYes }): null;
  /** The inspector's address, for a page that cannot open a link to its own origin. */
  inspectorLink(payload: { conversation: string; at: string }): string;
  window(payload: WindowReport): null;
  closed(payload: { window: string }): null;
  /** Ids only. The header finds their titles in the conversation itself. */
  held(payload: { conversation: string }): { leases: { tab: string; state: string }[]; pause: Pause | null };
  /** Ids only: the conversation's tabs in the agent's own browser, and how many leases it has anywhere. */
  watchable(payload: { conversation: string }): { own: string[]; leases: number };
  /** The address of the conversation's live view, which only `embedder` may frame. */
  liveView(payload: { conversation: string; embedder: string }): string;
  stop(payload: { conversation: string }): null;
  /** Lifts a Stop, and gives back the tabs that the person took. */
  resume(payload: { conversation: string }): null;
  /** A data URL, for whoever has the attachment's content hash from the conversation. */
  screenshot(payload: Attachment): string;
}
