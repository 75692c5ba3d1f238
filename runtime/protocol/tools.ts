import * as z from 'zod';
import { actingTools } from './acting-tools.ts';
import { readArguments } from './arguments.ts';
import { developerTools } from './developer-tools.ts';
import { loginTool } from './own-link.ts';
import { seeingTools } from './seeing-tools.ts';

export const toolArguments = { ...actingTools, ...seeingTools, ...developerTools, ...loginTool };

export type ToolName = keyof typeof toolArguments;
export type ArgumentsOf<Name extends ToolName> = z.output<(typeof toolArguments)[Name]>;
export const ToolName = z.enum(Object.keys(toolArguments) as ToolName[]);

export const ToolResult = z.object({
  text: z.string(),
  /** A screenshot, already saved for a model that takes no images. */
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

export function parseArguments<Name extends ToolName>(tool: Name, input: unknown): ArgumentsOf<Name> {
  return readArguments(tool, toolArguments[tool], input) as ArgumentsOf<Name>;
}
