import { assign, setup } from 'xstate';
import * as z from 'zod';
import { effect } from './effects.ts';

export const RunInput = z.object({
  id: z.string(),
  scope: z.string(),
  routine: z.string(),
  /** Of the content that the person approved. With it they approved these sites and these risks. */
  digest: z.string(),
  sites: z.array(z.string()),
  risks: z.array(z.string()),
  steps: z.number(),
  /** In a sheet: which row this is, of how many. */
  row: z.number().optional(),
  rows: z.number().optional(),
});
export type RunInput = z.infer<typeof RunInput>;

export const RunEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['step.sending', 'step.verified', 'broker.restarted']) }),
  /** `withheld`: the step that stopped sent no input. */
  z.object({ type: z.literal('step.stopped'), code: z.string(), withheld: z.boolean() }),
]);
export type RunEvent = z.infer<typeof RunEvent>;

export interface RunContext extends RunInput {
  /** How many steps are verified. */
  done: number;
  /** The index of the first step that may have made the site act. */
  sentAt: number | null;
  reason: string | null;
}

const ends = [
  { guard: 'mayHaveSent', target: 'uncertain', actions: 'noteReason' },
  { target: 'stopped', actions: 'noteReason' },
] as const;

/** One run of a routine. Each step is an action of its own, and none is taken unless all before it were verified. */
export const runMachine = setup({
  types: { context: {} as RunContext, events: {} as RunEvent, input: {} as RunInput },
  actions: {
    noteReason: assign({ reason: ({ event }) => ('code' in event ? event.code : 'broker_restarted') }),
    takeStep: effect<'takeStep'>(),
  },
  guards: {
    stepsLeft: ({ context }) => context.done < context.steps,
    mayHaveSent: ({ context: { sentAt, done }, event }) =>
      sentAt !== null && !(sentAt === done && 'withheld' in event && event.withheld),
  },
}).createMachine({
  id: 'run',
  context: ({ input }) => ({ ...input, done: 0, sentAt: null, reason: null }),
  initial: 'advancing',
  states: {
    advancing: { always: [{ guard: 'stepsLeft', target: 'stepping' }, { target: 'verified' }] },
    stepping: {
      entry: { type: 'takeStep', params: ({ context }) => ({ index: context.done }) },
      on: {
        'step.sending': { actions: assign({ sentAt: ({ context }) => context.sentAt ?? context.done }) },
        'step.verified': { target: 'advancing', actions: assign({ done: ({ context }) => context.done + 1 }) },
        'step.stopped': ends,
        'broker.restarted': ends,
      },
    },
    verified: { type: 'final' },
    stopped: { type: 'final' },
    uncertain: { type: 'final' },
  },
});
