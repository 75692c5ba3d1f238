import * as z from 'zod';
import { isObject } from '../../runtime/client/slips.ts';
import { type ToolOption as OptionName, ToolName, tools } from '../../runtime/protocol/tools/tools.ts';

const inOrder = ToolName.options.toSorted((one, other) => tools[one].order - tools[other].order);

/** Each names the tool `browser_<option>`, which is listed only while the option is enabled. */
export const ToolOption = z.enum(
  inOrder.filter((name) => tools[name].optional).map((name) => name.replace('browser_', '') as OptionName),
);
export type ToolOption = OptionName;

export interface ToolDefinition {
  name: ToolName;
  description: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
  /** The tool changes nothing in any page, whatever its arguments. */
  readOnly: boolean;
}

/** Bounds on length are enforced all the same, and a refusal names them, so the model is spared them here. */
function inputSchemaOf(name: ToolName): ToolDefinition['inputSchema'] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(tools[name].arguments, {
    io: 'input',
    override: ({ jsonSchema }) => {
      delete jsonSchema.minLength;
      delete jsonSchema.maxLength;
      // Not every model API knows this keyword.
      delete jsonSchema.propertyNames;
    },
  });
  return { ...JSON.parse(JSON.stringify(schema), withOneType), type: 'object' };
}

/** Gemini's API rejects a `type` that is a list, and takes the same as `anyOf`. */
function withOneType(_key: string, value: unknown): unknown {
  if (!isObject(value) || !Array.isArray(value.type)) return value;
  const { type: types, ...rest } = value;
  return { ...rest, anyOf: types.map((type) => ({ type })) };
}

export function optionOf(name: string): ToolOption | undefined {
  return ToolOption.options.find((option) => name === `browser_${option}`);
}

export function listTools(enabled: readonly ToolOption[] = []): ToolDefinition[] {
  return inOrder
    .filter((name) => {
      const option = optionOf(name);
      return !option || enabled.includes(option);
    })
    .map((name) => ({
      name,
      description: tools[name].description,
      inputSchema: inputSchemaOf(name),
      readOnly: tools[name].readOnly ?? false,
    }));
}
