import { isDeepStrictEqual } from 'node:util';
import type { ActionContext } from '../../machines/action.ts';
import { type Approval, Cause } from '../../machines/effects.ts';
import type { Finding, Phrase, Ready, Step, Withheld } from '../protocol/acting-link.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Named } from '../protocol/target.ts';
import { type EventOf, newAddress } from '../system/actor-system.ts';
import { refusalFor } from './causes.ts';
import { follow } from './follow.ts';
import { type Hold, originOf, pageOf } from './hold.ts';

const JOURNALED_NAME_LENGTH = 60;

const journaled = ({ role, name }: Named): { role: string; name: string } => ({
  role,
  name: name.slice(0, JOURNALED_NAME_LENGTH).toWellFormed(),
});

interface InputStep {
  kind: Step['action'];
  /** Made only once the action exists, so that a ref which is no good is a refusal in the journal too. */
  step(): Step;
}

/** Work that is no input step, such as a script, and so brings its own two halves. */
interface OtherWork {
  kind: string;
  prepare(): Promise<Ready>;
  dispatch(signal: AbortSignal): Promise<Withheld | Finding>;
}

export type Job = (InputStep | OtherWork) & Approving;

interface Approving {
  /** For a navigation: where it goes, or `null` for a move through the tab's history, whose end is not known yet. */
  destination?: string | null;
  /** Says who approved, or throws the refusal. `ready` is given when the step turned out to look risky. */
  approve(ready: Ready | undefined, moot: AbortSignal): Promise<Approval>;
  /** Throws when the target is not the one that was approved. */
  confirm?(ready: Ready): void;
  /** The command that sends the input has just left. */
  onDispatch?(): void;
}

export interface Outcome {
  status: 'verified' | 'no_effect' | 'failed' | 'refused' | 'uncertain';
  code?: Withheld['code'];
  target: Named | undefined;
  detail: string;
  closer?: Withheld['closer'];
  undid?: Finding['undid'];
}

