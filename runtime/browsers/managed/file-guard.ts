import * as z from 'zod';
import { isFileIn } from '../../client/folders.ts';
import { logUnless } from '../../common/log.ts';
import type { DevTools } from '../shared/devtools.ts';

const Paused = z.object({ requestId: z.string(), request: z.object({ url: z.string() }) });

/** A file: page could otherwise show any file on the machine, in a frame or an image. */
export async function guardFiles(devTools: DevTools, home: string, folders: () => string[]): Promise<void> {
  devTools.listen(({ method, params, sessionId }) => {
    if (method !== 'Fetch.requestPaused' || sessionId) return;
    const { requestId, request } = Paused.parse(params);
    const answer = isFileIn(request.url, folders(), home)
      ? devTools('Fetch.continueRequest', { requestId })
      : devTools('Fetch.failRequest', { requestId, errorReason: 'AccessDenied' });
    answer.catch(logUnless('pageGone', 'answer a request for a file'));
  });
  await devTools('Fetch.enable', { patterns: [{ urlPattern: 'file://*' }] });
}
