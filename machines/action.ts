import { assign, setup } from 'xstate';
import * as z from 'zod';
import { Approval, type Approver, Cause, effect } from './effects.ts';

const Target = z.object({ role: z.string(), name: z.string() });

/** What the agent asked for, so that an action which never got there can still be told from others. */
export const Aim = z.object({
  /** For a navigation: an origin and path, or back, forward or reload. */
  destination: z.string().optional(),
  /** The element as the agent named it. Where it gave no role, `role` is how it looked: text, label, css and so on. */
  sought: Target.optional(),
});

export const ActionInput = Aim.extend({
  id: z.string(),
  lease: z.string(),
  scope: z.string(),
  tab: z.string(),
  /** click, fill, navigate and so on. Never the value typed. */
  kind: z.string(),
  /** Origin and path, before the action. */
  page: z.string(),
  /** Set when the lease could not take an action at the time of asking. */
  barred: Cause.nullable(),
  /** Its batch's record is on the disk, so its own records are not waited for, and a power cut may lose them. */
  inBatch: z.literal(true).optional(),
});
export type ActionInput = z.infer<typeof ActionInput>;

export const ActionEvent = z.discriminatedUnion('type', [
  Approval.extend({ type: z.literal('approval.given') }),
  z.object({
    type: z.literal('checks.passed'),
    target: Target.nullable(),
    checks: z.array(z.string()),
    /** What the step looks like, when that is paying, deleting, publishing and the like. */
    risk: z.string().nullable(),
    /** Whether the risk guard was on. */
    guard: z.boolean().optional(),
    /** The origin that gets the input, and what allows it: `settings`, or the address of a grant. */
    site: z.object({ origin: z.string(), allowedBy: z.string() }).optional(),
  }),
  z.object({
    type: z.literal(['approval.refused', 'checks.failed', 'input.withheld']),
    code: z.string(),
    target: Target.optional(),
  }),
  z.object({
    type: z.literal('page.answered'),
    finding: z.enum(['effect', 'nothing', 'mismatch', 'unknown']),
    /** The kind of thing seen, such as `navigation` or `value`. */
    evidence: z.string(),
  }),
  z.object({ type: z.literal('lease.lost'), cause: Cause }),
  z.object({ type: z.literal(['input.sent', 'call.cancelled']) }),
]);
export type ActionEvent = z.infer<typeof ActionEvent>;

export interface ActionContext extends ActionInput {
  approvedBy: Approver | null;
  target: z.infer<typeof Target> | null;
  /** The risk that the person was asked about. */
  risk: string | null;
  evidence: string | null;
  /** A refusal's code, or the cause that cut the action short. */
  reason: string | null;
}

const settled = {
  type: 'final',
  entry: {
    type: 'tell',
    params: ({ context }: { context: ActionContext }) => ({
      to: [context.lease],
      event: { type: 'action.settled', action: context.id },
    }),
  },
} as const;

const cutShort = (target: 'refused' | 'uncertain') => {
  const transition = { target, actions: ['noteReason', 'abort'] } as const;
  return { 'lease.lost': transition, 'call.cancelled': transition };
};

/** A crash may have lost the record which let a batch's step leave. */
const cutShortBeforeInput = {
  ...cutShort('refused'),
  'lease.lost': [{ guard: 'mayHaveLeft', ...cutShort('uncertain')['lease.lost'] }, cutShort('refused')['lease.lost']],
} as const;

const refused = { target: 'refused', actions: 'noteReason' } as const;

const found = (finding: string, target: string) =>
  ({ guard: { type: 'found', params: finding }, target, actions: 'noteEvidence' }) as const;

const judged = [
  found('effect', 'verified'),
  found('nothing', 'no_effect'),
  found('mismatch', 'failed'),
  found('unknown', 'uncertain'),
] as const;

/** One step. Nothing leads back to `dispatching`, so its input is sent at most once. */
export const actionMachine = setup({
  types: { context: {} as ActionContext, events: {} as ActionEvent, input: {} as ActionInput },
  actions: {
    noteReason: assign({
      reason: ({ event }) => ('code' in event ? event.code : 'cause' in event ? event.cause : 'cancelled'),
      target: ({ context, event }) => ('target' in event && event.target) || context.target,
    }),
    noteEvidence: assign({ evidence: ({ event }) => ('evidence' in event ? event.evidence : null) }),
    record: assign({}),
    tell: effect<'tell'>(),
    seekApproval: effect<'seekApproval'>(),
    prepare: effect<'prepare'>(),
    dispatch: effect<'dispatch'>(),
    abort: effect<'abort'>(),
  },
  guards: {
    barred: ({ context }) => context.barred !== null,
    mayHaveLeft: ({ context, event }) =>
      context.inBatch === true && (event.type === 'lease.lost' ? event.cause : context.barred) === 'broker_restarted',
    // No standing rule approves a risky step: only the person does, now or when they saved its routine.
    approvalSuffices: ({ context, event }) =>
      event.type === 'approval.given' && (event.by === 'person' || event.by === 'routine' || context.risk === null),
    newRisk: ({ context, event }) =>
      event.type === 'checks.passed' && event.risk !== null && event.risk !== context.risk,
    found: ({ event }, finding: string) => event.type === 'page.answered' && event.finding === finding,
  },
}).createMachine({
  id: 'action',
  context: ({ input }) => ({ ...input, approvedBy: null, target: null, risk: null, evidence: null, reason: null }),
  initial: 'requested',
  states: {
    requested: {
      always: [
        { guard: 'mayHaveLeft', target: 'uncertain', actions: assign({ reason: ({ context }) => context.barred }) },
        { guard: 'barred', target: 'refused', actions: assign({ reason: ({ context }) => context.barred }) },
        { target: 'approving' },
      ],
    },
    approving: {
      entry: { type: 'seekApproval', params: ({ context }) => ({ risk: context.risk }) },
      on: {
        ...cutShortBeforeInput,
        'approval.given': {
          guard: 'approvalSuffices',
          target: 'preparing',
          actions: assign({ approvedBy: ({ event }) => event.by }),
        },
        'approval.refused': refused,
      },
    },
    preparing: {
      entry: 'prepare',
      on: {
        ...cutShortBeforeInput,
        'checks.passed': [
          {
            guard: 'newRisk',
            target: 'approving',
            actions: assign(({ event }) => ({ target: event.target, risk: event.risk, approvedBy: null })),
          },
          { target: 'dispatching', actions: assign({ target: ({ event }) => event.target }) },
        ],
        'checks.failed': refused,
      },
    },
    // From here input may have left, so only the extension's word that it held back can make this a refusal.
    dispatching: {
      entry: 'dispatch',
      on: { ...cutShort('uncertain'), 'input.withheld': refused, 'input.sent': 'verifying', 'page.answered': judged },
    },
    // A second `input.sent` must never come. It is journaled if it does, so that the statistics show it.
    verifying: { on: { ...cutShort('uncertain'), 'input.sent': { actions: 'record' }, 'page.answered': judged } },
    verified: settled,
    no_effect: settled,
    failed: settled,
    refused: settled,
    uncertain: settled,
  },
});
