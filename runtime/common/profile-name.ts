// The name that a person gives a browser profile, by which a client pins a conversation to it.
import { refuseIf } from './refusal.ts';

export const MAX_PROFILE_NAME = 40;

const tidy = (typed: string): string => typed.normalize('NFKC').replace(/\s+/g, ' ').trim();

export const isSameName = (one: string, other: string): boolean =>
  tidy(one).toLowerCase() === tidy(other).toLowerCase();

/** The name as it is kept. Empty takes the name away. */
export function parseProfileName(typed: string): string {
  const name = tidy(typed);
  refuseIf(name.length > MAX_PROFILE_NAME, `A profile's name can have up to ${MAX_PROFILE_NAME} characters.`);
  refuseIf(/^(?:own|b\d+)$/i.test(name), `Reins uses "${name}" itself. Choose another name, such as Work.`);
  return name;
}
