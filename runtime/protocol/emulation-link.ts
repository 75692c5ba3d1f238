import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { Permit } from './target.ts';

export const ColorScheme = z.enum(['light', 'dark']);

/** What a tab is made to look like. What is left out is the browser's own. */
export const Emulated = z.object({
  viewport: z.object({ width: z.number(), height: z.number() }).optional(),
  device: z
    .object({
      name: z.string(),
      userAgent: z.string(),
      pixelRatio: z.number(),
      mobile: z.boolean(),
      touch: z.boolean(),
    })
    .optional(),
  colorScheme: ColorScheme.optional(),
  locale: z.string().optional(),
});
export type Emulated = z.infer<typeof Emulated>;

/** What the page itself says of its surroundings. */
export const Environment = z.object({
  screen: z.object({ width: z.number(), height: z.number() }),
  /** More than the screen's on a phone, for a page that was not made for one. */
  layoutWidth: z.number(),
  touch: z.boolean(),
  colorScheme: ColorScheme,
  locale: z.string(),
});
export type Environment = z.infer<typeof Environment>;

export const emulationMethods = {
  /** Changes what is named, after undoing all else if `reset`. `unmet` names what the page does not show. */
  emulate: {
    params: z.object({ permit: Permit, change: Emulated, reset: z.boolean() }),
    result: z.object({ emulated: Emulated, seen: Environment, unmet: z.array(z.string()) }),
  },
} satisfies Methods;
