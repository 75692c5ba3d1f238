import { assign, setup } from 'xstate';
import * as z from 'zod';
import { Aim } from './action.ts';
import { Approval, type Cause, effect } from './effects.ts';

export const LEASE_TTL_MS = 120_000;

export const LeaseInput = z.object({
  id: z.string(),
  scope: z.string(),
  tab: z.string(),
  /** Origin and path when the tab was claimed. */
  page: z.string(),
  /** The person took this tab from the scope earlier, and has not given it back. */
  resuming: z.boolean(),
  /** The tab is in the agent's own browser, where it may work unseen. */
  own: z.boolean(),
});
export type LeaseInput = z.infer<typeof LeaseInput>;

export const LeaseEvent = z.discriminatedUnion('type', [
  Approval.extend({ type: z.literal('consent.given') }),
  Aim.extend({
    // A step is `unrecorded` when a crash left nothing of it on the disk but its place in a batch.
    type: z.literal(['action.requested', 'action.unrecorded']),
    action: z.string(),
    kind: z.string(),
    page: z.string(),
    /** Which of the open batch's steps it is, from 0. */
    batchStep: z.number().optional(),
  }),
  z.object({ type: z.literal('batch.started'), kinds: z.array(z.string()) }),
  z.object({ type: z.literal('batch.ended') }),
  z.object({ type: z.literal('action.settled'), action: z.string() }),
  z.object({ type: z.literal('page.read'), tool: z.string(), bytes: z.number(), page: z.string().optional() }),
  z.object({ type: z.literal('human.input'), kind: z.string(), latencyMs: z.number().optional() }),
  z.object({ type: z.literal(['consent.refused', 'tab.attached', 'attach.failed', 'call.cancelled']) }),
  z.object({ type: z.literal(['question.asked', 'question.answered', 'handoff.requested', 'agent.released']) }),
  z.object({ type: z.literal(['frame.blocked', 'frame.cleared', 'fence.expired', 'tab.lost']) }),
  z.object({ type: z.literal(['person.resumed', 'person.released', 'person.stopped', 'person.reassigned']) }),
  z.object({ type: z.literal(['turn.ended', 'scope.hidden', 'scope.ended']) }),
  z.object({ type: z.literal(['client.disconnected', 'browser.disconnected', 'broker.restarted']) }),
]);
export type LeaseEvent = z.infer<typeof LeaseEvent>;

export interface LeaseContext extends LeaseInput {
  /** The one action in flight. */
  action: string | null;
  /** The kind of each step of the open batch, and how many of them have begun. */
  batch?: string[] | null;
  batchBegun?: number;
  /** Questions that the person has yet to answer. The lease does not expire under them. */
  questions: number;
  /** Why the agent does not have the tab. */
  cause: Cause | null;
}

type Args = { context: LeaseContext };
type Requested = Args & { event: Extract<LeaseEvent, { kind: string; action: string }> };

const because = (target: string, cause: Cause) =>
  ({ target: `#lease.${target}`, actions: { type: 'noteCause', params: cause } }) as const;

const tellScope = (type: string) =>
  ({
    type: 'tell',
    params: ({ context }: Args) => ({
      to: [context.scope],
      event: type === 'lease.ended' ? { type, lease: context.id } : { type, tab: context.tab },
    }),
  }) as const;

const haltAction = {
  type: 'tell',
  params: ({ context }: Args) => ({
    to: context.action ? [context.action] : [],
    event: { type: 'lease.lost', cause: context.cause },
  }),
} as const;

/** Every request becomes an action, so that a refusal has its own story in the journal. */
const spawnAction = (barred: (context: LeaseContext) => Cause | null) =>
  ({
    type: 'spawn',
    params: ({ context, event: { action, kind, page, destination, sought, batchStep } }: Requested) => ({
      actor: action,
      input: {
        id: action,
        lease: context.id,
        scope: context.scope,
        tab: context.tab,
        kind,
        page,
        destination,
        sought,
        barred: barred(context),
        inBatch: context.batch && batchStep !== undefined ? true : undefined,
      },
    }),
  }) as const;

const letGo = [
  { type: 'detach', params: ({ context }: Args) => ({ cause: context.cause ?? 'released' }) },
  haltAction,
  tellScope('lease.ended'),
] as const;

/** What ends a lease while the agent has the tab. None of it ends one that waits for the person. */
const agentLeaves = {
  'agent.released': because('released', 'released'),
  'turn.ended': because('released', 'turn_ended'),
  'scope.hidden': { guard: 'inPersonsBrowser', ...because('revoked', 'hidden') },
  'client.disconnected': because('revoked', 'client_lost'),
  'fence.expired': because('revoked', 'expired'),
} as const;

const personTakesOver = {
  'human.input': because('interrupted', 'interrupted'),
  'handoff.requested': because('handedOff', 'handed_off'),
} as const;

