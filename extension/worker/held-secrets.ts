// Which documents hold a named secret. A page's script is given a value to mask only on the secret's own sites, or
// where the page has that value already.
import { knownIn, knownSecrets } from '../../runtime/common/known-secrets.ts';
import type { Frame } from './frame.ts';
import type { LeasedTab } from './leased-tab.ts';

/** Whether a secret was filled into this document or occurs in it. If one occurs, the page script learns to mask it. */
export async function holdsSecret(frame: Frame): Promise<boolean> {
  if (knownSecrets().length === 0) return false;
  const { wasFilled, text } = await frame.call('contentsToSearch');
  const held = knownIn(text);
  if (held.length > 0) await frame.call('rememberSecrets', held);
  return wasFilled || held.length > 0;
}

/** A script can reach into the other frames of its origin, so all of those count. With no origin, every frame does. */
export async function tabHoldsSecret(tab: LeasedTab, origin?: string): Promise<boolean> {
  if (knownSecrets().length === 0) return false;
  const frames = (await tab.frames.all()).filter((frame) => frame.allowed && frame.origin === (origin ?? frame.origin));
  return (await Promise.all(frames.map(holdsSecret))).includes(true);
}
