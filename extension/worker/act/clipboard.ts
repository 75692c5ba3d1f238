import { holdsKnown } from '../../../runtime/common/known-secrets.ts';
import type { Clip } from '../../page/act/clipboard.ts';
import type { LeasedTab } from '../leased-tab.ts';

const REMEMBERED_SCOPES = 20;

/** Each conversation's own clipboard. The person's is never read or written. */
const clips = new Map<string, Clip>();

export const clipboardOf = ({ scope }: LeasedTab): Clip => clips.get(scope) ?? {};

export function putOnClipboard({ scope }: LeasedTab, clip: Clip): void {
  clips.delete(scope);
  // A page's own Copy button is no way to move a named secret.
  if (Object.values(clip).some(holdsKnown)) return;
  clips.set(scope, clip);
  if (clips.size > REMEMBERED_SCOPES) clips.delete(clips.keys().next().value as string);
}
