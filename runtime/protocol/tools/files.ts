import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 100,
  description: "Lists the tab's downloads and media, saves one (item), or prints the page to PDF.",
  arguments: z.strictObject({
    action: z.enum(['list', 'save', 'print']).default('list'),
    item: z.string().max(20).optional(),
    all: z.boolean().optional().describe('also ads and beacons'),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
