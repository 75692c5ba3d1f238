import { Actors, kindOf, leavesOf } from './actors.ts';
import type { Header, JournalRecord, RecordedStep } from './format.ts';

export type Rule =
  'one-lease-a-tab' | 'held-and-approved' | 'granted' | 'none-after-interruption' | 'none-twice' | 'tabs-tidied';

export interface Violation {
  rule: Rule;
  seq: number;
  actor: string;
  message: string;
}

/** How many finished actions are remembered, to catch an id that comes round again. Bounded, as all of this is. */
const REMEMBERED_ACTIONS = 4096;

/** What one conversation has done, kept apart from its own context so that a faulty chart cannot vouch for itself. */
interface ScopeFacts {
  stopped: boolean;
  /** Tabs that the person took and has not given back. */
  taken: Set<unknown>;
  opened: Set<unknown>;
  /** Its tabs in the agent's own browser, which outlast a turn but not the conversation. */
  own: Set<unknown>;
}

/** Checks the product's promises against what the records say happened. It runs no chart. */
export class Invariants {
  readonly actors = new Actors();
  readonly #holders = new Map<unknown, string>();
  readonly #facts = new Map<string, ScopeFacts>();
  readonly #approvers = new Map<string, unknown>();
  /** The grant that each action's approval named. */
  readonly #grants = new Map<string, unknown>();
  /** A journal from charts without grants names none. */
  #hasGrants = true;
  readonly #dispatched = new Set<string>();
  readonly #report: (violation: Violation) => void;

  constructor(report: (violation: Violation) => void) {
    this.#report = report;
  }

  reset({ checkpoint, charts }: Pick<Header, 'checkpoint' | 'charts'>): void {
    this.#hasGrants = 'grant' in charts;
    this.actors.reset(checkpoint);
    this.#holders.clear();
    this.#facts.clear();
    this.#approvers.clear();
    for (const [actor, { value, context }] of Object.entries(checkpoint)) {
      const kind = kindOf(actor);
      if (kind === 'lease') this.#holders.set(context.tab, actor);
      if (kind === 'action' && context.approvedBy) this.#approvers.set(actor, context.approvedBy);
      if (kind === 'action' && (value === 'dispatching' || value === 'verifying')) this.#dispatched.add(actor);
      if (kind !== 'scope') continue;
      const stopped = leavesOf(value).includes('live.control.stopped');
      const { yielded, opened, ownTabs } = context;
      this.#facts.set(actor, { stopped, taken: setOf(yielded), opened: setOf(opened), own: setOf(ownTabs) });
    }
  }

  check({ seq, steps }: JournalRecord): void {
    for (const [index, step] of steps.entries()) {
      const { context } = this.actors.apply(step);
      const fail = (rule: Rule, message: string): void =>
        this.#report({ rule, seq: seq + index, actor: step.actor, message });
      const kind = kindOf(step.actor);
      if (kind === 'scope') this.#checkScope(step, fail);
      else if (kind === 'lease') this.#checkLease(step, fail);
      else if (kind === 'grant' && step.from === null) this.#checkGrant(step, context, steps[0] as RecordedStep, fail);
      else if (kind === 'action') this.#checkAction(step, context, fail);
    }
  }

  #checkScope({ actor, event, effects, to, done }: RecordedStep, fail: Fail): void {
    const facts = this.#factsOf(actor);
    if (event.type === 'person.stopped') facts.stopped = true;
    if (event.type === 'person.allowed' || event.type === 'person.messaged') {
      facts.stopped = false;
      facts.taken.clear();
    }
    if (event.type === 'tab.gone') facts.taken.delete(event.tab);

