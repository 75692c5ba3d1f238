import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 90,
  optional: true,
  description:
    "Named sign-ins for your own browser; you never see their values. save keeps the tab's site's, use restores one " +
    "and reloads, import copies one from the person's browser once they confirm. Two accounts are two names.",
  arguments: z.strictObject({
    action: z.enum(['list', 'save', 'use', 'import', 'drop']).default('list'),
    name: z.string().max(100).optional(),
    url: z.string().max(8000).optional().describe("import's site, if not the tab's"),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
