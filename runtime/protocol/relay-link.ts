// What a link through `reins relay` adds: the mark on the connection, and the files of a workspace on another machine.
import * as z from 'zod';
import type { Methods } from '../common/peer.ts';

/** `reins relay` sends this before any byte from the far side, so the far side cannot pass for a local client. */
export const RELAY_HELLO = { method: 'relay.hello' } as const;

/** The progress message that a far client gets in place of a question. */
export const WAITING_FOR_PERSON = 'Waiting for your answer in the Reins popup or live view.';

/** The broker names a far conversation with this prefix, so that it never shares a local one's tabs or grants. */
export const RELAYED_PREFIX = 'relay-';

/** Small enough that a slow link still shows signs of life, and that a Stop does not wait behind a file. */
export const CHUNK_BYTES = 256 * 2 ** 10;

/** What a far client serves, for as long as the tool call `call` runs. Each path is in that call's workspace. */
export const workspaceForBroker = {
  'workspace.read': {
    params: z.object({ call: z.string(), path: z.string(), offset: z.int().nonnegative() }),
    result: z.object({
      path: z.string(),
      name: z.string(),
      bytes: z.int().nonnegative(),
      modifiedAt: z.number(),
      base64: z.string(),
    }),
  },
  /** Adds to the file `transfer`, which has no name yet. With `last` it gets one, and the result is its full path. */
  'workspace.write': {
    params: z.object({
      call: z.string(),
      transfer: z.string(),
      path: z.string(),
      base64: z.string(),
      last: z.boolean(),
    }),
    result: z.string().nullable(),
  },
} satisfies Methods;
