import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const MAX_TABLE_ROWS = 100_000;

// Plain strings, since the other tools tell the model what a target is.
const target = z.string().min(1).max(1000).optional();

export const tool = {
  order: 45,
  description:
    'Saves a whole table or list, paging and scrolling, to file (.csv, .json). next: its pager, if not found.',
  arguments: z.strictObject({
    target,
    file: z.string().min(1).max(1000).optional(),
    maxRows: z.number().optional(),
    next: target,
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
