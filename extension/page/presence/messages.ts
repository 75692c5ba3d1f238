// What the worker and the notice in a page say to each other.
import type { Point } from '../../../runtime/protocol/page-link.ts';

export const PRESENCE_PORT = 'presence';

/** A button was pressed, or the page keeps the notice out of sight. */
export type Report = 'stop' | 'resume' | 'close' | 'hidden';

/** All in the person's language already. */
export interface Notice {
  /** Who has the tab. `nobody`: the lease has ended, and the notice only says how to go on. */
  holder: 'agent' | 'person' | 'nobody';
  title: string;
  detail: string;
  /** The button that lets the agent go on. A button with no words is not shown. */
  resume?: string;
  stop?: string;
  close?: string;
  move: string;
}

export type Pulse = Point & { kind: 'move' | 'press' | 'wheel' };

export type Showing = { notice: Notice } | { pulse: Pulse };
