import { isDeepStrictEqual } from 'node:util';
import type { ActionRequest } from '../../browsers/shared/actions.ts';
import type { Lease, TabMethod, TabParams, TabResult } from '../../browsers/shared/leases.ts';
import { originOf, tabLine } from '../../common/addresses.ts';
import { logUnless } from '../../common/log.ts';
import { maskUrl } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { parseTarget } from '../../common/targets.ts';
import type { Place } from '../../policy/access.ts';
import type { Finding, Phrase, Withheld } from '../../protocol/acting-link.ts';
import type { Named, Target } from '../../protocol/target.ts';
import type { Call } from './call.ts';
import type { StepReport } from './reply.ts';

/** How an action ended, in words that name elements by this conversation's refs. */
export interface ActionReport extends Omit<StepReport, 'step'> {
  target: Named | undefined;
  closer?: Withheld['closer'];
  undid?: Finding['undid'];
  evidence?: Finding['evidence'];
  wrote?: Finding['wrote'];
}

/** The tab that a call names, if its conversation has a lease on it, in whatever state. */
export async function leasedTab(call: Call, named: string | undefined): Promise<LeasedTab> {
  return new LeasedTab(call, await call.leaseOn(named));
}

/** One call's use of one leased tab. */
export class LeasedTab {
  readonly call: Call;
  readonly lease: Lease;
  /** From now on, commands wait in the worker for the step that is running. */
  afterStep = false;

  constructor(call: Call, lease: Lease) {
    this.call = call;
    this.lease = lease;
  }

  get id(): string {
    return this.lease.tab;
  }

  get url(): string {
    return this.lease.url;
  }

  get isHeld(): boolean {
    return this.lease.is('held');
  }

  get place(): Place {
    return this.call.placeOf(this.lease.connection, this.lease);
  }

  tabLine(): string {
    return tabLine(this.id, this.lease);
  }

  /** Asks about the site that the tab is on, if it has moved to a new one. */
  async requireOrigin(): Promise<void> {
    const purpose = { en: 'go on in its tab, which is now on that site', zh: '在已转到该网站的标签页中继续' };
    await this.call.access.requireOrigin(this.url, purpose, this.place).finally(() => this.lease.requireHeld());
  }

  send<Name extends TabMethod>(
    method: Name,
    params: TabParams<Name>,
    signal: AbortSignal = this.call.signal,
  ): Promise<TabResult<Name>> {
    return this.lease.send(method, params, { access: this.call.access, signal, afterStep: this.afterStep });
  }

  /** Runs one action through its chart. Whatever changes a page goes this way, and so is approved and journaled. */
  async act(request: ActionRequest): Promise<ActionReport> {
    const { tabs, access, signal } = this.call;
    const { outcome, target, answer } = await tabs.actions.run(this.lease, access, request, signal);
    if ('code' in answer) {
      const { code, why, closer } = answer;
      return { outcome, code, target: answer.target ?? target, detail: this.say(why), closer };
    }
    // The line has named its target already.
    const isTarget = (part: Phrase[number]): boolean =>
      typeof part === 'object' && 'handle' in part && isDeepStrictEqual(part.handle, target?.handle);
    const detail = this.say(answer.detail.map((part) => (isTarget(part) ? 'it' : part)));
    const { undid, evidence, wrote } = answer;
    return { outcome, target, detail, undid, evidence, wrote };
  }

  target(text: string): Target {
    const target = parseTarget(text);
    if (target.by !== 'ref') return target;
    return { by: 'ref', handle: this.call.scope.refs.handleOf(target.ref, this.id, this.lease.connection.epoch) };
  }

  ref({ role, name, handle }: Named): string {
    return this.call.scope.refs.refFor({ role, name, handle, tab: this.id, epoch: this.lease.connection.epoch });
  }

  /** State that lasts between this conversation's calls on this tab. Each `create` function has a slot of its own. */
  memory<Value>(create: () => Value): Value {
    const { memories } = this.call.scope;
    const slots = memories.get(this.id) ?? new Map<unknown, unknown>();
    memories.set(this.id, slots);
    if (!slots.has(create)) slots.set(create, create());
    return slots.get(create) as Value;
  }

  /** Writes out a sentence of the extension's, with refs, tab ids and only the addresses that the model may see. */
  say(phrase: Phrase): string {
    return phrase.map((part) => this.#sayPart(part)).join('');
  }

  /** Asks for late effects beside a read, not after it. If the read fails they are kept for the next result. */
  askLate(): void {
    // A tab that cannot be asked just now has no news, and the call's own answer says why.
    if (this.lease.acted)
      this.lease.late ??= this.send('step.late', {}).catch(
        (error) => logUnless(['pageGone', 'refused', 'disconnected'], 'ask for late effects')(error) ?? [],
      );
  }

  async lateLines(): Promise<string[]> {
    this.askLate();
    const late = (await this.lease.late) ?? [];
    this.lease.late = undefined;
    return late.map((phrase) => `late: ${this.say(phrase)}`);
  }

  #sayPart(part: Phrase[number]): string {
    const { tabs, access } = this.call;
    if (typeof part === 'string') return part;
    if ('chromeTab' in part)
      return tabs.numbering.tabAt({ session: this.lease.connection.session, chromeTab: part.chromeTab });
    if ('handle' in part) return `${part.role} ${quote(part.name, 80)} [${this.ref(part)}]`;
    if (access.allows(part.address)) return maskUrl(part.address).slice(0, 300);
    return `${originOf(part.address)} (not an allowed site)`;
  }
}
