// Models misspell arguments in a few regular ways. A slip that has only one meaning is corrected here.
import * as z from 'zod';

/** Gemini CLI adds this to the schema of every tool, for its own scheduler, and then passes it on. */
const CLIENT_KEYS = new Set(['wait_for_previous']);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The one of `names` that differs from `written` only in capitals and separators, as `timeout_ms` from `timeoutMs`. */
function spelling(written: string, names: readonly string[]): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return names.find((name) => bare(name) === bare(written));
}

/** Text that is no JSON stays text, for the schema to refuse. */
export function fromJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** The value as `schema` wants it written. What cannot be corrected is left for the schema to refuse. */
export function correctSlips(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return correctSlips(schema.unwrap(), value);
  if (schema instanceof z.ZodObject) return correctObject(schema, fromJson(value));
  if (schema instanceof z.ZodRecord) return fromJson(value);
  if (schema instanceof z.ZodArray) {
    const list = schema.element instanceof z.ZodObject ? fromJson(value) : value;
    if (isObject(list)) return [correctSlips(schema.element, list)];
    return Array.isArray(list) ? list.map((item) => correctSlips(schema.element, item)) : value;
  }
  if (schema instanceof z.ZodUnion) {
    if (z.safeParse(schema, value).success) return value;
    const readings = schema.options.map((option) => correctSlips(option, value));
    return readings.find((reading) => z.safeParse(schema, reading).success) ?? value;
  }
  if (schema instanceof z.ZodString) return typeof value === 'number' ? String(value) : value;
  if (typeof value !== 'string') return value;
  if (schema instanceof z.ZodEnum) return spelling(value, schema.options.map(String)) ?? value;
  if (schema instanceof z.ZodNumber) return /^\s*-?\d+(?:\.\d+)?\s*$/.test(value) ? Number(value) : value;
  if (schema instanceof z.ZodBoolean) return fromJson(spelling(value, ['true', 'false'])) ?? value;
  return value;
}

function correctObject(schema: z.ZodObject, value: unknown): unknown {
  if (!isObject(value)) return value;
  const names = Object.keys(schema.shape);
  const entries = Object.entries(value).flatMap(([written, given]): Array<[string, unknown]> => {
    if (given === null || given === undefined || CLIENT_KEYS.has(written)) return [];
    const name = spelling(written, names);
    const givenTwice = name !== undefined && name !== written && (value[name] ?? null) !== null;
    if (!name || givenTwice) return [[written, given]];
    const field = schema.shape[name];
    const corrected = correctSlips(field, given);
    // Some models fill in every optional key, with whatever is empty. Only a step's value means something when empty.
    const isEmpty = corrected === '' || (isObject(corrected) && Object.keys(corrected).length === 0);
    const isLeftOut = isEmpty && name !== 'value' && z.safeParse(field, undefined).success;
    return isLeftOut ? [] : [[name, corrected]];
  });
  return Object.fromEntries(entries);
}
