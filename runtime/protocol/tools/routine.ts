import * as z from 'zod';
import type { ToolDeclaration } from './declaration.ts';

const values = z.record(z.string(), z.unknown()).optional();

export const tool = {
  order: 85,
  description:
    'Repeats a job with no model. save keeps your verified steps (from, to: as numbered by show with no name). ' +
    'inputs, name to value: for save the values used this time, for run the new ones. ' +
    'outputs: values on the page now, to read at each run.',
  arguments: z.strictObject({
    action: z.enum(['list', 'save', 'run', 'show', 'drop']).default('list'),
    name: z.string().max(100).optional(),
    inputs: values,
    outputs: values,
    from: z.number().optional(),
    to: z.number().optional(),
    browser: z.string().max(100).optional(),
  }),
} satisfies ToolDeclaration;
