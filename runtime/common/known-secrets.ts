// The named secrets that this process has been given, and masking them by value. The broker, the worker and each page
// script have their own copy of this module.
import { patternFor } from './secret-encodings.ts';

export const MASK = '••••';

/** A value that has been used. */
export interface KnownSecret {
  value: string;
  /** Where it may be filled. */
  origins: string[];
  /** A one-time code, which is worthless after a while. */
  isCode: boolean;
}

/** The older ones have long expired, and each would mask a number that has nothing to do with it. */
const REMEMBERED_CODES = 16;

let known: KnownSecret[] = [];
let patterns: RegExp[] = [];

/** The list is replaced when it changes, and never edited. */
export const knownSecrets = (): readonly KnownSecret[] => known;

export function rememberSecrets(secrets: readonly KnownSecret[]): void {
  const isSame = (one: KnownSecret, other: KnownSecret): boolean =>
    one.value === other.value && one.origins.join() === other.origins.join();
  const fresh = secrets.filter((secret) => !known.some((other) => isSame(secret, other)));
  if (fresh.length === 0) return;
  const all = [...known, ...fresh];
  known = [...all.filter(({ isCode }) => !isCode), ...all.filter(({ isCode }) => isCode).slice(-REMEMBERED_CODES)];
  // Longest first, or a secret that is a part of another would leave the rest of that one showing.
  patterns = known.toSorted((one, other) => other.value.length - one.value.length).map(patternFor);
}

export function maskKnown(text: string, mask = MASK): string {
  let masked = text;
  for (const pattern of patterns) masked = masked.replace(pattern, mask);
  return masked;
}

export const holdsKnown = (text: string): boolean => patterns.some((pattern) => text.search(pattern) >= 0);

/** Those that occur in the text. */
export const knownIn = (text: string): KnownSecret[] => known.filter((secret) => patternFor(secret).test(text));
