import * as z from 'zod';
import { Refusal } from '../../common/refusal.ts';

export const MAX_PIECES = 200_000;

/** One address to fetch, or a range of it. */
export interface Piece {
  url: string;
  range?: string;
  /** Plain HLS encryption, whose key is an ordinary file. */
  key?: { url: string; iv: Buffer };
}

/** Pieces that make one playable file when laid end to end. A discontinuity or a new period starts another. */
export type Run = Piece[];

/** The best video and its audio: one track when they come muxed, else two. */
export type Tracks = Run[][];

const Source = z.object({
  uri: z.string().default(''),
  resolvedUri: z.string().optional(),
  byterange: z.object({ offset: z.number().default(0), length: z.number() }).optional(),
  key: z.object({ uri: z.string(), iv: z.instanceof(Uint32Array).optional() }).optional(),
});
type Source = z.infer<typeof Source>;

const Segment = Source.extend({ map: Source.optional(), timeline: z.number().default(0) });
export type Segment = z.infer<typeof Segment>;

const Playlist = Source.extend({
  attributes: z.object({ BANDWIDTH: z.number().catch(0), AUDIO: z.string().optional() }).default({ BANDWIDTH: 0 }),
  segments: z.array(Segment).default([]),
  timeline: z.number().default(0),
  sidx: z.unknown().optional(),
});
export type Playlist = z.infer<typeof Playlist>;

const Rendition = z.object({
  default: z.boolean().optional(),
  uri: z.string().optional(),
  playlists: z.array(Playlist).default([]),
});

/** The shape that both of video.js's parsers give. */
export const Manifest = z.object({
  playlists: z.array(Playlist).default([]),
  segments: z.array(Segment).default([]),
  endList: z.boolean().optional(),
  playlistType: z.string().optional(),
  mediaSequence: z.number().default(0),
  mediaGroups: z.object({ AUDIO: z.record(z.string(), z.record(z.string(), Rendition)) }).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export const best = (playlists: Playlist[]): Playlist | undefined =>
  playlists.toSorted((one, other) => other.attributes.BANDWIDTH - one.attributes.BANDWIDTH)[0];

export function audioOf({ mediaGroups }: Manifest, group: string | undefined): z.infer<typeof Rendition> | undefined {
  const renditions = Object.values(mediaGroups?.AUDIO[group ?? ''] ?? {});
  return renditions.find((rendition) => rendition.default) ?? renditions[0];
}

function pieceOf({ uri, resolvedUri, byterange, key }: Source, base: string, sequence: number): Piece {
  const iv = Buffer.alloc(16);
  if (key?.iv) for (const [index, word] of key.iv.entries()) iv.writeUInt32BE(word, index * 4);
  else iv.writeBigUInt64BE(BigInt(sequence), 8);
  return {
    url: new URL(resolvedUri ?? uri, base).href,
    ...(byterange && { range: `bytes=${byterange.offset}-${byterange.offset + byterange.length - 1}` }),
    ...(key && { key: { url: new URL(key.uri, base).href, iv } }),
  };
}

export function runsOf(segments: Segment[], base: string, firstSequence = 0): Run[] {
  const runs: Run[] = [];
  let current: string | undefined;
  for (const [index, segment] of segments.entries()) {
    const header = segment.map && pieceOf(segment.map, base, firstSequence + index);
    const identity = `${segment.timeline} ${header?.url} ${header?.range}`;
    if (identity !== current) runs.push(header ? [header] : []);
    current = identity;
    runs.at(-1)?.push(pieceOf(segment, base, firstSequence + index));
  }
  return runs;
}

const DRM_SYSTEMS = {
  Widevine: /widevine|edef8ba9-79d6-4ace/i,
  PlayReady: /playready|9a04f079-9840-4286/i,
  FairPlay: /streamingkeydelivery|skd:|94ce86fb-07ff-4f43/i,
  ClearKey: /clearkey|e2719d58-a985-b3c9|1077efec-c0b2-4d02/i,
};

/** `declared` is what the stream says of its protection. */
export function drmRefusal(declared: string): Refusal {
  const names = Object.entries(DRM_SYSTEMS).flatMap(([name, mark]) => (mark.test(declared) ? name : []));
  const which = names.length > 0 ? ` (${names.join(', ')})` : '';
  return new Refusal('DRM', `It is protected by DRM${which}, which Reins does not remove. It can only be played.`);
}

export const liveRefusal = (): Refusal =>
  new Refusal('UNAVAILABLE', 'It is a live stream, which has no end to save up to. Try again once it has finished.');

export const tooManyPieces = (): Refusal =>
  new Refusal('TOO_LARGE', `Its playlist has more than ${MAX_PIECES} pieces. Choose another item.`);
