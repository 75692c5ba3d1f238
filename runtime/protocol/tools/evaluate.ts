import * as z from 'zod';
import { targetArgument } from '../actions/step.ts';
import { type ToolDeclaration, tabArgument } from './declaration.ts';

const MAX_SCRIPT = 20_000;
const MAX_SCRIPT_MS = 15_000;

export const tool = {
  order: 110,
  optional: true,
  unmasked: true,
  description:
    'Runs JavaScript in the page and returns its value as JSON. Read-only unless write, which also allows await. ' +
    'To click or type, use browser_act.',
  arguments: z.strictObject({
    expression: z.string().trim().min(1).max(MAX_SCRIPT),
    write: z.boolean().optional(),
    target: targetArgument.optional().describe("element to pass as $0; the script runs in that element's frame"),
    frame: targetArgument.optional().describe('iframe to run in'),
    timeoutMs: z.number().min(1).max(MAX_SCRIPT_MS).optional(),
    tab: tabArgument,
  }),
} satisfies ToolDeclaration;
