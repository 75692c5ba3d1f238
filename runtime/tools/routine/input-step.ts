// One input step of a routine. It is an ordinary action, whose approval is the routine's.
import { setTimeout as delay } from 'node:timers/promises';
import type { Approval } from '../../../machines/effects.ts';
import { originOf } from '../../common/addresses.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, type RefusalCode } from '../../common/refusal.ts';
import { fitsTitle } from '../../common/whole-words.ts';
import type { Ready, Step } from '../../protocol/acting-link.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { Meaning } from '../../protocol/meaning.ts';
import type { InputStep, RoutineStep } from '../../protocol/routine.ts';
import type { Target } from '../../protocol/target.ts';
import { pastOverlay } from '../act/overlay.ts';
import { type SecretFill, secretFillFor } from '../act/secret-step.ts';
import { withFiles } from '../act/steps.ts';
import type { ActionReport, LeasedTab } from '../shared/leased-tab.ts';
import type { SecretServices } from '../shared/secret-names.ts';
import { checkInputStep } from './bind.ts';

export interface StepContext {
  tab: LeasedTab;
  next: RoutineStep | undefined;
  sites: string[];
  timeoutMs: number;
  services: SecretServices;
  approval: Approval;
  /** Ends once it is on record that the site may act on this step, if it may. */
  beforeInput(): Promise<void>;
}

export interface Taken extends Pick<ActionReport, 'outcome' | 'code' | 'detail' | 'aside' | 'evidence' | 'wrote'> {
  /** It had an effect, though not of the kind that the routine has. */
  isOtherEvidence?: boolean;
  /** What a read step found. */
  value?: string;
}

/** No input was sent, and a page that is still loading may yet put it right. */
const MAY_PASS: RefusalCode[] = ['NOT_FOUND', 'NOT_VISIBLE', 'DISABLED', 'COVERED', 'STALE_REF', 'UNSTABLE'];
const RETRY_MS = 250;
const OPTIONAL_MS = 500;

export const aimAt = (meaning: Meaning): Target => ({ by: 'meaning', meaning });

const changedMeaning = (how: string): Refusal =>
  new Refusal('SIDE_EFFECT', `It no longer means what was approved: ${how}.`);

function focusAfter(next: RoutineStep | undefined): Step['next'] {
  if (!next || !('site' in next)) return 'none';
  return actions[next.action].takesFocus && next.target ? 'elsewhere' : 'unknown';
}

function confirm({ site, focus }: InputStep, { tab, sites }: StepContext, { origin, target, meanings }: Ready): void {
  const elsewhere = [origin !== site && origin, !sites.includes(originOf(tab.url)) && originOf(tab.url)].find(Boolean);
  if (elsewhere) throw new Refusal('ORIGIN_DENIED', `It is on ${elsewhere} now, and was approved on ${site}.`);
  if (focus && meanings?.dialog !== undefined) {
    if (fitsTitle(meanings.dialog, focus.name)) return;
    throw changedMeaning(`the dialog says ${quote(meanings.dialog, 200)}`);
  }
  if (!focus || (target?.role === focus.role && target.name.toLowerCase() === focus.name.toLowerCase())) return;
  throw new Refusal('FOCUS_LOST', `The focus should be on ${focus.role} ${quote(focus.name, 80)}, and is not.`);
}

async function attempt(step: InputStep, values: string[], context: StepContext): Promise<ActionReport> {
  const { tab, approval, services } = context;
  const { action, text, expect, secret } = step;
  const target = step.target && aimAt(step.target);
  const to = step.to && aimAt(step.to);
  const isSameField = context.next && 'site' in context.next && context.next.target?.name === step.target?.name;
  const next = isSameField ? 'unknown' : focusAfter(context.next);
  let secretFill: SecretFill | undefined;
  return tab.act({
    kind: action,
    sought: step.target,
    step: () => ({ action, target, to, values, text, expect, next, ...secretFill }),
    async approve(risky, signal) {
      if (risky && risky.risk !== step.risk) throw changedMeaning(`it now looks like ${risky.risk}`);
      if (risky) return approval;
      if (secret && target)
        secretFill = await secretFillFor(tab, { name: secret, target, approvedOn: step.site }, services, signal);
      await context.beforeInput();
      return approval;
    },
    confirm: (ready) => confirm(step, context, ready),
  });
}

/** A scroll that has nowhere to go has done its part, and a step that expects something is judged by that. */
function judge(step: InputStep, report: ActionReport, tab: LeasedTab): Taken {
  const isScroll = step.action === 'scroll' || step.action === 'wheel';
  if (isScroll && report.outcome === 'no_effect') return { ...report, outcome: 'verified' };
  if (report.outcome !== 'verified' || isScroll) return report;
  if (report.undid)
    return { ...report, outcome: 'failed', detail: `an earlier fill did not last: ${tab.say(report.undid.detail)}` };
  const { evidence } = report;
  if (!step.evidence || evidence === step.evidence || (step.expect && evidence !== 'focus')) return report;
  const detail = `its evidence is of another kind (${evidence}, where the routine has ${quote(step.evidence)}): ${report.detail}`;
  return { ...report, outcome: 'failed', detail, isOtherEvidence: true };
}

export async function takeInputStep(step: InputStep, context: StepContext): Promise<Taken> {
  const { tab, approval } = context;
  const { signal, workspace } = tab.call;
  const [{ values } = { values: [] }] = await withFiles([checkInputStep(step)], workspace);
  const approveClosing = async (risky: Ready | undefined): Promise<Approval> => {
    if (risky) throw changedMeaning(`closing what covers it looks like ${risky.risk}`);
    return approval;
  };
  if (step.optional && step.target) {
    const { unmet } = await tab.send('wait', { condition: { target: aimAt(step.target) }, timeoutMs: OPTIONAL_MS });
    if (unmet) return { outcome: 'verified', detail: 'not needed: it is not there', evidence: step.evidence };
  }
  const deadline = performance.now() + context.timeoutMs;
  for (;;) {
    const report = await pastOverlay(tab, step, () => attempt(step, values, context), approveClosing);
    const mayPass = report.outcome === 'refused' && MAY_PASS.some((code) => code === report.code);
    if (!mayPass || signal.aborted || performance.now() >= deadline) return judge(step, report, tab);
    await delay(RETRY_MS);
    if (report.code !== 'NOT_FOUND' || !step.target) continue;
    const timeoutMs = Math.max(0, deadline - performance.now());
    await tab.send('wait', { condition: { target: aimAt(step.target) }, timeoutMs });
  }
}
