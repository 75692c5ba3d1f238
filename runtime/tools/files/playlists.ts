import { Parser } from 'm3u8-parser';
import { inheritAttributes, parse, stringToMpdXml } from 'mpd-parser';
import * as z from 'zod';
import { Refusal } from '../../common/refusal.ts';
import {
  audioOf,
  best,
  drmRefusal,
  liveRefusal,
  MAX_PIECES,
  Manifest,
  type Playlist,
  type Run,
  runsOf,
  type Tracks,
  tooManyPieces,
} from './manifest.ts';

/** Gives a playlist's text, and its address after redirects, which is what its own addresses are relative to. */
export type ReadText = (url: string) => Promise<{ text: string; url: string }>;

const unreadable = (format: string): Refusal =>
  new Refusal(
    'UNAVAILABLE',
    `The server did not answer with a usable ${format} playlist. Reload the page and list again.`,
  );

function parseHls(text: string): Manifest {
  if (!text.trimStart().startsWith('#EXTM3U')) throw unreadable('HLS');
  // Read from the text, because the parser passes over key formats that it does not know.
  const keys = text.match(/^#EXT-X-(SESSION-)?KEY:.*/gm) ?? [];
  const locked = keys.filter((key) => !/METHOD=(NONE|AES-128)\b/.test(key) || /KEYFORMAT="(?!identity")/.test(key));
  if (locked.length > 0) throw drmRefusal(locked.join());
  const parser = new Parser();
  parser.push(text);
  parser.end();
  return Manifest.parse(parser.manifest);
}

function hlsRuns({ segments, endList, playlistType, mediaSequence }: Manifest, url: string): Run[] {
  if (segments.length === 0) throw unreadable('HLS');
  if (!endList && playlistType !== 'VOD') throw liveRefusal();
  if (segments.length > MAX_PIECES) throw tooManyPieces();
  return runsOf(segments, url, mediaSequence);
}

async function hlsTracks(address: string, read: ReadText): Promise<Tracks> {
  const { text, url } = await read(address);
  const manifest = parseHls(text);
  const variant = best(manifest.playlists);
  if (!variant) return [hlsRuns(manifest, url)];
  const uris = new Set([variant.uri, audioOf(manifest, variant.attributes.AUDIO)?.uri || variant.uri]);
  const tracks: Tracks = [];
  for (const uri of uris) {
    const media = await read(new URL(uri, url).href);
    tracks.push(hlsRuns(parseHls(media.text), media.url));
  }
  return tracks;
}

const Timing = z
  .object({ duration: z.number(), timescale: z.number(), endNumber: z.coerce.number() })
  .partial()
  .optional();
const Outline = z.object({
  representationInfo: z.array(
    z.object({
      attributes: z.object({
        type: z.string(),
        sourceDuration: z.number().catch(0),
        periodDuration: z.number().catch(0),
      }),
      segmentInfo: z.object({
        template: Timing,
        list: Timing,
        base: Timing,
        segmentTimeline: z.array(z.object({ d: z.number(), r: z.number().default(0) })).optional(),
      }),
    }),
  ),
});

/** A few bytes of template can stand for billions of pieces, and the parser would write out each one. */
function refuseEndless(text: string, manifestUri: string): void {
  let pieces = 0;
  const { representationInfo } = Outline.parse(inheritAttributes(stringToMpdXml(text), { manifestUri }));
  for (const { attributes, segmentInfo } of representationInfo) {
    if (attributes.type === 'dynamic') throw liveRefusal();
    const { duration, timescale = 1 } = segmentInfo.template ?? segmentInfo.list ?? segmentInfo.base ?? {};
    const ticks = Math.max(attributes.periodDuration, attributes.sourceDuration) * timescale;
    if (duration) pieces += Math.abs(Math.max(ticks / duration, segmentInfo.template?.endNumber ?? 0));
    for (const { d, r } of segmentInfo.segmentTimeline ?? []) pieces += r < 0 ? Math.abs(ticks / d) : r + 1;
  }
  if (!(pieces <= MAX_PIECES)) throw tooManyPieces();
}

/** The best of each period, in order. */
function dashRuns(playlists: Playlist[], url: string): Run[] {
  const periodsOf = ({ segments, timeline }: Playlist): number[] => [
    timeline,
    ...segments.map((each) => each.timeline),
  ];
  const periods = [...new Set(playlists.flatMap(periodsOf))].sort((one, other) => one - other);
  return periods.flatMap((period) => {
    const chosen = best(playlists.filter((playlist) => periodsOf(playlist).includes(period)));
    if (!chosen) return [];
    // With only an index, the representation is one whole file.
    if (chosen.sidx) return [[{ url: new URL(chosen.resolvedUri ?? '', url).href }]];
    const segments = chosen.segments.filter(({ timeline }) => timeline === period);
    return runsOf(segments, url);
  });
}

async function dashTracks(address: string, read: ReadText): Promise<Tracks> {
  const { text, url } = await read(address);
  const protection = text.match(/<(\w+:)?ContentProtection\b[^>]{0,2000}/g);
  if (protection) throw drmRefusal(protection.join());
  refuseEndless(text, url);
  const manifest = Manifest.parse(parse(text, { manifestUri: url }));
  const tracks = [manifest.playlists, audioOf(manifest, 'audio')?.playlists ?? []]
    .map((playlists) => dashRuns(playlists, url))
    .filter((runs) => runs.length > 0);
  if (tracks.length === 0) throw unreadable('DASH');
  return tracks;
}

/** Follows a playlist to the pieces of its best quality. */
export function planStream(kind: 'hls' | 'dash', url: string, read: ReadText): Promise<Tracks> {
  return (kind === 'hls' ? hlsTracks : dashTracks)(url, read).catch((error) => {
    // A parser's own message may quote the playlist.
    throw error instanceof Refusal ? error : unreadable(kind.toUpperCase());
  });
}
