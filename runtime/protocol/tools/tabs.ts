import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 10,
  description:
    "Start here. Lists the tabs of the person's browser (default). open (url) makes a background tab and claim (tab) " +
    'takes one of theirs; both return the first observation. release lets go. Tabs you opened close when your turn ' +
    'ends unless you keep them. end_turn lets go of everything. In every tool, tab defaults to the one last used.',
  arguments: z.strictObject({
    action: z.enum(['list', 'open', 'claim', 'release', 'keep', 'close', 'end_turn']).default('list'),
    tab: tabArgument,
    url: z.string().max(8000).optional(),
    browser: z.string().max(100).optional().describe('id or brand; "own" is a separate browser of yours'),
    window: z.boolean().optional().describe('show your own browser'),
  }),
} satisfies ToolDeclaration;
