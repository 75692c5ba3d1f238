import { isObject } from './format.ts';

export interface Difference {
  path: string[];
  recorded: unknown;
  replayed: unknown;
}

/** The first place where two values differ as JSON, in which key order and undefined fields count for nothing. */
export function firstDifference(recorded: unknown, replayed: unknown): Difference | undefined {
  if (recorded === replayed) return undefined;
  if (!isObject(recorded) || !isObject(replayed)) return { path: [], recorded, replayed };
  // Most of a record is short lists, and `for … in` is slow on those.
  if (Array.isArray(recorded) && Array.isArray(replayed)) {
    for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
      const inner = firstDifference(recorded[index], replayed[index]);
      if (inner) return { ...inner, path: [String(index), ...inner.path] };
    }
    return undefined;
  }
  for (const key in recorded) {
    const inner = firstDifference(recorded[key], replayed[key]);
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  for (const key in replayed)
    if (replayed[key] !== undefined && !(key in recorded))
      return { path: [key], recorded: undefined, replayed: replayed[key] };
  return undefined;
}
