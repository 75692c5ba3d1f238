import { isDeepStrictEqual } from 'node:util';
import { type Approval, Cause } from '../../../machines/effects.ts';
import type { Source } from '../../../machines/step.ts';
import { type ActorSystem, type EventOf, newAddress } from '../../actors/actor-system.ts';
import { refusalFor } from '../../actors/refusals.ts';
import { originOf, pageOf } from '../../common/addresses.ts';
import { maskKnown } from '../../common/known-secrets.ts';
import { maskText } from '../../common/mask.ts';
import { parseMove } from '../../common/origin.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Access } from '../../policy/access.ts';
import type { Finding, Ready, Step, Withheld } from '../../protocol/acting-link.ts';
import type { Named } from '../../protocol/target.ts';
import type { Outcome } from '../../protocol/tools/tools.ts';
import type { Lease } from './leases.ts';

const JOURNALED_NAME_LENGTH = 60;

export type RoleAndName = Pick<Named, 'role' | 'name'>;

function forJournal({ role, name }: RoleAndName): RoleAndName {
  return { role, name: maskKnown(name).slice(0, JOURNALED_NAME_LENGTH).toWellFormed() };
}

interface InputStep {
  kind: Step['action'];
  /** Made only once the action exists, so that a bad ref is a refusal in the journal too. */
  step(): Step;
  /** The batch's next step, if its checks may begin as soon as this one is verified. */
  following?(): Step | undefined;
  /** The command that sends the input has just left. */
  onDispatch?(): void;
}

/** Work that is no input step, such as a script, and so brings its own two halves. */
interface OtherWork {
  kind: string;
  prepare(): Promise<Ready>;
  dispatch(signal: AbortSignal): Promise<Withheld | Finding>;
}

export type ActionRequest = (InputStep | OtherWork) & {
  /** For a navigation: an address, or back, forward or reload. */
  destination?: string;
  /** The element as the agent named it, for the journal. */
  sought?: RoleAndName;
  /** Its place in the lease's open batch. */
  batchStep?: number;
  /** Says who approved, or throws the refusal. `risky` is given when the step turned out to look so. */
  approve(risky: Ready | undefined, signal: AbortSignal): Promise<Approval>;
  /** Throws when the target is not the one that was approved. */
  confirm?(ready: Ready): void;
};

export interface ActionResult {
  outcome: Outcome;
  target: Named | undefined;
  /** What the page or a check said, or else why the action was cut short. */
  answer: Withheld | Finding;
}

interface Running {
  system: ActorSystem;
  lease: Lease;
  access: Access;
}

/** One action actor at work. The chart decides; the public methods are the effects that it asks for. */
class Action {
  readonly address = newAddress('action');
  readonly #context: Running;
  readonly #request: ActionRequest;
  readonly #aborted = new AbortController();
  #approval: Approval | undefined;
  #ready: Ready | undefined;
  #answer: Withheld | Finding | undefined;

  constructor(context: Running, request: ActionRequest) {
    this.#context = context;
    this.#request = request;
  }

