import * as z from 'zod';
import { RefusalCode } from '../../common/refusal.ts';
import * as declarations from './all.ts';
import type { ToolDeclaration } from './declaration.ts';

export type ToolName = keyof typeof declarations;
export type ArgumentsOf<Name extends ToolName> = z.output<(typeof declarations)[Name]['arguments']>;
export const ToolName = z.enum(Object.keys(declarations) as ToolName[]);

export const tools: Record<ToolName, ToolDeclaration> = declarations;

/** The word that enables an optional tool: its name without `browser_`. */
export type ToolOption = {
  [Name in ToolName]: (typeof declarations)[Name] extends { optional: true }
    ? Name extends `browser_${infer Option}`
      ? Option
      : never
    : never;
}[ToolName];

export const Outcome = z.enum(['verified', 'no_effect', 'failed', 'refused', 'uncertain']);
export type Outcome = z.infer<typeof Outcome>;

export const StepResult = z.object({
  outcome: z.enum([...Outcome.options, 'skipped']),
  code: RefusalCode.optional(),
  /** The rest of the step's line in the text. */
  detail: z.string(),
});
export type StepResult = z.infer<typeof StepResult>;

export const ToolResult = z.object({
  /** What the model reads. */
  text: z.string(),
  /** Each outcome in the text, in order. A call that is refused as a whole has that one. */
  steps: z.array(StepResult),
  /** The tab that the call was about. */
  tab: z.object({ id: z.string(), title: z.string(), site: z.string() }).optional(),
  /** What the text says, for a program. Each tool that gives any declares its shape. */
  data: z.unknown().optional(),
  /** A screenshot. It is also saved, and the text says where, for a model that takes no images. */
  image: z
    .object({
      base64: z.string(),
      mediaType: z.enum(['image/png', 'image/jpeg']),
      width: z.number(),
      height: z.number(),
      path: z.string(),
    })
    .optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;
