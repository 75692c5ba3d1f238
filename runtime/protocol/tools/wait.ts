import * as z from 'zod';
import { targetArgument, timeoutMs, words } from '../actions/step.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 60,
  readOnly: true,
  description: 'Waits until text appears, text is gone, the url matches, target is there or the page has loaded.',
  arguments: z.strictObject({
    text: words.optional(),
    gone: words.optional(),
    url: words.optional(),
    target: targetArgument.optional(),
    load: z.union([z.boolean(), z.enum(['load', 'domcontentloaded'])]).optional(),
    timeoutMs,
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
