import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, lstat, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';

/** A file that is being written. It gets its name only once it is whole, and never replaces another. */
export class NewFile {
  readonly #path: string;
  readonly #draft: string;

  constructor(path: string) {
    this.#path = path;
    this.#draft = join(dirname(path), `.reins-${randomUUID()}`);
  }

  async append(chunk: Uint8Array): Promise<void> {
    await mkdir(dirname(this.#path), { recursive: true });
    await appendFile(this.#draft, chunk);
  }

  /** Gives the full path. A name that is taken gets a number, unless that file holds the very same bytes. */
  async finish(): Promise<string> {
    // An empty file has had no chunk to create it.
    await this.append(new Uint8Array());
    const path = await moveToFreeName(this.#draft, this.#path, (taken) => haveSameContent(this.#draft, taken));
    await this.discard();
    return path;
  }

  discard(): Promise<void> {
    return rm(this.#draft, { force: true });
  }
}

/** Moves a file to `wanted`, or to `wanted (1)` and so on. It stays put if `willDo` accepts a file that is there. */
export async function moveToFreeName(
  file: string,
  wanted: string,
  willDo?: (taken: string) => Promise<boolean>,
): Promise<string> {
  const { dir, name, ext } = parse(wanted);
  for (let copy = 0; ; copy++) {
    const path = join(dir, `${name}${copy ? ` (${copy})` : ''}${ext}`);
    try {
      // Creating it exclusively is what reserves the name, and it does not follow a link.
      await (await open(path, 'wx')).close();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (await willDo?.(path)) return path;
      continue;
    }
    await rename(file, path);
    return path;
  }
}

async function haveSameContent(file: string, other: string): Promise<boolean> {
  const otherStats = await lstat(other);
  if (!otherStats.isFile() || otherStats.size !== (await lstat(file)).size) return false;
  return (await digestOf(file)) === (await digestOf(other));
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex');
}
