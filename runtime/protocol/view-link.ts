import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { InputResult, PageControls, Picture, Size, ViewInput } from '../common/view-data.ts';
import { Answer, Question } from './question.ts';

const nothing = z.null();

export const ViewState = z.object({
  tabs: z.array(z.object({ tab: z.string(), title: z.string(), closable: z.boolean() })),
  shown: z
    .object({
      tab: z.string(),
      own: z.boolean(),
      /** Who has the tab. `closed`: it rests, and can be reopened. */
      control: z.enum(['agent', 'person', 'nobody', 'closed']),
      /** What the agent asks of the person in a handoff. */
      request: z.string().nullable(),
      surround: PageControls,
    })
    .nullable(),
  /** The person has pressed Stop, and has not lifted it. */
  stopped: z.boolean(),
  /** There is an agent for Stop to stop. */
  stoppable: z.boolean(),
  /** An agent has a tab other than the one shown. */
  worksElsewhere: z.boolean(),
  /** The person has let an agent go on whose turn is over. */
  awaitsMessage: z.boolean(),
});
export type ViewState = z.infer<typeof ViewState>;

const tab = z.string();

/** What the broker serves to a live view's page. */
export const brokerForViewer = {
  /** The room that the page has for the picture; `null` while it cannot be seen. */
  watch: { params: Size.nullable() },
  /** Names the tab that the person was looking at, so that nothing meant for it reaches another. */
  input: { params: z.object({ tab, input: ViewInput }), result: InputResult },
  /** Shows this tab, and reopens it if it is closed. */
  pick: { params: z.object({ tab }), result: nothing },
  /** Stays on this tab while the person is in its address bar; `null` follows the agent again. */
  stay: { params: tab.nullable() },
  /** Only a tab of the agent's browser. */
  close: { params: z.object({ tab }), result: nothing },
  /** A new tab of the person's in the agent's browser. */
  open: { params: z.object({ url: z.string().max(8000) }), result: nothing },
  command: { params: z.enum(['continue', 'stop', 'allow']), result: nothing },
} satisfies Methods;

/** What that page serves to the broker. */
export const viewerForBroker = {
  state: { params: ViewState },
  /** Answered once it is drawn. No other is sent before that. */
  picture: { params: Picture.extend({ tab }), result: nothing },
  pointer: { params: z.object({ x: z.number(), y: z.number() }) },
  ask: { params: z.object({ question: Question, label: z.string() }), result: Answer },
} satisfies Methods;
