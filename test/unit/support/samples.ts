import * as z from 'zod';
import { type ChartName, charts } from '../../../machines/charts.ts';

/** One value for each choice that a schema offers: every variant, enum member, boolean and null. */
function valuesOf(schema, name) {
  const variants = schema.oneOf ?? schema.anyOf;
  if (variants) return variants.flatMap((variant) => valuesOf(variant, name));
  if (Array.isArray(schema.type)) return schema.type.flatMap((type) => valuesOf({ ...schema, type }, name));
  if (schema.enum) return schema.enum;
  if ('const' in schema) return schema.const === true ? [true, undefined] : [schema.const];
  if (schema.type === 'array' && schema.items.enum) return [schema.items.enum.slice(0, 1)];
  if (schema.type !== 'object')
    return { null: [null], boolean: [false, true], number: [1], integer: [1], array: [[]] }[schema.type] ?? [name];
  return Object.entries(schema.properties ?? {}).reduce(
    (objects, [key, field]) =>
      objects.flatMap((object) => valuesOf(field, key).map((value) => ({ ...object, [key]: value }))),
    [{}],
  );
}

/** Taken from the charts' own schemas, so that a new event is walked without anyone having to list it. */
export const sampleEvents = (chart: ChartName) => valuesOf(z.toJSONSchema(charts[chart].event), chart);
export const sampleInputs = (chart: ChartName) => valuesOf(z.toJSONSchema(charts[chart].input), chart);
