// Tells the model which secrets fit the site that it is on.
import { originOf } from '../../common/addresses.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Secrets } from '../../policy/secrets/secrets.ts';
import type { SecretLabel } from '../../policy/secrets/stored.ts';
import type { LeasedTab } from './leased-tab.ts';

export interface SecretServices {
  secrets: Secrets;
  passphrase: string | undefined;
}

const createLastNote = (): { text?: string } => ({});

export const listSecrets = (labels: SecretLabel[]): string =>
  labels.map(({ name, kind }) => `${quote(name)} (${kind === 'code' ? 'one-time code' : 'password'})`).join(', ');

function noteFor(origin: string, secrets: Secrets): string {
  try {
    const labels = secrets.forOrigin(origin);
    return labels.length > 0 ? `note: secrets for ${origin}, to fill by name: ${listSecrets(labels)}` : '';
  } catch (error) {
    return `note: no secret can be used. ${Refusal.from(error).message}`;
  }
}

/** A line when the tab's site or its secrets have changed since the last, and with `always` whenever it has any. */
export function secretNames(tab: LeasedTab, secrets: Secrets, always: boolean): string[] {
  if (!tab.isHeld || !tab.call.access.allows(tab.url)) return [];
  const last = tab.memory(createLastNote);
  const text = noteFor(originOf(tab.url), secrets);
  const isDue = text !== '' && (always || text !== last.text);
  last.text = text;
  return isDue ? [text] : [];
}
