import type { Finding, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { LeasedTab } from '../leased-tab.ts';
import type { Located } from '../locate.ts';
import { fileNameOf } from './accept.ts';
import { sendAndJudge } from './follow-up.ts';
import { pointAt } from './pointing.ts';

const COPY_OR_LINK_OR_MOVE = 1 | 2 | 16;

/** Drags files onto an element, as from a file manager. Nothing, and no drop, where it does not take them. */
export async function dropFiles(
  tab: LeasedTab,
  zone: Located,
  files: string[],
): Promise<Finding | Withheld | undefined> {
  const { frame, id } = zone;
  const { input } = tab;
  const { point } = await pointAt(tab, zone, 'upload');
  const data = { items: [], files, dragOperationsMask: COPY_OR_LINK_OR_MOVE };
  const drag = (type: 'dragEnter' | 'dragOver' | 'dragCancel'): Promise<unknown> =>
    tab.cdp('Input.dispatchDragEvent', { type, ...input.panned(point), data });

  await frame.call('awaitFiles', id);
  await drag('dragEnter');
  // A zone may draw a layer over itself to catch the drop, and that must be entered in its turn.
  for (let round = 0; round < 3; round++) {
    await drag('dragOver');
    await frame.call('nextFrame');
  }
  if (!(await frame.call('armDrop', files.map(fileNameOf)))) {
    await drag('dragCancel');
    return undefined;
  }
  const send = (): Promise<void> => {
    input.count();
    return input.drop(data, point);
  };
  const conclude = (): Promise<Finding> => frame.call('concludeUpload', files.map(fileNameOf), false);
  return sendAndJudge(tab, { frame, send, conclude, readsBack: true });
}
