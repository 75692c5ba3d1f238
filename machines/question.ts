import { assign, setup } from 'xstate';
import * as z from 'zod';
import { effect } from './effects.ts';
import { type GrantInput, Subject, Terms } from './grant.ts';

/** Under the five minutes after which some clients end a call, so that the model still learns how to go on. */
export const PATIENCE_MS = 4 * 60_000;

const Yes = z.enum(['once', 'conversation', 'always']);
const Channel = z.enum(['client', 'popup', 'live view']);
export type Channel = z.infer<typeof Channel>;

export const QuestionInput = Subject.extend({
  offers: z.array(Yes),
  /** What "once" grants. */
  once: Terms,
});
export type QuestionInput = z.infer<typeof QuestionInput>;

export const QuestionEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('person.answered'), answer: z.enum([...Yes.options, 'no']), channel: Channel }),
  z.object({ type: z.literal('client.passed'), how: z.enum(['unreachable', 'accepted_unasked', 'declined_unasked']) }),
  z.object({ type: z.literal(['nobody.reached', 'question.withdrawn', 'broker.restarted']) }),
]);
export type QuestionEvent = z.infer<typeof QuestionEvent>;

export interface QuestionContext extends QuestionInput {
  answer: z.infer<typeof Yes> | 'no' | null;
  channel: Channel | null;
}

/** A grant shares its id with the question that gave it. */
export const grantOf = (question: string): `grant:${string}` => `grant:${question.slice(question.indexOf(':') + 1)}`;

const WHOLE_SITE: Terms = { covers: ['site', 'tab', 'steps'], lasts: 'conversation' };

function grantFor({ id, scope, kind, origin, tab, lease, once, answer, channel }: QuestionContext): GrantInput {
  // A yes to a secret covers nothing else on its site.
  const widest: Terms = once.secret ? { ...once, lasts: 'conversation' } : WHOLE_SITE;
  // What a yes to saving a routine allows is kept with the routine.
  const terms = answer === 'once' || kind === 'saving' ? once : widest;
  return { id: grantOf(id), scope, kind, origin, tab, lease, channel: String(channel), ...terms };
}

/** Something that only the person can decide. A client that answers by itself only passes the question on. */
export const questionMachine = setup({
  types: { context: {} as QuestionContext, events: {} as QuestionEvent, input: {} as QuestionInput },
  actions: {
    noteAnswer: assign(({ event }) => ('answer' in event ? { answer: event.answer, channel: event.channel } : {})),
    tell: effect<'tell'>(),
    askClient: effect<'askClient'>(),
    askInBrowser: effect<'askInBrowser'>(),
  },
  guards: {
    offered: ({ context, event }) => 'answer' in event && context.offers.some((offer) => offer === event.answer),
  },
  delays: { patience: PATIENCE_MS },
}).createMachine({
  id: 'question',
  context: ({ input }) => ({ ...input, answer: null, channel: null }),
  initial: 'inClient',
  on: {
    'person.answered': [
      { guard: 'offered', target: '.allowed', actions: 'noteAnswer' },
      { target: '.denied', actions: 'noteAnswer' },
    ],
    'question.withdrawn': '.withdrawn',
    'broker.restarted': '.withdrawn',
  },
  states: {
    inClient: { entry: 'askClient', on: { 'client.passed': 'inBrowser' } },
    inBrowser: { entry: 'askInBrowser', after: { patience: 'unanswered' }, on: { 'nobody.reached': 'unanswered' } },
    allowed: {
      type: 'final',
      entry: {
        type: 'tell',
        params: ({ context }) => ({ to: [context.scope], event: { type: 'grant.given', grant: grantFor(context) } }),
      },
    },
    denied: { type: 'final' },
    unanswered: { type: 'final' },
    withdrawn: { type: 'final' },
  },
});
