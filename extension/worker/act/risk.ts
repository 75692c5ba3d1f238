// Decides at which step of a job the person is asked: once, and at the step that commits where the page shows which.

import { maskText } from '../../../runtime/common/mask.ts';
import type { Ready, Step } from '../../../runtime/protocol/acting-link.ts';
import type { Handle, Target } from '../../../runtime/protocol/target.ts';
import { isUnread } from '../../page/risk/language.ts';
import type { Earlier, Judgement } from '../../page/risk/risk.ts';
import { amountsIn, GRAVE, type Risk, riskOfAgreeing, UNREAD } from '../../page/risk/wording.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';

/** These neither press the target nor give it text. */
const HARMLESS: ReadonlySet<Step['action']> = new Set(['hover', 'scroll', 'wheel', 'select_text']);

export interface Assessment extends Pick<Ready, 'risk' | 'subject'> {
  /** Call as the step's input leaves. If it was risky, the person has said yes to it by then. */
  noteSent(targetName?: string): void;
}

interface SentPress {
  handle: Handle | undefined;
  origin: string | undefined;
  name: string;
  subject: string;
  /** What the person agreed to for this press. */
  approved: Risk | null;
  /** What the press spoke of without being asked about, because it only opened a confirmation. */
  deferred: Risk | null;
}

const lastPresses = new WeakMap<LeasedTab, SentPress>();

export async function assessRisk(tab: LeasedTab, step: Step, handle: Handle | undefined): Promise<Assessment> {
  // A named secret has a question of its own.
  if (HARMLESS.has(step.action) || step.secret) return { risk: null, noteSent() {} };
  const frame = handle && (await tab.frames.byDocument(handle.document));
  const last = lastPresses.get(tab);
  let judgement: Judgement = { risk: null, stage: 'acts', subject: '' };
  if (step.action === 'dialog') judgement = await judgeDialog(tab, step);
  else if (frame) {
    let earlier: Earlier;
    if (last?.handle?.document === handle.document) earlier = last.handle.id;
    else if (last?.origin === frame.origin && (last.approved || last.deferred)) earlier = 'another page';
    judgement = await frame.call('riskOf', handle.id, step.action, step.values[0], earlier);
    if (step.action === 'right_click') judgement = { ...judgement, risk: null, stage: 'opens' };
    if (step.to && !judgement.risk) judgement = await judgeDrop(tab, step.to, judgement);
  }

  const { stage } = judgement;
  const risk = riskToAsk(judgement, last);
  const subject = stage === 'confirms' ? withRow(judgement.subject, last) : judgement.subject;
  const noteSent = (name = ''): void => {
    if (stage === 'prepares') return;
    if (!lastPresses.has(tab)) tab.changed.on(() => tab.state === 'yielded' && withdrawApproval(tab));
    lastPresses.set(tab, {
      handle,
      origin: frame?.origin,
      name,
      subject,
      // A yes to a confirmation ends the job: a further question is about something else.
      approved: stage === 'acts' ? risk : null,
      deferred: stage === 'opens' ? judgement.risk : null,
    });
  };
  return { risk, subject: (risk && subject) || undefined, noteSent };
}

/** Once the person has had the tab, an open confirmation may be another than the one that they agreed to. */
function withdrawApproval(tab: LeasedTab): void {
  const last = lastPresses.get(tab);
  if (last) lastPresses.set(tab, { ...last, subject: '', approved: null, deferred: last.deferred ?? last.approved });
}

function riskToAsk({ risk, stage, subject }: Judgement, last: SentPress | undefined): Risk | null {
  if (stage === 'opens') return null;
  if (stage !== 'confirms' || !last) return risk;
  const isVague = risk === null || risk === GRAVE || risk === UNREAD;
  if (!last.approved) return isVague ? (last.deferred ?? risk) : risk;
  const isSameKind = isVague || risk === last.approved || (last.approved === GRAVE && risk === 'deleting');
  const shown = amountsIn(`${last.name} ${last.subject}`);
  const hasNewAmount = risk === 'paying' && amountsIn(subject).some((amount) => !shown.includes(amount));
  return isSameKind && !hasNewAmount ? null : risk;
}

/** "Are you sure?" names nothing, but the row of the button that brought it up does. */
const withRow = (subject: string, last: SentPress | undefined): string =>
  last?.subject && !subject.includes(last.subject) ? `${last.subject}: ${subject}` : subject;

async function judgeDrop(tab: LeasedTab, to: Target, otherwise: Judgement): Promise<Judgement> {
  const zone = await locate(tab, to);
  if (!(await zone.frame.call('isBin', zone.id))) return otherwise;
  return { risk: 'deleting', stage: 'acts', subject: otherwise.subject };
}

async function judgeDialog(tab: LeasedTab, { values: [answer] }: Step): Promise<Judgement> {
  const { dialog } = tab.control;
  if (!dialog || !['confirm', 'prompt'].includes(dialog.type) || answer !== 'accept')
    return { risk: null, stage: 'acts', subject: '' };
  const message = dialog.message.slice(0, 2000);
  const risk = riskOfAgreeing(message, message) ?? ((await isUnread(message, message)) ? UNREAD : null);
  return { risk, stage: 'confirms', subject: maskText(message).slice(0, 200).toWellFormed() };
}
