import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { chartOf, charts } from '../../../machines/charts.ts';
import { LEASE_TTL_MS } from '../../../machines/lease.ts';
import { ActorSystem } from '../../../runtime/actors/actor-system.ts';
import { Actors } from '../../../runtime/journal/actors.ts';
import { restore } from '../../../runtime/journal/checkpoint.ts';
import { drawCharts } from '../../../runtime/journal/drawing.ts';
import { sampleEvents, sampleInputs } from './samples.ts';

const TABS = ['t1', 't2', 't3'];
const SCOPES = ['scope:a', 'scope:b', 'scope:c'];

/** Only a chart says these, to another. */
const TOLD = {
  scope: ['lease.ended', 'tab.yielded', 'tab.returned', 'grant.given', 'grant.ended'],
  lease: ['action.settled', 'person.resumed', 'person.released'],
  action: ['lease.lost'],
  grant: ['lease.ended', 'turn.ended', 'scope.ended', 'person.stopped'],
};

/** What takes an actor forward. Chance alone would seldom get as far as input. */
const ONWARD = {
  scope: ['turn.started', 'claim.requested', 'claim.requested', 'scope.shown', 'tab.opened'],
  lease: ['consent.given', 'tab.attached', 'action.requested'],
  action: ['approval.given', 'checks.passed', 'input.sent', 'page.answered'],
};

const EVENTS = Object.fromEntries(
  Object.keys(charts).map((chart) => [chart, sampleEvents(chart).filter(({ type }) => !TOLD[chart]?.includes(type))]),
);
const SCOPE_INPUTS = sampleInputs('scope');

const weighted = { onward: 50, anything: 16, person: 5, time: 2, restart: 1 };
const die = fc.noBias(fc.nat(9999));
export const moves = fc.array(
  fc.tuple(
    fc.noBias(fc.constantFrom(...Object.entries(weighted).flatMap(([kind, weight]) => Array(weight).fill(kind)))),
    die,
    die,
    die,
  ),
  { minLength: 250, maxLength: 250 },
);

const pick = (list, roll) => list[roll % list.length];

/** Three conversations, three tabs, the person, timers and restarts, on a real actor system. Needs fake timers. */
export class World {
  entries = [];
  system: ActorSystem;
  readonly #outcomes = new Actors();
  readonly #grants = new Map();
  #seq = 1;
  #ids = 0;
  readonly #favoured: string[];

  /** `favoured` events are sent as often as those that take an actor forward. */
  constructor(favoured = []) {
    this.#favoured = favoured;
    this.#start();
  }

