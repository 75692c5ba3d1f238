import { createDecipheriv } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { reportedToCaller } from '../../common/log.ts';
import { maskUrl } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { sizeInWords } from '../../common/size.ts';
import type { Medium } from '../../protocol/developer-link.ts';
import type { Fetched } from '../shared/page-fetch.ts';
import { extensionFor, place, stemOf } from './file-names.ts';
import { joinTracks } from './join.ts';
import type { Piece } from './manifest.ts';
import { planStream } from './playlists.ts';

const MAX_PLAYLIST_BYTES = 10_000_000;
const KEY_BYTES = 16;
/** Requests opened before their turn, which hides the wait for each one's first byte. */
const OPENED_AHEAD = 3;

export interface Download {
  medium: Pick<Medium, 'url' | 'kind'>;
  /** What a stream is named after, since playlists are all called much the same. */
  title: string;
  folder: string;
  signal: AbortSignal;
  fetch(url: string, range?: string): Promise<Fetched>;
  progress(message: string): void;
}

export interface Saved {
  path: string;
  bytes: number;
  seconds?: number;
}

async function request({ fetch }: Download, url: string, range?: string): Promise<Fetched> {
  const fetched = await fetch(url, range);
  if (fetched.status === 206 || (fetched.status === 200 && !range)) return fetched;
  const what = fetched.status === 200 ? 'would not send a part of' : `answered ${fetched.status} for`;
  throw new Refusal('UNAVAILABLE', `The server ${what} ${quote(maskUrl(url), 200)}. Reload the page and list again.`);
}

async function readWhole({ body, url }: Fetched, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > limit) throw new Refusal('TOO_LARGE', `${quote(maskUrl(url), 200)} is larger than ${limit} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function* contentOf(download: Download, pieces: Piece[], onPiece: () => void): AsyncGenerator<Uint8Array> {
  const opened = new Map<Piece, Promise<Fetched>>();
  const open = (piece: Piece): Promise<Fetched> => {
    const fetched = opened.get(piece) ?? request(download, piece.url, piece.range);
    opened.set(piece, fetched);
    return fetched;
  };
  const keys = new Map<string, Buffer>();
  for (const [index, piece] of pieces.entries()) {
    // A failure among these is thrown when its piece's turn comes.
    for (const coming of pieces.slice(index, index + 1 + OPENED_AHEAD)) open(coming).catch(reportedToCaller);
    const { body } = await open(piece);
    opened.delete(piece);
    if (piece.key) {
      const key = keys.get(piece.key.url) ?? (await readWhole(await request(download, piece.key.url), KEY_BYTES));
      keys.set(piece.key.url, key);
      const decipher = createDecipheriv('aes-128-cbc', key, piece.key.iv);
      for await (const chunk of body) yield decipher.update(chunk);
      yield decipher.final();
    } else yield* body;
    onPiece();
  }
}

interface Finished {
  stem: string;
  extension: string;
  seconds?: number;
}

async function saveStream(download: Download, kind: 'hls' | 'dash', file: string): Promise<Finished> {
  const { medium, title, signal, progress } = download;
  const tracks = await planStream(kind, medium.url, async (address) => {
    const fetched = await request(download, address);
    return { url: fetched.url, text: new TextDecoder().decode(await readWhole(fetched, MAX_PLAYLIST_BYTES)) };
  });
  const total = tracks.flat(2).length;
  let done = 0;
  const fileOf = (track: number, run: number): string => `${file}-${track}-${run}`;
  for (const [track, runs] of tracks.entries()) {
    for (const [run, pieces] of runs.entries()) {
      const content = contentOf(download, pieces, () => progress(`${++done} of ${total} pieces`));
      await pipeline(content, createWriteStream(fileOf(track, run)), { signal });
    }
  }
  progress(`joining ${total} pieces`);
  const files = tracks.map((runs, track) => runs.map((_, run) => fileOf(track, run)));
  return { stem: title || stemOf(medium.url), ...(await joinTracks(files, file, signal)) };
}

async function saveFile(download: Download, file: string): Promise<Finished> {
  const { medium, signal, progress } = download;
  const { body, type, bytes } = await request(download, medium.url);
  if (/^text\/html|json/i.test(type))
    throw new Refusal('UNAVAILABLE', 'The server answered with a page, perhaps a sign-in. Reload and list again.');
  async function* counted(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of body) {
      done += chunk.length;
      progress(`${sizeInWords(done)}${bytes ? ` of ${sizeInWords(bytes)}` : ''}`);
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(file), { signal });
  return { stem: stemOf(medium.url), extension: extensionFor(medium.url, type) };
}

/** Streams one item to disk. It gets its name only once it is whole, and a failure leaves nothing behind. */
export async function saveMedium(download: Download): Promise<Saved> {
  const { folder, medium, signal } = download;
  await mkdir(folder, { recursive: true });
  const work = await mkdtemp(join(folder, '.reins-'));
  const file = join(work, 'part');
  try {
    const { kind } = medium;
    const finishing = kind === 'hls' || kind === 'dash' ? saveStream(download, kind, file) : saveFile(download, file);
    const { stem, extension, seconds } = await finishing;
    const { size } = await stat(file);
    signal.throwIfAborted();
    return { path: await place(file, folder, stem, extension), bytes: size, seconds };
  } finally {
    await rm(work, { recursive: true, force: true, maxRetries: 3 });
  }
}
