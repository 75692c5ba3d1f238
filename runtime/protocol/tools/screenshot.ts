import * as z from 'zod';
import { targetArgument } from '../actions/step.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 70,
  readOnly: true,
  description: 'A picture of the viewport, target or full page, for what text cannot show. Without vision, use grid.',
  arguments: z.strictObject({
    target: targetArgument.optional(),
    fullPage: z.boolean().optional(),
    labels: z.boolean().optional().describe('draw refs'),
    grid: z.boolean().optional().describe('colour grid as text'),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
