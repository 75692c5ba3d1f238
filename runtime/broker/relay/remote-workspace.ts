import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import filenamify from 'filenamify';
import type { Peer, ResultOf } from '../../common/peer.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { brokerForClient, clientForBroker } from '../../protocol/client-link.ts';
import { CHUNK_BYTES } from '../../protocol/relay-link.ts';
import type { Content, Workspace } from '../../tools/shared/workspace.ts';
import { MAX_STAGED_BYTES, stagingPlace } from './staging.ts';

type Chunk = ResultOf<(typeof clientForBroker)['workspace.read']>;

interface RemoteCall {
  peer: Pick<Peer<typeof clientForBroker, typeof brokerForClient>, 'call'>;
  call: string;
  home: string;
  signal: AbortSignal;
  /** Throws once the person has pressed Stop. */
  refuseIfStopped(): void;
}

/** A workspace on the far side of a relay. Paths mean something only there, and are never opened here. */
export class RemoteWorkspace implements Workspace {
  readonly isRemote = true;
  readonly #remote: RemoteCall;

  constructor(remote: RemoteCall) {
    this.#remote = remote;
  }

  async read(path: string): Promise<{ local: string; path: string }> {
    const first = await this.#readAt(path, 0);
    if (first.bytes > MAX_STAGED_BYTES) {
      const limit = `${MAX_STAGED_BYTES / 2 ** 30} GiB`;
      throw new Refusal(
        'TOO_LARGE',
        `${quote(path, 300)} is over ${limit}, the most that the relay carries. Use a smaller file.`,
      );
    }
    const folder = await stagingPlace(this.#remote.home, first.bytes);
    // The page sees this name, so it is kept as far as it can be without leading out of the folder.
    const local = join(folder, filenamify(first.name, { replacement: '_', maxLength: 255 }) || 'file');
    try {
      await writeFile(local, this.#contentOf(path, first), { flag: 'wx', mode: 0o600 });
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
    return { local, path: first.path };
  }

  async write(path: string, content: Content): Promise<string> {
    const { peer, call, signal, refuseIfStopped } = this.#remote;
    const transfer = randomUUID();
    const send = (bytes: Uint8Array, last: boolean): Promise<string | null> => {
      refuseIfStopped();
      const base64 = Buffer.from(bytes).toString('base64');
      return peer.call('workspace.write', { call, transfer, path, base64, last }, signal);
    };
    for await (const chunk of content) {
      for (let start = 0; start < chunk.length; start += CHUNK_BYTES)
        await send(chunk.subarray(start, start + CHUNK_BYTES), false);
    }
    return (await send(new Uint8Array(), true)) ?? path;
  }

  deliver(local: string, folder: string, signal?: AbortSignal): Promise<string> {
    return this.write(`${folder}/${basename(local)}`, createReadStream(local, { highWaterMark: CHUNK_BYTES, signal }));
  }

  #readAt(path: string, offset: number): Promise<Chunk> {
    const { peer, call, signal, refuseIfStopped } = this.#remote;
    refuseIfStopped();
    return peer.call('workspace.read', { call, path, offset }, signal);
  }

  async *#contentOf(path: string, first: Chunk): AsyncGenerator<Uint8Array> {
    for (let offset = 0; offset < first.bytes; ) {
      const chunk = offset === 0 ? first : await this.#readAt(path, offset);
      const bytes = Buffer.from(chunk.base64, 'base64');
      offset += bytes.length;
      const changed = chunk.bytes !== first.bytes || chunk.modifiedAt !== first.modifiedAt;
      if (changed || bytes.length === 0 || offset > first.bytes)
        throw new Refusal('UNSTABLE', `${quote(path, 300)} changed while it was read. Try again once it is finished.`);
      yield bytes;
    }
  }
}
