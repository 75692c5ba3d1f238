import * as z from 'zod';
import { ColorScheme } from '../emulation-link.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

export const tool = {
  order: 150,
  optional: true,
  description:
    'Shows the tab as on another device, or at a size, colour scheme or locale, until reset or release. ' +
    'Calls add up. On a touch device a click is a tap.',
  arguments: z.strictObject({
    device: z
      .string()
      .max(60)
      .optional()
      .describe('phone, tablet, or a name such as "iPhone 15" or "Pixel 5 landscape"'),
    viewport: z
      .union([z.string().max(30), z.strictObject({ width: z.number(), height: z.number() })])
      .optional()
      .describe('such as 1280x720'),
    colorScheme: ColorScheme.optional(),
    locale: z.string().max(40).optional().describe('such as zh-CN'),
    reset: z.boolean().optional(),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
