import * as z from 'zod';

/** A frame that a look at the page had to leave out. */
export const UnreadFrame = z.object({
  site: z.string().optional(),
  why: z.enum(['not allowed', 'not loaded', 'not answering', 'not reached in time', 'a PDF, which browser_read reads']),
});
export type UnreadFrame = z.infer<typeof UnreadFrame>;

const LISTED = 4;

/** Whether the frame has content that Reins may read, and might yet get on another try. */
export function isPending({ why }: UnreadFrame): boolean {
  return why === 'not answering' || why === 'not reached in time';
}

export function describeFrame({ site, why }: UnreadFrame): string {
  return site ? `${site} ${why}` : why;
}

/** Such as `3 frames (https://ads.test not allowed; not loaded)`. */
export function describeFrames(frames: UnreadFrame[]): string {
  const reasons = [...new Set(frames.map(describeFrame))];
  const listed = reasons.length > LISTED ? [...reasons.slice(0, LISTED), '…'] : reasons;
  return `${frames.length} ${frames.length === 1 ? 'frame' : 'frames'} (${listed.join('; ')})`;
}
