import { and, assign, not, setup, stateIn } from 'xstate';
import * as z from 'zod';
import { type Cause, effect, type Message } from './effects.ts';
import { GrantInput } from './grant.ts';

/** How long a scope that nobody uses is remembered. A Stop outlasts it, in a file of its own. */
const FORGET_MS = 24 * 60 * 60_000;
/** A shell has no way to say that its turn is over, so silence says it. */
const SHELL_TURN_MS = 10 * 60_000;

export const ScopeInput = z.object({
  id: z.string(),
  client: z.enum(['dsh', 'mcp', 'cli']),
  label: z.string(),
  parent: z.string().nullable(),
});
export type ScopeInput = z.infer<typeof ScopeInput>;

export const ScopeEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('claim.requested'),
    lease: z.string(),
    tab: z.string(),
    page: z.string(),
    /** The tab is in the agent's own browser. */
    own: z.boolean().optional(),
    /** Stamped by the actor system: whether any lease holds the tab, or another scope opened it. */
    taken: z.boolean().optional(),
  }),
  z.object({ type: z.literal('lease.ended'), lease: z.string() }),
  z.object({ type: z.literal('grant.given'), grant: GrantInput }),
  z.object({ type: z.literal('grant.ended'), grant: z.string() }),
  z.object({
    type: z.literal(['tab.opened', 'ownTab.opened', 'tab.kept', 'tab.yielded', 'tab.returned']),
    tab: z.string(),
  }),
  z.object({ type: z.literal(['tab.closeRequested', 'tab.gone']), tab: z.string() }),
  z.object({ type: z.literal('capture.requested'), tab: z.string(), use: z.string(), own: z.boolean() }),
  z.object({ type: z.literal('capture.ended'), tab: z.string(), why: z.string() }),
  z.object({ type: z.literal(['dialog.dismissed', 'tab.leftOpen']), tab: z.string() }),
  z.object({ type: z.literal('signIn.imported'), site: z.string() }),
  z.object({ type: z.literal('person.resumed'), lease: z.string() }),
  z.object({ type: z.literal('person.stopped'), via: z.string() }),
  z.object({ type: z.literal(['person.allowed', 'person.messaged']) }),
  z.object({ type: z.literal(['turn.started', 'turn.ended', 'scope.shown', 'scope.hidden', 'scope.ended']) }),
  z.object({ type: z.literal(['client.disconnected', 'broker.restarted']) }),
]);
export type ScopeEvent = z.infer<typeof ScopeEvent>;

export interface ScopeContext extends ScopeInput {
  leases: string[];
  grants: string[];
  /** Tabs that the agent opened, which close when its turn ends. */
  opened: string[];
  /** Its tabs in the agent's own browser, which last as long as it does. */
  ownTabs: string[];
  /** Tabs that the person took. Remembered here so that losing the lease is no way past an interruption. */
  yielded: string[];
}

const without = (list: string[], item: string): string[] => list.filter((other) => other !== item);

const tellLeases = (event: Message) =>
  ({ type: 'tell', params: ({ context }: { context: ScopeContext }) => ({ to: context.leases, event }) }) as const;

const tellGrants = (event: Message) =>
  ({ type: 'tell', params: ({ context }: { context: ScopeContext }) => ({ to: context.grants, event }) }) as const;

const refuseClaim = (cause: Cause) =>
  ({
    type: 'refuseClaim',
    params: ({ event }: { event: { lease: string } }) => ({ lease: event.lease, cause }),
  }) as const;

const tellLease = (type: string) =>
  ({
    type: 'tell',
    params: ({ event }: { event: { lease: string } }) => ({ to: [event.lease], event: { type } }),
  }) as const;

const closeAll = (list: 'opened' | 'ownTabs') =>
  ({ type: 'closeTabs', params: ({ context }: { context: ScopeContext }) => ({ tabs: context[list] }) }) as const;

const liftStop = { target: 'allowed', actions: 'saveStop' } as const;

