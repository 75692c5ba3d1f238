import type * as z from 'zod';
import { fenceExpiry, type Tenancy } from '../broker/tenancies.ts';
import { whatChanged } from '../observation/calls.ts';
import { addressesOf } from '../own/file-guard.ts';
import type { Phrase } from '../protocol/acting-link.ts';
import type { tabMethods, workerForBroker } from '../protocol/browser-link.ts';
import { maskText, maskUrl } from '../protocol/mask.ts';
import type { ResultOf } from '../protocol/peer.ts';
import { quote } from '../protocol/quote.ts';
import type { Refusal } from '../protocol/refusal.ts';
import type { Grant, Named, Target } from '../protocol/target.ts';
import type { Call } from './call.ts';
import { refusalFor } from './causes.ts';
import { parseTarget } from './targets.ts';

type TabMethod = keyof typeof tabMethods;
type WithoutGrant<Params> = Params extends unknown ? Omit<Params, 'grant'> : never;

export const tabLine = (tab: string, { title, url }: { title: string; url: string }): string =>
  `${tab} ${quote(url.endsWith(title) ? maskUrl(title) : maskText(title))} ${maskUrl(url)}`;

/** The origin and path of an address: all of it that the journal may keep. */
export function pageOf(url: string): string {
  if (!URL.canParse(url)) return '';
  const { protocol, origin, pathname } = new URL(url);
  return origin === 'null' ? protocol : maskUrl(origin + pathname).slice(0, 300);
}

/** One call's use of one leased tab. */
export class Hold {
  readonly call: Call;
  readonly tenancy: Tenancy;
  /** Lines for the model that are no part of the tool's own answer. */
  readonly notes: string[] = [];
  /** From now on, commands wait in the worker for the step that is running. */
  afterStep = false;

  constructor(call: Call, tenancy: Tenancy) {
    this.call = call;
    this.tenancy = tenancy;
  }

  get tab(): string {
    return this.tenancy.tab;
  }

  get url(): string {
    return this.tenancy.url;
  }

  get isHeld(): boolean {
    return this.call.core.system.get(this.tenancy.lease)?.matches('held') ?? false;
  }

  get grant(): Grant {
    const { lease, browser } = this.tenancy;
    const { origins, rules } = this.call;
    const folders = browser.own ? addressesOf(rules.workspace) : undefined;
    return {
      lease,
      epoch: browser.epoch,
      expiresAt: fenceExpiry(),
      origins,
      guardedPorts: rules.guardedPorts,
      folders,
      afterStep: this.afterStep,
    };
  }

  tabLine(): string {
    return tabLine(this.tab, this.tenancy);
  }

  /** Why the agent does not have the tab. */
  get refusal(): Refusal {
    const { lease, scope, tab } = this.tenancy;
    const snapshot = this.call.core.system.get(lease);
    return refusalFor((snapshot ? snapshot.context.cause : scope.endings.get(tab)) ?? 'busy', tab);
  }

  requireHeld(): void {
    if (!this.isHeld) throw this.refusal;
  }

  async requireOrigin(): Promise<void> {
    await this.call
      .requireOrigin(this.url, `go on in ${this.tab}, which is now on that site`, this.tenancy)
      .finally(() => this.requireHeld());
  }

  /** Sends a command under this lease. A reply that comes after the lease was lost is thrown away unread. */
  async send<Name extends TabMethod>(
    method: Name,
    params: WithoutGrant<z.input<(typeof tabMethods)[Name]['params']>>,
    signal: AbortSignal = this.call.signal,
  ): Promise<ResultOf<(typeof workerForBroker)[Name]>> {
    this.requireHeld();
    const granted = { ...params, grant: this.grant } as z.input<(typeof workerForBroker)[Name]['params']>;
    return this.tenancy.browser.peer.call(method, granted, signal).finally(() => this.requireHeld());
  }

  target(text: string): Target {
    const target = parseTarget(text);
    if (target.by !== 'ref') return target;
    return { by: 'ref', handle: this.call.scope.refs.handleOf(target.ref, this.tab, this.tenancy.browser.epoch) };
  }

  ref({ role, name, handle }: Named): string {
    return this.call.scope.refs.refFor({ role, name, handle, tab: this.tab, epoch: this.tenancy.browser.epoch });
  }

  /** State that lasts between this scope's calls on this tab. Each `create` function has a slot of its own. */
  memory<Value>(create: () => Value): Value {
    const { memories } = this.call.scope;
    const slots = memories.get(this.tab) ?? new Map<unknown, unknown>();
    memories.set(this.tab, slots);
    if (!slots.has(create)) slots.set(create, create());
    return slots.get(create) as Value;
  }

  say(phrase: Phrase): string {
    const { session } = this.tenancy.browser;
    return phrase
      .map((part) => {
        if (typeof part === 'string') return part;
        if ('chromeTab' in part) return this.call.core.numbering.tabAt({ session, chromeTab: part.chromeTab });
        if ('handle' in part) return `${part.role} ${quote(part.name, 80)} [${this.ref(part)}]`;
        return this.call.allows(part.address)
          ? maskUrl(part.address).slice(0, 300)
          : `${originOf(part.address)} (not an allowed site)`;
      })
      .join('');
  }

  /** Asks for late effects beside a read, not after it. If the read fails they are kept for the next result. */
  askLate(): void {
    if (this.tenancy.acted) this.tenancy.late ??= this.send('step.late', {}).catch(() => []);
  }

  async lateLines(): Promise<string[]> {
    this.askLate();
    const late = (await this.tenancy.late) ?? [];
    this.tenancy.late = undefined;
    return late.map((phrase) => `late: ${this.say(phrase)}`);
  }

  /** After the person has had the tab, notes what they changed. */
  async catchUp(): Promise<void> {
    if (!this.tenancy.resumed) return;
    this.tenancy.resumed = false;
    const changes = await whatChanged(this).catch(() => undefined);
    const since = changes?.length
      ? 'Changed meanwhile:'
      : changes
        ? 'Nothing in view changed meanwhile.'
        : 'Observe it again.';
    this.notes.push(`note: the person gave ${this.tab} back. ${since}`, ...(changes ?? []));
  }
}

export function originOf(address: string): string {
  if (!URL.canParse(address)) return 'an unknown address';
  const { origin, protocol } = new URL(address);
  return origin === 'null' ? protocol : origin;
}
