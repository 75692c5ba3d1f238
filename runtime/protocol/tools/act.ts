import * as z from 'zod';
import { actions, StepArguments } from '../actions/step.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

const valueHelp = Object.values(actions).flatMap(({ help }) => help ?? []);

export const tool = {
  order: 50,
  description: [
    'Runs steps in order with real input, and stops at the first that is not verified. Returns an outcome a step, ' +
      'then what changed (+ new, - gone, ~ changed), so you rarely need to observe again.',
    'target: a ref (e7), text=…, label=…, role=button "Save", css=…, or a point (120,340).',
    `value: ${valueHelp.join('; ')}.`,
    'expect: text that must appear, be gone, or a url to reach.',
    'Outcomes: verified (effect seen); no_effect (input arrived, nothing followed); failed (result differs, the line ' +
      'says how); refused CODE (no input sent, safe to retry); uncertain (may have happened: look, never just repeat).',
  ].join('\n'),
  arguments: z.strictObject({ steps: z.array(StepArguments).min(1).max(20), tab: tabArgument }),
} satisfies ToolDeclaration;
