import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 20,
  description: 'Goes to a URL, back, forward or reloads. Returns an outcome and an observation. Old refs go stale.',
  arguments: z.strictObject({
    to: z.string().min(1).max(8000).describe('a URL, or back, forward, reload'),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
