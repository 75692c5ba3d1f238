import { Refusal } from '../common/refusal.ts';
import type { ToolName, ToolResult } from '../protocol/tools/tools.ts';
import { parseArguments } from './arguments.ts';

/** The result of a call that was refused as a whole. */
export function refusedResult({ code, line }: Refusal): ToolResult {
  return { text: `refused ${line}`, steps: [{ outcome: 'refused', code, detail: line }] };
}

export function refused(...[code, message]: ConstructorParameters<typeof Refusal>): ToolResult {
  return refusedResult(new Refusal(code, message));
}

/** The refusal that wrong arguments earn. It needs no broker, so it is the same whether or not one runs. */
export function refuseArguments(tool: ToolName, input: unknown): ToolResult | undefined {
  try {
    parseArguments(tool, input);
    return undefined;
  } catch (error) {
    return refusedResult(Refusal.from(error));
  }
}

export const wasRefused = ({ steps }: ToolResult): boolean => steps.some(({ outcome }) => outcome === 'refused');