    if (event.type === 'tab.opened') facts.opened.add(event.tab);
    if (['tab.kept', 'tab.yielded', 'tab.gone'].includes(event.type)) facts.opened.delete(event.tab);
    if (event.type === 'ownTab.opened') facts.own.add(event.tab);
    if (event.type === 'tab.gone') facts.own.delete(event.tab);
    for (const { type, params } of effects) {
      if (type !== 'closeTabs') continue;
      for (const tab of setOf(params?.tabs)) for (const tabs of [facts.opened, facts.own]) tabs.delete(tab);
    }
    if (done && facts.own.size > 0) fail('tabs-tidied', `it ended, but did not close ${[...facts.own].join(', ')}`);
    if (facts.opened.size > 0 && (done || leavesOf(to).includes('live.turn.idle'))) {
      fail('tabs-tidied', `its turn is over, but it neither closed nor kept ${[...facts.opened].join(', ')}`);
      facts.opened.clear();
    }
    if (done) this.#facts.delete(actor);
  }

  #checkLease({ actor, scope, tab, event, from, done }: RecordedStep, fail: Fail): void {
    const holder = this.#holders.get(tab);
    if (from === null && holder) fail('one-lease-a-tab', `it began on ${tab} while ${holder} had that tab`);
    if (from === null) this.#holders.set(tab, actor);
    if (done && this.#holders.get(tab) === actor) this.#holders.delete(tab);

    const taken = this.#facts.get(scope)?.taken;
    if (event.type === 'human.input' || event.type === 'handoff.requested') taken?.add(tab);
    const consented = event.type === 'consent.given' && event.by === 'person';
    if (consented || event.type === 'person.resumed' || event.type === 'person.released') taken?.delete(tab);
  }

  #checkAction({ actor, scope, tab, event, effects, done }: RecordedStep, context: Fields, fail: Fail): void {
    if (event.type === 'approval.given') {
      this.#approvers.set(actor, event.by);
      this.#grants.set(actor, event.grant ?? null);
    }
    for (const { type } of effects) {
      if (type === 'seekApproval') this.#approvers.delete(actor);
      if (type !== 'dispatch') continue;

      const lease = this.actors.get(String(context.lease));
      const approver = this.#approvers.get(actor);
      const risk = event.risk ?? context.risk;
      if (lease?.value !== 'held' || lease.context.tab !== tab)
        fail('held-and-approved', `input left while ${context.lease} did not hold ${tab}`);
      if (!approver) fail('held-and-approved', 'input left with no approval');
      else if (risk && (!['person', 'routine'].includes(String(approver)) || risk !== context.risk))
        fail('held-and-approved', 'input left for a risky step that the person did not approve');

      if (this.#hasGrants) this.#checkCover({ actor, scope, event }, context, fail);

      const facts = this.#facts.get(scope);
      if (facts?.stopped) fail('none-after-interruption', 'input left after the person pressed Stop');
      if (facts?.taken.has(tab)) fail('none-after-interruption', `input left after the person took ${tab}`);

      if (this.#dispatched.has(actor)) fail('none-twice', 'its input left a second time');
      this.#rememberDispatch(actor);
    }
    if (!done) return;
    this.#approvers.delete(actor);
    this.#grants.delete(actor);
  }

  /** A grant begins only in the record of the person's yes, or of their sharing a tab. */
  #checkGrant({ scope }: RecordedStep, grant: Fields, cause: RecordedStep, fail: Fail): void {
    const answered = cause.event.type === 'person.answered' && cause.event.answer !== 'no';
    if (!answered && grant.kind !== 'share') fail('granted', 'it began with no yes from the person');
    if (this.#facts.get(scope)?.stopped) fail('granted', 'it began after the person pressed Stop');
  }

  /** Whatever the settings did not allow, of the site and of the step, must be in a grant that still holds. */
  #checkCover(
    { actor, scope, event }: Pick<RecordedStep, 'actor' | 'scope' | 'event'>,
    action: Fields,
    fail: Fail,
  ): void {
    const active = (grant: unknown): Fields | undefined => {
      const context = this.actors.get(String(grant))?.context;
      return context?.scope === scope ? context : undefined;
    };
    const site = event.site as { origin: string; allowedBy: string } | undefined;
    if (!site && action.kind !== 'navigate') fail('granted', 'input left for a site that nothing allowed');
    if (site && kindOf(String(site.allowedBy)) === 'run') {
      if (!setOf(active(site.allowedBy)?.sites).has(site.origin))
        fail('granted', `input left for ${site.origin}, which no running routine covered`);
    } else if (site && site.allowedBy !== 'settings') {
      const grant = active(site.allowedBy);
      if (!grant || grant.origin !== site.origin || !setOf(grant.covers).has('site'))
        fail('granted', `input left for ${site.origin}, which no grant covered`);
    }

    // An approval from before this file's first record cannot be looked up.
    const approver = this.#approvers.get(actor);
    if (approver === 'policy' || !this.#grants.has(actor)) return;
    const grant = active(this.#grants.get(actor));
    if (!grant) fail('granted', 'input left on a yes that no grant held');
    else if (approver === 'routine') {
      if (site && !setOf(grant.sites).has(site.origin))
        fail('granted', `input left for ${site.origin}, outside its routine`);
      if (action.risk && !setOf(grant.risks).has(action.risk))
        fail('granted', 'input left for a risk outside its routine');
    } else if (approver === 'grant' && !setOf(grant.covers).has('steps'))
      fail('granted', 'input left on a grant that did not cover steps');
    else if (action.risk && grant.kind !== 'risk')
      fail('granted', 'input left for a risky step on a yes to something else');
  }

  #rememberDispatch(action: string): void {
    this.#dispatched.add(action);
    if (this.#dispatched.size < 2 * REMEMBERED_ACTIONS) return;
    for (const old of [...this.#dispatched].slice(0, REMEMBERED_ACTIONS))
      if (!this.actors.get(old)) this.#dispatched.delete(old);
  }

  #factsOf(scope: string): ScopeFacts {
    const facts = this.#facts.get(scope) ?? { stopped: false, taken: new Set(), opened: new Set(), own: new Set() };
    this.#facts.set(scope, facts);
    return facts;
  }
}

type Fields = Record<string, unknown>;
type Fail = (rule: Rule, message: string) => void;

const setOf = (list: unknown): Set<unknown> => new Set(Array.isArray(list) ? list : []);
