// A routine's file, and what a run of one reports. Any text in a step may name an input, as in `{{title}}`.
import * as z from 'zod';
import { RefusalCode } from '../common/refusal.ts';
import { ActionName, Expectation, timeoutMs, words } from './actions/step.ts';
import { Meaning } from './meaning.ts';
import { Shape } from './table-link.ts';
import { MAX_TABLE_ROWS } from './tools/table.ts';

export const ROUTINE_FORMAT = 1;
export const MAX_ROUTINE_STEPS = 200;

export const InputName = z
  .string()
  .regex(/^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_ .-]{0,58}[\p{L}\p{M}\p{N}])?$/u, 'a name has letters, digits, _ and -');

const value = z.string().max(100_000);
/** Which of the job's tabs, counted as they appear. The first by default. */
const tab = z.int().min(1).max(20).optional();

export const InputStep = z.strictObject({
  action: ActionName,
  /** The origin that gets the input. */
  site: z.string(),
  target: Meaning.optional(),
  /** For keys with no target, what must have the focus. For a dialog step, the dialog and its message. */
  focus: Meaning.pick({ role: true, name: true }).optional(),
  to: Meaning.optional(),
  value: z.union([value, z.array(value).max(100)]).optional(),
  secret: z.string().max(100).optional(),
  text: value.optional(),
  expect: Expectation.optional(),
  dismiss: z.boolean().optional(),
  /** It is left out when its target is not there. */
  optional: z.boolean().optional(),
  /** The kind of effect that verified it. */
  evidence: z.string().max(50).optional(),
  /** What the risk guard took it for. */
  risk: z.string().max(200).optional(),
  /** It made the page write to its site. */
  writes: z.boolean().optional(),
  tab,
});
export type InputStep = z.infer<typeof InputStep>;

/** To add a kind of step, add it here. The compiler then asks for it wherever steps are shown, run and exported. */
export const RoutineStep = z.discriminatedUnion('action', [
  InputStep,
  /** `url` may also be back, forward or reload. */
  z.strictObject({ action: z.literal('navigate'), url: z.string().min(1).max(8000), tab }),
  z.strictObject({
    action: z.literal('wait'),
    text: words.optional(),
    gone: words.optional(),
    url: words.optional(),
    timeoutMs,
    tab,
  }),
  /** One for a sign-in is left out when the person is signed in already. */
  z.strictObject({ action: z.literal('handoff'), reason: words, signIn: z.boolean().optional(), tab }),
  /** `pattern` holds `{{name}}` where the value stands. */
  z.strictObject({ action: z.literal('read'), name: InputName, from: z.enum(['page', 'url']), pattern: words, tab }),
  /** As `browser_table`. Without `table`, it saves the page's main one. */
  z.strictObject({
    action: z.literal('table'),
    file: z.string().min(1).max(1000),
    table: Shape.optional(),
    next: z.string().min(1).max(1000).optional(),
    maxRows: z.int().min(1).max(MAX_TABLE_ROWS).optional(),
    tab,
  }),
]);
export type RoutineStep = z.infer<typeof RoutineStep>;
export type StepOf<Action extends RoutineStep['action']> = Extract<RoutineStep, { action: Action }>;

export const Routine = z.strictObject({
  version: z.literal(ROUTINE_FORMAT),
  /** It was made in the agent's own browser, and runs there unless another is named. */
  browser: z.literal('own').optional(),
  sites: z.array(z.string()).min(1).max(20),
  /** A `hidden` input is a password or the like, whose value is written nowhere. */
  inputs: z.record(InputName, z.strictObject({ example: value.optional(), hidden: z.boolean().optional() })),
  /** How long a step waits for its target. */
  timeoutMs,
  steps: z.array(RoutineStep).min(1).max(MAX_ROUTINE_STEPS),
});
export type Routine = z.infer<typeof Routine>;

/** stopped: nothing was sent, so it is safe to run again. uncertain: it stopped after something may have been. */
export const RunOutcome = z.enum(['verified', 'stopped', 'uncertain']);
export type RunOutcome = z.infer<typeof RunOutcome>;

export const RunReport = z.object({
  outcome: RunOutcome,
  /** What its read steps found. */
  values: z.record(z.string(), z.string()),
  /** Why it stopped, and at which step. */
  cause: z.string().optional(),
  code: RefusalCode.optional(),
});
export type RunReport = z.infer<typeof RunReport>;

/** Where in a sheet a run is. */
export const SheetRow = z.object({ row: z.number(), rows: z.number() });
export type SheetRow = z.infer<typeof SheetRow>;
