import { setup } from 'xstate';
import * as z from 'zod';
import { effect } from './effects.ts';

/** The longest that "once" lasts for a client that cannot say when its turn ends. */
export const VISIT_MS = 10 * 60_000;

/** What a grant allows, and for how long. */
export const Terms = z.object({
  /** site: using the origin. tab: working in that tab of the person's. steps: ordinary steps, with no question. */
  covers: z.array(z.enum(['site', 'tab', 'steps', 'secret'])),
  /** With `secret` among those: the name of the one that may be filled. */
  secret: z.string().optional(),
  /** A visit is the lease, for ten minutes at most. */
  lasts: z.enum(['call', 'visit', 'lease', 'turn', 'conversation']),
});
export type Terms = z.infer<typeof Terms>;

/** What a question is about. Its grant is about the same. */
export const Subject = z.object({
  id: z.string(),
  scope: z.string(),
  /** The kind of question, or `share` for a tab that the person shared unasked. */
  kind: z.string(),
  origin: z.string(),
  tab: z.string().optional(),
  lease: z.string().optional(),
});

export const GrantInput = Terms.extend({
  ...Subject.shape,
  /** Where the person gave it. */
  channel: z.string(),
});
export type GrantInput = z.infer<typeof GrantInput>;

export const GrantEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('lease.ended'), lease: z.string() }),
  z.object({ type: z.literal(['call.ended', 'turn.ended', 'scope.ended']) }),
  z.object({ type: z.literal(['person.stopped', 'person.withdrew', 'broker.restarted', 'journal.damaged']) }),
]);
export type GrantEvent = z.infer<typeof GrantEvent>;

/** One yes of the person's, for as long as it holds. It is never widened: a wider yes is another grant. */
export const grantMachine = setup({
  types: { context: {} as GrantInput, events: {} as GrantEvent, input: {} as GrantInput },
  actions: { tell: effect<'tell'>() },
  guards: {
    forOneCall: ({ context }) => context.lasts === 'call',
    forOneVisit: ({ context }) => context.lasts === 'visit',
    forItsLease: ({ context, event }) =>
      (context.lasts === 'lease' || context.lasts === 'visit') && 'lease' in event && event.lease === context.lease,
    withinTurn: ({ context }) => context.lasts !== 'conversation',
  },
  delays: { visit: VISIT_MS },
}).createMachine({
  id: 'grant',
  context: ({ input }) => input,
  initial: 'active',
  states: {
    active: {
      after: { visit: { guard: 'forOneVisit', target: 'expired' } },
      on: {
        'call.ended': { guard: 'forOneCall', target: 'expired' },
        'lease.ended': { guard: 'forItsLease', target: 'expired' },
        'turn.ended': { guard: 'withinTurn', target: 'expired' },
        'broker.restarted': { guard: 'withinTurn', target: 'expired' },
        'scope.ended': 'expired',
        'person.stopped': 'revoked',
        'person.withdrew': 'revoked',
        // The record that was lost may be the one in which the person took it back.
        'journal.damaged': 'revoked',
      },
      exit: {
        type: 'tell',
        params: ({ context }) => ({ to: [context.scope], event: { type: 'grant.ended', grant: context.id } }),
      },
    },
    expired: { type: 'final' },
    revoked: { type: 'final' },
  },
});
