import * as z from 'zod';
import * as declarations from './all.ts';
import type { ActionDeclaration } from './declaration.ts';

const MAX_TEXT = 100_000;
const MAX_WAIT_MS = 60_000;

export const targetArgument = z.string().min(1).max(1000);
export const words = z.string().min(1).max(1000);
export const timeoutMs = z.number().min(0).max(MAX_WAIT_MS).optional();

export type ActionName = keyof typeof declarations;
export const ActionName = z.enum(Object.keys(declarations) as ActionName[]);

export const actions: Record<ActionName, ActionDeclaration> = declarations;

export const Expectation = z
  .strictObject({ text: words.optional(), gone: words.optional(), url: words.optional(), timeoutMs })
  .refine(({ text, gone, url }) => text ?? gone ?? url, 'expect needs text, gone or url');
export type Expectation = z.infer<typeof Expectation>;

export const StepArguments = z.strictObject({
  action: ActionName,
  target: targetArgument.optional(),
  value: z.union([z.string().max(MAX_TEXT), z.boolean(), z.number(), z.array(z.string()).max(100)]).optional(),
  secret: z.string().max(100).optional().describe("for fill, in place of value: a stored secret's name"),
  to: targetArgument.optional().describe("drag's drop target"),
  text: z.string().max(MAX_TEXT).optional().describe('answer to a prompt dialog'),
  expect: Expectation.optional(),
  dismiss: z.boolean().optional().describe('first close an overlay that covers the target'),
});
export type StepArguments = z.infer<typeof StepArguments>;
