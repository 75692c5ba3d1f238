import type { RefusalCode } from '../../common/refusal.ts';
import type { StepResult, ToolResult } from '../../protocol/tools/tools.ts';

/** How one step ended. */
export interface StepReport {
  outcome: StepResult['outcome'];
  code?: RefusalCode;
  /** What was attempted, such as `click button "Save" [e7]`. */
  step: string;
  detail: string;
  /** What Reins did on its own first, such as closing a cookie banner. */
  aside?: string;
  /** The detail only gives back what the step was given, so the model's text leaves it out. */
  isEcho?: boolean;
}

/** What a tool's work returns: outcomes as data, among plain lines. `runTool` turns it into text, once. */
export interface Reply {
  lines: Array<StepReport | string>;
  image?: ToolResult['image'];
  /** It is not masked on its way out, so whatever it holds of a page is masked by the tool. */
  data?: unknown;
  /** The lines already hold the tab's late effects and the call's notes. */
  complete?: true;
}

/** A check of a whole batch says this too, and a routine reports such a check as a step. */
const NOT_SENT = ' No input was sent.';

/** All of a step's line but its first word, which is the outcome. */
export function describeStep({ outcome, code, step, detail, aside = '' }: StepReport): string {
  const text = detail.replace(/\s*\n\s*/g, ' ');
  if (outcome === 'skipped') return step;
  if (outcome === 'refused') return `${code} ${step}: ${text.replace(NOT_SENT, '')}${NOT_SENT}${aside}`;
  if (outcome !== 'uncertain') return `${step}: ${text}${aside}`;
  return `${step}: ${code ? `${code} ` : ''}${text} Input may have reached the page: look before you repeat it.${aside}`;
}

/** A step's line, as the model reads it. */
export function lineOf(report: StepReport): string {
  return `${report.outcome} ${report.isEcho ? report.step : describeStep(report)}`;
}
