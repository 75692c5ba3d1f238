// The page script, loaded into a frame the first time that the worker has work for it.

import { actingApi } from './act/api.ts';
import { admits } from './act/gate.ts';
import { listApi } from './act/lists/api.ts';
import { secretApi } from './act/secret-input.ts';
import { uploadApi } from './act/uploading.ts';
import { companionApi } from './companion/api.ts';
import { startWatching, stopWatching } from './effects/causes.ts';
import { framesApi } from './frame-slots.ts';
import { isBin, riskOf } from './risk/risk.ts';
import { routineApi } from './routine/api.ts';
import { seeingApi } from './see/api.ts';
import { tableApi } from './table/api.ts';

const api = {
  ...seeingApi,
  ...actingApi,
  ...listApi,
  ...uploadApi,
  ...framesApi,
  riskOf,
  isBin,
  ...secretApi,
  ...companionApi,
  ...tableApi,
  ...routineApi,
};
export type PageApi = typeof api;

// A later lease loads this again, and the refs of the first copy must live on.
if (!reinsSentinel.admits) {
  Object.assign(reinsSentinel.api, api);
  reinsSentinel.admits = admits;
  reinsSentinel.link.addEventListener('connect', startWatching);
  reinsSentinel.link.addEventListener('disconnect', stopWatching);
  // The person can also share a page that no agent holds, and nothing is watched there.
  if (reinsSentinel.isConnected()) startWatching();
}