/** A conversation. It owns its leases, its grants and the tabs that it opened, and decides whether it may have more. */
export const scopeMachine = setup({
  types: { context: {} as ScopeContext, events: {} as ScopeEvent, input: {} as ScopeInput },
  actions: {
    forgetTab: assign(({ context, event }) => {
      const tab = 'tab' in event ? event.tab : '';
      const { opened, ownTabs, yielded } = context;
      return { opened: without(opened, tab), ownTabs: without(ownTabs, tab), yielded: without(yielded, tab) };
    }),
    // Changes nothing, but the journal keeps only the events that a chart has taken.
    record: assign({}),
    tell: effect<'tell'>(),
    spawn: effect<'spawn'>(),
    refuseClaim: effect<'refuseClaim'>(),
    closeTabs: effect<'closeTabs'>(),
    serveCapture: effect<'serveCapture'>(),
    endCaptures: effect<'endCaptures'>(),
    saveStop: effect<'saveStop'>(),
    forgetScope: effect<'forgetScope'>(),
  },
  guards: {
    stopped: stateIn({ live: { control: 'stopped' } }),
    hidden: stateIn({ live: { view: 'hidden' } }),
    idle: stateIn({ live: { turn: 'idle' } }),
    shell: ({ context }) => context.client === 'cli',
    inPersonsBrowser: ({ event }) => !('own' in event && event.own),
    tabTaken: ({ event }) => event.type === 'claim.requested' && event.taken === true,
    openedByAgent: ({ context, event }) => 'tab' in event && context.opened.includes(event.tab),
    agentMayClose: ({ context: { opened, ownTabs, yielded }, event }) =>
      'tab' in event && [...opened, ...ownTabs].includes(event.tab) && !yielded.includes(event.tab),
    tabYielded: ({ context, event }) => 'tab' in event && context.yielded.includes(event.tab),
  },
  delays: { forget: FORGET_MS, shellTurn: SHELL_TURN_MS },
}).createMachine({
  id: 'scope',
  context: ({ input }) => ({ ...input, leases: [], grants: [], opened: [], ownTabs: [], yielded: [] }),
  initial: 'live',
  states: {
    live: {
      type: 'parallel',
      on: {
        'claim.requested': [
          { guard: 'stopped', actions: refuseClaim('stopped') },
          { guard: and(['hidden', 'inPersonsBrowser']), actions: refuseClaim('hidden') },
          { guard: 'idle', actions: refuseClaim('turn_ended') },
          { guard: 'tabTaken', actions: refuseClaim('owned') },
          {
            actions: [
              assign({ leases: ({ context, event }) => [...context.leases, event.lease] }),
              {
                type: 'spawn',
                params: ({ context, event: { lease, tab, page, own = false } }) => ({
                  actor: lease,
                  input: { id: lease, scope: context.id, tab, page, own, resuming: context.yielded.includes(tab) },
                }),
              },
            ],
          },
        ],
        // A tab given back to a conversation that cannot use it now is simply let go.
        'person.resumed': [
          { guard: 'hidden', actions: tellLease('person.released') },
          { guard: 'idle', actions: tellLease('person.released') },
          { actions: tellLease('person.resumed') },
        ],
        'lease.ended': {
          actions: [
            assign({ leases: ({ context, event }) => without(context.leases, event.lease) }),
            { type: 'tell', params: ({ context, event }) => ({ to: context.grants, event }) },
          ],
        },
        // A yes that arrives after a Stop, or after its turn, grants nothing.
        'grant.given': {
          guard: and([not('stopped'), not('idle')]),
          actions: [
            assign({ grants: ({ context, event }) => [...context.grants, event.grant.id] }),
            { type: 'spawn', params: ({ event: { grant } }) => ({ actor: grant.id, input: grant }) },
          ],
        },
        'grant.ended': { actions: assign({ grants: ({ context, event }) => without(context.grants, event.grant) }) },
        'tab.opened': [
          // The turn ended while the tab was opening, and nothing else would close it.
          { guard: 'idle', actions: { type: 'closeTabs', params: ({ event }) => ({ tabs: [event.tab] }) } },
          { actions: assign({ opened: ({ context, event }) => [...without(context.opened, event.tab), event.tab] }) },
        ],
        'ownTab.opened': {
          actions: assign({ ownTabs: ({ context, event }) => [...without(context.ownTabs, event.tab), event.tab] }),
        },
        'tab.kept': {
          guard: 'openedByAgent',
          actions: assign({ opened: ({ context, event }) => without(context.opened, event.tab) }),
        },
        // A tab that the person has touched is theirs, and is never closed.
        'tab.yielded': {
          actions: [
            assign(({ context, event }) => ({
              opened: without(context.opened, event.tab),
              yielded: [...without(context.yielded, event.tab), event.tab],
            })),
            'saveStop',
          ],
        },
        'tab.returned': {
          guard: 'tabYielded',
          actions: [assign({ yielded: ({ context, event }) => without(context.yielded, event.tab) }), 'saveStop'],
        },
        'tab.closeRequested': {
          guard: 'agentMayClose',
          actions: ['forgetTab', { type: 'closeTabs', params: ({ event }) => ({ tabs: [event.tab] }) }],
        },
        'tab.gone': [{ guard: 'tabYielded', actions: ['forgetTab', 'saveStop'] }, { actions: 'forgetTab' }],
        // A capture outlasts its lease, so it is the scope that says whether it may be read.
        'capture.requested': {
          guard: and([not('stopped'), not(and(['hidden', 'inPersonsBrowser']))]),
          actions: 'serveCapture',
        },
        'capture.ended': { actions: 'record' },
        'tab.leftOpen': { actions: 'record' },
        'dialog.dismissed': { actions: 'record' },
        'signIn.imported': { actions: 'record' },
        'scope.ended': 'ended',
      },
      states: {
        view: {
          initial: 'visible',
          states: {
            visible: { on: { 'scope.hidden': 'hidden' } },
            hidden: { entry: tellLeases({ type: 'scope.hidden' }), on: { 'scope.shown': 'visible' } },
          },
        },
        turn: {
          initial: 'idle',
          on: {
            'client.disconnected': { target: '.idle', actions: tellLeases({ type: 'client.disconnected' }) },
          },
          states: {
            idle: {
              entry: [closeAll('opened'), assign({ opened: [] }), tellGrants({ type: 'turn.ended' })],
              after: { forget: '#scope.ended' },
              on: {
                'turn.started': 'open',
                // Timers die with the broker; entering again starts them again.
                'broker.restarted': { target: 'idle', reenter: true },
              },
            },
            open: {
              after: {
                shellTurn: { guard: 'shell', target: 'idle', actions: tellLeases({ type: 'turn.ended' }) },
                forget: '#scope.ended',
              },
              on: {
                'turn.started': { guard: 'shell', target: 'open', reenter: true },
                'turn.ended': { target: 'idle', actions: tellLeases({ type: 'turn.ended' }) },
                'broker.restarted': { target: 'open', reenter: true },
              },
            },
          },
        },
        control: {
          initial: 'allowed',
          states: {
            allowed: {
              on: {
                'person.stopped': 'stopped',
                'person.messaged': {
                  guard: not('hidden'),
                  actions: [assign({ yielded: [] }), 'saveStop', tellLeases({ type: 'person.resumed' })],
                },
              },
            },
            // Only the person lifts a Stop.
            stopped: {
              entry: [
                tellLeases({ type: 'person.stopped' }),
                tellGrants({ type: 'person.stopped' }),
                'saveStop',
                { type: 'endCaptures', params: { forget: false } },
              ],
              exit: assign({ yielded: [] }),
              on: { 'person.allowed': liftStop, 'person.messaged': liftStop },
            },
          },
        },
      },
    },
    ended: {
      type: 'final',
      entry: [
        tellLeases({ type: 'scope.ended' }),
        tellGrants({ type: 'scope.ended' }),
        closeAll('opened'),
        closeAll('ownTabs'),
        { type: 'endCaptures', params: { forget: true } },
        'forgetScope',
      ],
    },
  },
});
