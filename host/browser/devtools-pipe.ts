import type { Readable, Writable } from 'node:stream';
import { type DevTools, DevToolsClient } from '../../runtime/browsers/shared/devtools.ts';
import { DevToolsError } from '../../runtime/common/faults.ts';

/** DevTools over `--remote-debugging-pipe`, which unlike a port no other program can reach. */
export function devToolsOver(toBrowser: Writable, fromBrowser: Readable): DevTools {
  const client = new DevToolsClient((text) => toBrowser.write(`${text}\0`));
  const close = (): void => client.close(new DevToolsError('The browser has closed.'));
  let unfinished = '';
  fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
    const [first, ...others] = chunk.split('\0');
    const texts = [unfinished + first, ...others];
    unfinished = texts.pop() ?? '';
    for (const text of texts) client.receive(text);
  });
  fromBrowser.on('close', close).on('error', close);
  toBrowser.on('error', close);
  return client.devTools;
}