  async run(signal: AbortSignal): Promise<ActionResult> {
    const { system, lease } = this.#context;
    const { kind, destination, sought, batchStep } = this.#request;
    const requested = {
      action: this.address,
      kind,
      page: pageOf(lease.url),
      batchStep,
      destination: destination && (parseMove(destination) ?? pageOf(destination)),
      // These words are the model's, so the extension has not masked them.
      sought: sought && forJournal({ role: sought.role.slice(0, JOURNALED_NAME_LENGTH), name: maskText(sought.name) }),
    };
    const cancel = (): void => this.#report({ type: 'call.cancelled' }, 'adapter');
    signal.addEventListener('abort', cancel);
    const settled = await system.until(this.address, () => false, {
      start() {
        system.send(lease.address, { type: 'action.requested', ...requested }, 'adapter');
        if (signal.aborted) cancel();
      },
    });
    signal.removeEventListener('abort', cancel);

    const outcome = (settled?.value ?? 'refused') as Outcome;
    const target = this.#ready?.target ?? undefined;
    if (this.#answer) return { outcome, target, answer: this.#answer };
    const { code, message } = settled ? refusalFor(Cause.parse(settled.context.reason), lease.tab) : lease.refusal;
    return { outcome, target, answer: { code, why: [message] } };
  }

  async seekApproval(risky: boolean): Promise<void> {
    try {
      const approval = await this.#request.approve(risky ? this.#ready : undefined, this.#aborted.signal);
      this.#approval = approval;
      this.#report({ type: 'approval.given', ...approval }, approval.by === 'person' ? 'adapter' : 'runtime');
    } catch (error) {
      this.#refuse('approval.refused', error);
    }
  }

  async prepare(): Promise<void> {
    const request = this.#request;
    try {
      const prepared = await ('step' in request ? this.#prepareStep(request.step()) : request.prepare());
      if ('code' in prepared) this.#withhold('checks.failed', prepared);
      else this.#passChecks(prepared);
    } catch (error) {
      this.#refuse('checks.failed', error);
    }
  }

  async dispatch(): Promise<void> {
    const request = this.#request;
    const sending = 'step' in request ? this.#dispatchStep(request) : request.dispatch(this.#aborted.signal);
    const result = await sending.catch(
      (error): Finding => ({ finding: 'unknown', evidence: 'fault', detail: [Refusal.from(error).message] }),
    );
    if ('code' in result) {
      this.#withhold('input.withheld', result);
    } else if (this.#isRunning) {
      this.#answer = result;
      this.#report({ type: 'page.answered', finding: result.finding, evidence: result.evidence }, 'extension');
    }
  }

  abort(): void {
    this.#aborted.abort();
  }

  get #isRunning(): boolean {
    return this.#context.system.get(this.address) !== undefined;
  }

  #prepareStep(step: Step): Promise<Withheld | Ready> {
    const { lease, access } = this.#context;
    // After a question about a risk, it is that very element or none.
    const asked = step.target && this.#ready?.target;
    const pinned: Step = asked ? { ...step, target: { by: 'ref', handle: asked.handle } } : step;
    return lease.send('step.prepare', { action: this.address, step: pinned }, { access, signal: this.#aborted.signal });
  }

  #dispatchStep({ following, onDispatch }: InputStep): Promise<Withheld | Finding> {
    const { lease, access } = this.#context;
    lease.acted = true;
    const params = { action: this.address, following: following?.() };
    const sending = lease.send('step.dispatch', params, { access, signal: this.#aborted.signal });
    onDispatch?.();
    return sending;
  }

  #passChecks(ready: Ready): void {
    const { access } = this.#context;
    // A key with no target goes wherever the focus has moved to since the person was asked.
    if (this.#ready && !isDeepStrictEqual(this.#ready.target, ready.target))
      throw new Refusal('STALE_REF', 'It changed after the person was asked. Observe again.');
    this.#ready = ready;
    this.#request.confirm?.(ready);
    const grant = this.#approval?.grant;
    if (grant && !access.grants.isActive(grant))
      throw new Refusal('APPROVAL_DENIED', "The person's yes ran out or was taken back. Try again to ask them.");
    const guard = access.rules.riskGuard;
    const passed = {
      target: ready.target && forJournal(ready.target),
      checks: ready.checks,
      risk: guard ? ready.risk : null,
      guard,
      site: this.#allowedSite(ready),
    };
    this.#report({ type: 'checks.passed', ...passed }, 'extension');
  }

  /** The site that gets the input, and what allows it at this moment. */
  #allowedSite({ origin }: Ready): { origin: string; allowedBy: string } | undefined {
    const { lease, access } = this.#context;
    const { destination } = this.#request;
    // Where a move through the tab's history ends is not known yet.
    if (destination && parseMove(destination)) return undefined;
    const url = destination ?? (/^https?:/.test(origin) ? origin : lease.url);
    const allowedBy = access.allowedBy(url);
    if (allowedBy) return { origin: originOf(url), allowedBy };
    throw new Refusal('ORIGIN_DENIED', `${originOf(url)} is no longer allowed. Try again to ask the person.`);
  }

  #refuse(type: 'approval.refused' | 'checks.failed', error: unknown): void {
    const { code, message } = Refusal.from(error);
    this.#withhold(type, { code, why: [message] });
  }

  #withhold(type: 'approval.refused' | 'checks.failed' | 'input.withheld', withheld: Withheld): void {
    if (!this.#isRunning) return;
    this.#answer = withheld;
    const target = withheld.target && forJournal(withheld.target);
    this.#report({ type, code: withheld.code, target }, type === 'approval.refused' ? 'adapter' : 'extension');
  }

  #report(event: EventOf<'action'>, source: Source): void {
    this.#context.system.send(this.address, event, source);
  }
}

/** The actions that are running, by their addresses. */
export class Actions {
  readonly #system: ActorSystem;
  readonly #running = new Map<string, Action>();

  constructor(system: ActorSystem) {
    this.#system = system;
  }

  get(address: string): Action | undefined {
    return this.#running.get(address);
  }

  async run(lease: Lease, access: Access, request: ActionRequest, signal: AbortSignal): Promise<ActionResult> {
    const action = new Action({ system: this.#system, lease, access }, request);
    this.#running.set(action.address, action);
    return action.run(signal).finally(() => this.#running.delete(action.address));
  }
}
