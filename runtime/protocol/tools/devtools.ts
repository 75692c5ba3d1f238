import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 130,
  optional: true,
  description:
    'Chrome DevTools diagnostics: performance traces and insights, Lighthouse, CSS rules, heap snapshots. list names ' +
    'them; run takes name and input. For a tab opened with browser "own", or a Chrome opened for debugging.',
  arguments: z.strictObject({
    action: z.enum(['list', 'run']).default('list'),
    name: z.string().trim().max(100).optional(),
    input: z.record(z.string(), z.unknown()).optional(),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
