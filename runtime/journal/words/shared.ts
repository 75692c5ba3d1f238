// What the journal's words need in every language.
import { quote } from '../../common/quote.ts';

export type Fields = Record<string, unknown>;

/** By the name of an event, an effect or a chart: what to say of it, given its fields. */
export type Sentences = Record<string, string | ((fields: Fields) => string)>;

/** Looks up a word that came from a file, which may be `constructor` as easily as anything else. */
export const lookUp = <Value>(table: Record<string, Value>, key: unknown): Value | undefined =>
  typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;

/** A word that the table lacks is given as it was recorded. */
export const nameIn = (table: Record<string, string>, key: unknown): string => lookUp(table, key) ?? String(key);

export function sayFrom(sentences: Sentences, key: unknown, fields: Fields): string | undefined {
  const said = lookUp(sentences, key);
  return typeof said === 'function' ? said(fields) : said;
}

export function targetName(target: unknown): string {
  const { role, name } = (target ?? {}) as Fields;
  return role === undefined ? '' : `${role} ${quote(String(name))}`;
}

/** Whether a navigation's destination is back, forward or reload, and so no address. */
export const isMove = (destination: unknown): boolean => !String(destination).includes(':');