/** Runs one action actor to its end: the chart decides, and this performs what it asks for. */
export async function runAction(hold: Hold, job: Job): Promise<Outcome> {
  const { call, tenancy } = hold;
  const { system } = call.core;
  const action = newAddress('action');
  const aborted = new AbortController();
  let ready: Ready | undefined;
  let approval: Approval | undefined;
  let answer: Withheld | Finding | undefined;

  const report = (event: EventOf<'action'>, source: 'extension' | 'adapter' | 'runtime' = 'extension'): unknown =>
    system.send(action, event, source);
  const withhold = (type: 'approval.refused' | 'checks.failed' | 'input.withheld', withheld: Withheld): void => {
    if (!system.get(action)) return;
    answer = withheld;
    const target = withheld.target && journaled(withheld.target);
    report({ type, code: withheld.code, target }, type === 'approval.refused' ? 'adapter' : 'extension');
  };
  const refuseWith = (type: 'approval.refused' | 'checks.failed') => (error: unknown) => {
    const { code, message } = Refusal.from(error);
    withhold(type, { code, why: [message] });
  };

  async function approve(risky: boolean): Promise<void> {
    approval = await job.approve(risky ? ready : undefined, aborted.signal);
    report({ type: 'approval.given', ...approval }, approval.by === 'person' ? 'adapter' : 'runtime');
  }

  function prepareStep(job: InputStep): Promise<Withheld | Ready> {
    // After a question about a risk, it is that very element or none.
    const step = {
      ...job.step(),
      ...(ready?.target && job.step().target && { target: { by: 'ref' as const, handle: ready.target.handle } }),
    };
    return hold.send('step.prepare', { action, step }, aborted.signal);
  }

  async function prepare(): Promise<void> {
    const prepared = await ('step' in job ? prepareStep(job) : job.prepare());
    if ('code' in prepared) return withhold('checks.failed', prepared);
    // A key with no target goes wherever the focus has moved to since the person was asked.
    if (ready && !isDeepStrictEqual(ready.target, prepared.target))
      throw new Refusal('STALE_REF', 'It changed after the person was asked. Observe again.');
    ready = prepared;
    job.confirm?.(ready);
    const target = ready.target && journaled(ready.target);
    if (approval?.grant && !call.core.grants.isActive(approval.grant))
      throw new Refusal(
        'APPROVAL_DENIED',
        "The person's yes ran out or was taken back meanwhile. Try again to ask them.",
      );
    const guard = call.rules.riskGuard;
    const site = siteOf(ready);
    report({ type: 'checks.passed', target, checks: ready.checks, risk: guard ? ready.risk : null, guard, site });
  }

  /** The site that gets the input, and what allows it at this moment. */
  function siteOf({ origin }: Ready): { origin: string; allowedBy: string } | undefined {
    if (job.destination === null) return undefined;
    const url = job.destination ?? (/^https?:/.test(origin) ? origin : hold.url);
    const allowedBy = call.allowedBy(url);
    if (allowedBy) return { origin: originOf(url), allowedBy };
    throw new Refusal('ORIGIN_DENIED', `${originOf(url)} is no longer allowed. Try again to ask the person.`);
  }

  async function dispatch(): Promise<void> {
    tenancy.acted ||= 'step' in job;
    const sending =
      'step' in job ? hold.send('step.dispatch', { action }, aborted.signal) : job.dispatch(aborted.signal);
    if ('step' in job) job.onDispatch?.();
    const result = await sending.catch(
      (error): Finding => ({ finding: 'unknown', evidence: 'fault', detail: [Refusal.from(error).message] }),
    );
    if ('code' in result) return withhold('input.withheld', result);
    if (system.get(action)) answer = result;
    report({ type: 'page.answered', finding: result.finding, evidence: result.evidence });
  }

  const cancel = (): unknown => report({ type: 'call.cancelled' }, 'adapter');
  call.signal.addEventListener('abort', cancel);
  const settled = await follow(system, action, {
    start() {
      system.send(
        tenancy.lease,
        { type: 'action.requested', action, kind: job.kind, page: pageOf(hold.url) },
        'adapter',
      );
      if (call.signal.aborted) cancel();
    },
    perform({ type, params }) {
      if (type === 'seekApproval') approve(params.risk !== null).catch(refuseWith('approval.refused'));
      if (type === 'prepare') prepare().catch(refuseWith('checks.failed'));
      if (type === 'dispatch') void dispatch();
      if (type === 'abort') aborted.abort();
    },
    until: () => false,
  });
  call.signal.removeEventListener('abort', cancel);

  const status = (settled?.value ?? 'refused') as Outcome['status'];
  const target = ready?.target ?? undefined;
  if (answer && 'code' in answer) {
    return {
      status,
      code: answer.code,
      target: answer.target ?? target,
      detail: hold.say(answer.why),
      closer: answer.closer,
    };
  }
  if (answer) return { status, target, detail: hold.say(withPronoun(answer.detail, target)), undid: answer.undid };
  const { code, message } = settled ? cutShortBy(settled.context) : hold.refusal;
  return { status, code, target, detail: message };
}

/** The line has named its target already. */
const withPronoun = (phrase: Phrase, target: Named | undefined): Phrase =>
  phrase.map((part) =>
    typeof part === 'object' && 'handle' in part && isDeepStrictEqual(part.handle, target?.handle) ? 'it' : part,
  );

const cutShortBy = ({ reason, tab }: ActionContext): Refusal => refusalFor(Cause.parse(reason), tab);

/** The line that the model reads. Its first word is the outcome. */
export function outcomeLine({ status, code, detail }: Outcome, what: string): string {
  const text = detail.replace(/\s*\n\s*/g, ' ');
  if (status === 'refused') return `refused ${code} ${what}: ${text} No input was sent.`;
  if (status === 'uncertain') {
    return `uncertain ${what}: ${code ? `${code} ` : ''}${text} Input may have reached the page: look before you repeat it.`;
  }
  return `${status} ${what}: ${text}`;
}
