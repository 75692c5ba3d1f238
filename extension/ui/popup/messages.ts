// What the worker and the popup say to each other.
import * as z from 'zod';
import type { AccessMode } from '../../../runtime/protocol/client-link.ts';
import type { Overview, RecentStep } from '../../../runtime/protocol/person-link.ts';
import { Answer, type Question } from '../../../runtime/protocol/question.ts';

export interface TabInUse {
  lease: string;
  chromeTab: number;
  title: string;
  label: string;
  state: 'held' | 'interrupted' | 'handedOff' | 'blocked';
  /** What the agent asks of the person in a handoff. */
  request: string | null;
}

export interface OpenQuestion extends Question {
  id: string;
  label: string;
}

export interface View extends Pick<Overview, 'allowedOrigins' | 'alwaysOrigins' | 'grants' | 'pauses' | 'routines'> {
  /** `null` while no broker is connected. */
  accessMode: AccessMode | null;
  /** Why there is no broker, when that is known to be a fault. */
  trouble: string | null;
  /** The broker is in personal mode, and the person last chose restricted. */
  widened: boolean;
  questions: OpenQuestion[];
  tabs: TabInUse[];
  captures: Array<Pick<TabInUse, 'chromeTab' | 'title' | 'label'>>;
  sharedTabs: number[];
  profileName: string;
  recentSteps: RecentStep[];
  /** Why the last thing pressed here did not work. */
  failure: string | null;
}

export const Order = z.discriminatedUnion('order', [
  z.object({ order: z.literal(['stopAll', 'allowPersonal', 'keepRestricted']) }),
  z.object({ order: z.literal(['stop', 'resume']), lease: z.string() }),
  z.object({ order: z.literal(['show', 'share', 'unshare', 'stopCapture']), chromeTab: z.number() }),
  z.object({ order: z.literal(['nameProfile', 'dropRoutine']), name: z.string() }),
  z.object({ order: z.literal('allowAgain'), scope: z.string() }),
  z.object({ order: z.literal('allowSite'), site: z.string() }),
  z.object({ order: z.literal('removeSite'), origin: z.string() }),
  z.object({ order: z.literal('withdrawGrant'), scope: z.string(), origin: z.string() }),
  z.object({ order: z.literal('answer'), id: z.string(), answer: Answer }),
]);
export type Order = z.infer<typeof Order>;
