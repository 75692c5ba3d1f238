import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { ParamsOf, ResultOf } from '../common/peer.ts';
import type { CallerPolicy } from '../protocol/client-link.ts';
import { CHUNK_BYTES, type workspaceForBroker } from '../protocol/relay-link.ts';
import { uploadPath, workspacesOf, writablePath } from './folders.ts';
import { NewFile } from './new-file.ts';

type Chunk = ResultOf<(typeof workspaceForBroker)['workspace.read']>;
type Piece = ParamsOf<(typeof workspaceForBroker)['workspace.write']>;

/** The agent's end of a workspace that a broker on another machine uses, for the length of one tool call. */
export class ServedWorkspace {
  readonly #policy: CallerPolicy;
  readonly #home: string;
  readonly #unfinished = new Map<string, NewFile>();
  /** The latest write. Each waits for the one before, and so does `close`. */
  #writing: Promise<unknown> = Promise.resolve();

  constructor(policy: CallerPolicy, home: string) {
    this.#policy = policy;
    this.#home = home;
  }

  async read(written: string, offset: number): Promise<Chunk> {
    const folders = workspacesOf(this.#policy);
    const rules = { workspace: folders[0], uploadFolders: folders };
    const path = uploadPath(written, rules, this.#home, 'Ask the person to put it there.');
    const file = await open(path);
    try {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, offset);
      const { size, mtimeMs } = await file.stat();
      const base64 = buffer.toString('base64', 0, bytesRead);
      return { path, name: basename(path), bytes: size, modifiedAt: mtimeMs, base64 };
    } finally {
      await file.close();
    }
  }

  write(piece: Piece): Promise<string | null> {
    const written = Promise.allSettled([this.#writing]).then(() => this.#append(piece));
    this.#writing = written;
    return written;
  }

  /** The call is over. What a dropped link or a Stop left half written is removed. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#writing]);
    await Promise.all([...this.#unfinished.values()].map((file) => file.discard()));
  }

  async #append({ transfer, path, base64, last }: Piece): Promise<string | null> {
    const file =
      this.#unfinished.get(transfer) ?? new NewFile(writablePath(path, workspacesOf(this.#policy)[0], this.#home));
    this.#unfinished.set(transfer, file);
    await file.append(Buffer.from(base64, 'base64'));
    if (!last) return null;
    const finished = await file.finish();
    this.#unfinished.delete(transfer);
    return finished;
  }
}
