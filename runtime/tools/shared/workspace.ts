import { uploadPath, writablePath } from '../../client/folders.ts';
import { NewFile } from '../../client/new-file.ts';
import type { Access } from '../../policy/access.ts';

export type Content = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/**
 * The conversation's folder for files. It may be on another machine, so every file that a tool takes from the agent
 * or gives to it goes through here, and no tool opens a path that the agent wrote.
 */
export interface Workspace {
  readonly isRemote: boolean;
  /** A file that the agent names: `local` is where this machine can read it, `path` where the agent has it. */
  read(path: string): Promise<{ local: string; path: string }>;
  /** Writes a new file in the workspace, and gives its full path there. A name that is taken gets a number. */
  write(path: string, content: Content): Promise<string>;
  /** A path at which the agent can read a file of this machine. If that takes a copy, it goes in `folder`. */
  deliver(local: string, folder: string, signal?: AbortSignal): Promise<string>;
}

export function localWorkspace(access: Pick<Access, 'rules' | 'home'>): Workspace {
  return {
    isRemote: false,
    async read(written) {
      const path = uploadPath(written, access.rules, access.home);
      return { local: path, path };
    },
    async write(path, content) {
      const file = new NewFile(writablePath(path, access.rules.workspace, access.home));
      try {
        for await (const chunk of content) await file.append(chunk);
        return await file.finish();
      } finally {
        await file.discard();
      }
    },
    deliver: async (local) => local,
  };
}
