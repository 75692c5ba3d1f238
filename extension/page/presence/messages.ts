// What the worker and the notice in a page say to each other.
import type { Point } from '../../../runtime/protocol/page-link.ts';

export const PRESENCE_PORT = 'presence';

/** A button was pressed, or the page keeps the notice out of sight. */
export type Report = 'stop' | 'resume' | 'hidden';

/** All in the person's language already. */
export interface Notice {
  /** Who has the tab. */
  holder: 'agent' | 'person';
  title: string;
  detail: string;
  /** The button that gives the tab back, while the person has it. */
  resume: string | null;
  stop: string;
  move: string;
}

export type Pulse = Point & { kind: 'move' | 'press' | 'wheel' };

export type Showing = { notice: Notice } | { pulse: Pulse };