/** Only the person gives the tab back. */
const personReturns = {
  'person.resumed': { target: 'held', actions: [{ type: 'resume' }, tellScope('tab.returned')] },
  'person.released': {
    target: 'released',
    actions: [{ type: 'noteCause', params: 'released' }, tellScope('tab.returned')],
  },
  'person.reassigned': because('revoked', 'reassigned'),
} as const;

const renewed = { target: 'held', reenter: true } as const;

/** One scope's exclusive right to one tab. It is released or revoked, and never passes to another scope. */
export const leaseMachine = setup({
  types: { context: {} as LeaseContext, events: {} as LeaseEvent, input: {} as LeaseInput },
  actions: {
    noteCause: assign({ cause: (_, cause: Cause | null) => cause }),
    closeQuestion: assign({ questions: ({ context }) => context.questions - 1 }),
    tell: effect<'tell'>(),
    spawn: effect<'spawn'>(),
    sync: effect<'sync'>(),
    seekConsent: effect<'seekConsent'>(),
    attach: effect<'attach'>(),
    renew: effect<'renew'>(),
    yield: effect<'yield'>(),
    suspend: effect<'suspend'>(),
    resume: effect<'resume'>(),
    detach: effect<'detach'>(),
  },
  guards: {
    inPersonsBrowser: ({ context }) => !context.own,
    noActionInFlight: ({ context }) => context.action === null,
    inUse: ({ context }) => context.action !== null || context.questions > 0,
    questionOpen: ({ context }) => context.questions > 0,
    itsAction: ({ context, event }) => event.type === 'action.settled' && event.action === context.action,
    consentSuffices: ({ context, event }) =>
      event.type === 'consent.given' && (event.by === 'person' || !context.resuming),
  },
  delays: { ttl: LEASE_TTL_MS },
}).createMachine({
  id: 'lease',
  context: ({ input }) => ({ ...input, action: null, questions: 0, cause: null }),
  initial: 'claiming',
  on: {
    'person.stopped': because('revoked', 'stopped'),
    'scope.ended': because('revoked', 'scope_ended'),
    'tab.lost': because('revoked', 'tab_lost'),
    'browser.disconnected': because('revoked', 'browser_lost'),
    'broker.restarted': because('revoked', 'broker_restarted'),
    'action.requested': { actions: spawnAction(({ cause }) => cause ?? 'busy') },
    'action.unrecorded': { actions: spawnAction(() => 'broker_restarted') },
    'batch.ended': { actions: assign({ batch: null }) },
    'action.settled': { guard: 'itsAction', actions: assign({ action: null }) },
    'question.asked': { actions: assign({ questions: ({ context }) => context.questions + 1 }) },
    'question.answered': { guard: 'questionOpen', actions: 'closeQuestion' },
  },
  states: {
    claiming: {
      initial: 'consenting',
      on: { ...agentLeaves, 'call.cancelled': because('released', 'cancelled') },
      states: {
        consenting: {
          entry: { type: 'seekConsent', params: ({ context }) => ({ resuming: context.resuming }) },
          on: {
            'consent.given': { guard: 'consentSuffices', target: 'attaching', actions: tellScope('tab.returned') },
            'consent.refused': because('revoked', 'not_allowed'),
          },
        },
        attaching: {
          entry: 'attach',
          on: {
            'tab.attached': '#lease.held',
            'attach.failed': because('revoked', 'attach_failed'),
            'frame.blocked': because('blocked', 'blocked'),
            'human.input': personTakesOver['human.input'],
          },
        },
      },
    },
    held: {
      entry: [{ type: 'noteCause', params: null }, 'renew'],
      after: { ttl: [{ guard: 'inUse', ...renewed }, because('revoked', 'expired')] },
      on: {
        ...agentLeaves,
        ...personTakesOver,
        'frame.blocked': because('blocked', 'blocked'),
        'action.requested': {
          guard: 'noActionInFlight',
          ...renewed,
          actions: [
            assign(({ event: { action, batchStep } }) =>
              batchStep === undefined ? { action } : { action, batchBegun: batchStep + 1 },
            ),
            spawnAction(() => null),
          ],
        },
        'batch.started': { actions: [assign({ batch: ({ event }) => event.kinds, batchBegun: 0 }), 'sync'] },
        'action.settled': { guard: 'itsAction', ...renewed, actions: assign({ action: null }) },
        'question.answered': { guard: 'questionOpen', ...renewed, actions: 'closeQuestion' },
        'page.read': renewed,
      },
    },
    interrupted: {
      entry: ['yield', haltAction, tellScope('tab.yielded')],
      on: { ...personReturns, 'handoff.requested': personTakesOver['handoff.requested'] },
    },
    handedOff: {
      entry: ['yield', haltAction, tellScope('tab.yielded')],
      on: personReturns,
    },
    // Another extension's frame is in the page, and Chrome allows no debugger until it goes.
    blocked: {
      entry: ['suspend', haltAction],
      after: { ttl: because('revoked', 'expired') },
      on: { ...agentLeaves, ...personTakesOver, 'frame.cleared': 'held' },
    },
    released: { type: 'final', entry: letGo },
    revoked: { type: 'final', entry: letGo },
  },
});
