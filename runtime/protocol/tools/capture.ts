import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

const filter = z.string().min(1).max(500).optional();

export const tool = {
  order: 120,
  optional: true,
  unmasked: true,
  description:
    "Records a tab's requests and console, also while the person uses it. start, then reload or reproduce the fault. " +
    'list gives the requests, newest first; show gives the bodies of item; console gives messages, uncaught errors ' +
    'and slow scripts. Secrets are masked.',
  arguments: z.strictObject({
    action: z.enum(['start', 'stop', 'list', 'show', 'console']).default('list'),
    item: z.union([z.string().max(20), z.number()]).optional(),
    url: filter.describe('part of the URL'),
    method: filter,
    status: z
      .union([z.string().min(1).max(100), z.number()])
      .optional()
      .describe('404, 5xx, failed or pending'),
    type: filter.describe('fetch, document, script, image…'),
    minBytes: z.number().min(0).optional(),
    minMs: z.number().min(0).optional(),
    level: filter.describe('for console: error, warning, log or slow'),
    offset: z.number().int().min(0).optional().describe('from a "more:" line'),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