  #start() {
    const checkpoint = this.#outcomes.checkpoint();
    this.entries.push({ kind: 'header', header: { seq: this.#seq, checkpoint, charts: drawCharts() } });
    const append = (taken) => {
      const steps = JSON.parse(JSON.stringify(taken));
      this.entries.push({ kind: 'record', record: { seq: this.#seq, at: Date.now(), steps } });
      this.#seq += steps.length;
      for (const step of steps) this.#outcomes.apply(step);
    };
    this.system = new ActorSystem({ append }, restore(checkpoint).state);
  }

  play([kind, first, second, third]) {
    if (kind === 'restart') return this.#restart();
    if (kind === 'time') return void vi.advanceTimersByTime(pick([LEASE_TTL_MS / 2, LEASE_TTL_MS, 600_000], first));
    if (kind === 'person') return this.#interfere(first, second);
    const actor = pick([...SCOPES, ...this.#live('lease'), ...this.#live('action'), ...this.#live('action')], first);
    if (!this.system.get(actor))
      return this.system.start('scope', { ...pick(SCOPE_INPUTS, second), id: actor, parent: null });
    const chart = chartOf(actor);
    const type = (kind === 'onward' && pick(this.#onward(actor), second)) || pick(EVENTS[chart], second).type;
    const event = {
      ...pick(
        EVENTS[chart].filter((sample) => sample.type === type),
        third,
      ),
      taken: undefined,
    };
    if (chart === 'action') this.#authorize(this.system.get(actor).context, event);
    if (event.tab) event.tab = pick(TABS, third >> 4);
    if (event.action) event.action = `action:${++this.#ids}`;
    if (event.lease)
      event.lease =
        type === 'claim.requested' ? `lease:${++this.#ids}` : pick(this.system.get(actor).context.leases, third);
    if (event.lease !== undefined || type !== 'person.resumed') this.system.send(actor, event, 'adapter');
  }

  /** Does what the runtime does: a yes comes from a question, and the checks fail once its grant has ended. */
  #authorize({ id, scope, lease, risk }, event) {
    if (event.type === 'approval.given' && event.by === 'routine') {
      event.grant = `run:${++this.#ids}`;
      const approved = { routine: 'r', digest: 'd', sites: ['o'], risks: ['risk'], steps: 1 };
      this.system.start('run', { id: event.grant, scope, ...approved });
      const stop = () => this.system.send(event.grant, { type: 'step.stopped', code: 'c', withheld: false }, 'runtime');
      this.system.subscribe(({ actor, done }) => actor === id && done && stop());
    } else if (event.type === 'approval.given' && event.by !== 'policy') {
      const question = `question:${++this.#ids}`;
      const once = { covers: ['steps'], lasts: pick(['call', 'visit', 'turn', 'conversation'], this.#ids) };
      const kind = risk ? 'risk' : 'routine';
      this.system.start('question', { id: question, scope, lease, kind, origin: 'o', offers: ['once'], once });
      this.system.send(question, { type: 'person.answered', answer: 'once', channel: 'popup' }, 'extension');
      event.grant = `grant:${this.#ids}`;
    }
    if (event.type === 'approval.given') this.#grants.set(id, event.by === 'policy' ? undefined : event.grant);
    if (event.type !== 'checks.passed') return;
    event.site = { origin: 'o', allowedBy: 'settings' };
    const grant = this.#grants.get(id);
    if (grant && !this.system.get(grant))
      Object.assign(event, { type: 'checks.failed', code: 'APPROVAL_DENIED', target: undefined });
  }

  #onward(actor) {
    const snapshot = this.system.get(actor);
    const types = [...(ONWARD[chartOf(actor)] ?? []), ...this.#favoured];
    return types.filter((type) => snapshot.can({ type, by: 'person', finding: 'effect' }));
  }

  #interfere(first, second) {
    const lease = pick(this.#live('lease'), first);
    if (!lease) return;
    const { scope } = this.system.get(lease).context;
    if (second % 4 === 0) return void this.system.send(scope, { type: 'person.resumed', lease }, 'extension');
    if (second % 4 === 1) return void this.system.send(lease, { type: 'browser.disconnected' }, 'host');
    this.system.send(lease, { type: 'human.input', kind: 'pointer' }, 'extension');
    // An event that a chart ignores leaves no record, so replay could not notice this.
    expect(this.system.get(lease).value).not.toBe('held');
  }

  #restart() {
    this.system.close();
    this.#start();
    for (const actor of [...this.#live('lease'), ...this.#live('run'), ...this.#live('scope'), ...this.#live('grant')])
      this.system.send(actor, { type: 'broker.restarted' }, 'host');
    expect([...this.#live('lease'), ...this.#live('action')]).toEqual([]);
  }

  #live(chart) {
    return this.system.all(chart).map(([actor]) => actor);
  }

  /** What is wrong between actors: an orphan, or a tab in the hands of a scope that may not have it. */
  inconsistencies() {
    const found = [];
    for (const [lease, { value, context }] of this.system.all('lease')) {
      const scope = this.system.get(context.scope);
      const waits = value === 'interrupted' || value === 'handedOff';
      if (!scope?.context.leases.includes(lease)) found.push(`${lease} has no scope`);
      else if (scope.matches('live.control.stopped')) found.push(`${lease} outlived a Stop`);
      else if (scope.matches('live.view.hidden') && !waits && !context.own)
        found.push(`${lease} is ${value} while hidden`);
    }
    for (const [action, { context }] of this.system.all('action')) {
      const lease = this.system.get(context.lease);
      if (lease?.value !== 'held' || lease.context.action !== action) found.push(`${action} runs without its lease`);
    }
    for (const [scope, { context }] of this.system.all('scope'))
      if (context.leases.some((lease) => !this.system.get(lease))) found.push(`${scope} lists a lease that ended`);
    for (const [grant, { context }] of this.system.all('grant')) {
      const scope = this.system.get(context.scope);
      if (!scope?.context.grants.includes(grant)) found.push(`${grant} has no scope`);
      else if (scope.matches('live.control.stopped')) found.push(`${grant} outlived a Stop`);
      else if (scope.matches('live.turn.idle') && context.lasts !== 'conversation')
        found.push(`${grant} outlived its turn`);
    }
    return found;
  }
}
