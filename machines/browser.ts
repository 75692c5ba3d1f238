import { assign, not, setup } from 'xstate';
import * as z from 'zod';
import { effect } from './effects.ts';

export const BrowserInput = z.object({ id: z.string() });
export type BrowserInput = z.infer<typeof BrowserInput>;

export const BrowserEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start.requested'), window: z.boolean() }),
  /** The last call has ended and the last viewer has left. The delays follow this person's recent pauses. */
  z.object({ type: z.literal('use.ended'), freezeMs: z.number(), closeMs: z.number() }),
  z.object({ type: z.literal(['use.began', 'rest.requested', 'close.requested']) }),
  /** Whether a frozen page holds text that closing would lose. */
  z.object({ type: z.literal(['unsent.found', 'unsent.gone']) }),
  z.object({ type: z.literal(['browser.connected', 'browser.exited', 'broker.restarted']) }),
]);
export type BrowserEvent = z.infer<typeof BrowserEvent>;

export interface BrowserContext extends BrowserInput {
  window: boolean;
  /** From the last use until the pages freeze. */
  freezeMs: number;
  /** From then until the browser closes. */
  closeMs: number;
}

/** The agent's own browser. It runs while it is used or watched, then freezes, then closes if that loses no text. */
export const browserMachine = setup({
  types: { context: {} as BrowserContext, events: {} as BrowserEvent, input: {} as BrowserInput },
  actions: {
    launch: effect<'launch'>(),
    freeze: effect<'freeze'>(),
    thaw: effect<'thaw'>(),
    quit: effect<'quit'>(),
  },
  // The person may be working in a window, and nothing would tell us.
  guards: { hasWindow: ({ context }) => context.window },
  delays: { freeze: ({ context }) => context.freezeMs, close: ({ context }) => context.closeMs },
}).createMachine({
  id: 'browser',
  context: ({ input }) => ({ ...input, window: false, freezeMs: 0, closeMs: 0 }),
  initial: 'closed',
  // The process ends with the broker that holds its pipe.
  on: { 'broker.restarted': '.ended' },
  states: {
    closed: {
      on: { 'start.requested': { target: 'running', actions: assign({ window: ({ event }) => event.window }) } },
    },
    running: {
      initial: 'starting',
      on: { 'close.requested': 'closing', 'browser.exited': 'closed' },
      states: {
        starting: {
          entry: { type: 'launch', params: ({ context }) => ({ window: context.window }) },
          on: { 'browser.connected': 'used' },
        },
        used: {
          on: {
            'use.ended': {
              target: 'idle',
              actions: assign(({ event }) => ({ freezeMs: event.freezeMs, closeMs: event.closeMs })),
            },
          },
        },
        idle: {
          after: { freeze: { guard: not('hasWindow'), target: 'frozen' } },
          on: { 'use.began': 'used', 'rest.requested': { guard: not('hasWindow'), target: 'frozen' } },
        },
        frozen: {
          entry: 'freeze',
          after: { close: '#browser.closing' },
          on: { 'use.began': { target: 'used', actions: 'thaw' }, 'unsent.found': 'kept' },
        },
        // Frozen too, but with no end.
        kept: {
          on: { 'use.began': { target: 'used', actions: 'thaw' }, 'unsent.gone': 'frozen' },
        },
      },
    },
    closing: { entry: 'quit', on: { 'browser.exited': 'closed' } },
    ended: { type: 'final' },
  },
});
