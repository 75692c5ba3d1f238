import * as z from 'zod';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 80,
  description:
    'Gives the tab to the person for what only they should do, such as a sign-in, CAPTCHA or payment. ' +
    'They are shown reason. You see nothing until they give it back.',
  arguments: z.strictObject({
    reason: z.string().min(1).max(500),
    wait: z.boolean().optional().describe('until the person gives the tab back'),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
