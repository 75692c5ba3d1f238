import * as z from 'zod';
import { targetArgument } from '../actions/step.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 40,
  readOnly: true,
  description:
    'Reads the page or PDF, or target, as Markdown. query returns the passages that match; cursor continues. ' +
    'select with attribute lists that attribute of each match. For controls, use browser_observe.',
  arguments: z.strictObject({
    query: z.string().min(1).max(500).optional(),
    target: targetArgument.optional(),
    cursor: z.string().max(40).optional(),
    page: z.number().min(1).optional().describe('of a PDF'),
    across: z.boolean().optional().describe('also search your other tabs'),
    select: z.string().min(1).max(1000).optional().describe('CSS: one line a match'),
    attribute: z.string().min(1).max(100).optional(),
    maxChars: z.number().min(100).max(1_000_000).optional(),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
