import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';

/** A step that has passed its checks. No input has been sent. */
export interface Plan {
  frame: Frame | undefined;
  target: Named | null;
  checks: string[];
  /** A last check that is still under way. Nothing else starts, input least of all, until it is over. */
  arrival?: Promise<unknown>;
  perform(): Promise<Finding | Withheld>;
}

export type Planner = (tab: LeasedTab, step: Step) => Promise<Plan>;

export const effect = (evidence: string, ...detail: Finding['detail']): Finding => ({
  finding: 'effect',
  evidence,
  detail,
});
export const mismatch = (evidence: string, ...detail: Finding['detail']): Finding => ({
  finding: 'mismatch',
  evidence,
  detail,
});
