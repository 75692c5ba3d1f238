import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import type { Point } from '../../../runtime/protocol/page-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { allWatches, forgetSteps, noteNetworkEvent } from '../effects/causes.ts';
import { isChanging } from '../effects/changing.ts';
import { takeLate } from '../effects/late.ts';
import { judgeSubmission, statusOfDocument } from '../effects/submission.ts';
import {
  type Conclusion,
  judgeAfterExpect,
  judgeBeside,
  judgeEffects,
  judgeResumed,
  type PageFinding,
} from '../effects/verdict.ts';
import { isFrame, slotFor } from '../frame-slots.ts';
import { elementFor, named } from '../refs.ts';
import { panOfView } from '../see/box.ts';
import { isSeen } from '../see/visibility.ts';
import { pointThrough, surfacesOf } from './aim.ts';
import { concludeCheck, findBox } from './checking.ts';
import { copy, paste, selectText } from './clipboard.ts';
import {
  concludeDrag,
  dropPoint,
  isHeld,
  isNativeDrag,
  noteDragged,
  noteDropZone,
  zoneAtRest,
  zoneChanged,
} from './dragging.ts';
import { fieldApi } from './filling.ts';
import { find, findAt, findFocus } from './find.ts';
import { arm, armedWatch, onceArrived } from './gate.ts';
import { announceWithoutKey, armList, concludeKeyStep } from './key-step.ts';
import { aim, concludeHover, confirmPointer, nextFrame, panTo } from './pointer.ts';
import { concludeWheel, requireShown, scrollBy, scrollTo } from './scrolling.ts';
import { together } from './together.ts';

export const actingApi = {
  ...fieldApi,
  together,
  find,
  findAt,
  findFocus,
  findBox,
  isChanging,
  nextFrame,
  ...{
    aim,
    pointThrough,
    panOfView,
    panTo,
    confirmPointer,
    requireShown,
    isHeld,
    dropPoint,
    isNativeDrag,
    noteDragged,
    noteDropZone,
    zoneAtRest,
    zoneChanged,
  },
  armList,
  announceWithoutKey,
  copy,
  paste,
  selectText,
  scrollBy,
  scrollTo,
  takeLate,
  forgetSteps,
  ...{
    concludeHover,

    concludeKeyStep,
    concludeCheck,

    concludeWheel,
    concludeDrag,
  },
  /** For the debugger, which alone can carry an element to the page's own world. */
  elementFor,
  describe: (id: number): Named => named(elementFor(id)),
  isShown: (id: number): boolean => surfacesOf(elementFor(id)).some(isSeen),
  middle: (): Point => ({ x: innerWidth / 2, y: innerHeight / 2 }),

  slotIfFrame: (id: number): number | null => (isFrame(elementFor(id)) ? slotFor(elementFor(id)) : null),
  isLoaded: (): boolean => document.readyState === 'complete',
  concludeEffects: (mayLeave: boolean): Promise<Conclusion> => onceArrived((watch) => judgeEffects(watch, mayLeave)),
  concludeAfterExpect: (): Promise<PageFinding | null> => judgeAfterExpect(allWatches().at(-1)),
  concludeResumed: (): Promise<PageFinding | 'leaving' | null> => judgeResumed(allWatches().at(-1)),
  judgeSubmission,
  noteNetworkEvent,
  statusOfDocument,
  armBeside: (): void => arm('beside', undefined).arrive(),
  concludeBeside: (): Promise<Finding | null> => judgeBeside(armedWatch()),
};
