import { setImmediate as yieldToEvents } from 'node:timers/promises';
import {
  ADTS,
  EncodedAudioPacketSource,
  type EncodedPacket,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  FilePathSource,
  FilePathTarget,
  Input,
  type InputAudioTrack,
  type InputVideoTrack,
  MATROSKA,
  MkvOutputFormat,
  MP3,
  MP4,
  MPEG_TS,
  Mp4OutputFormat,
  Output,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny';
import { Refusal } from '../../common/refusal.ts';

// No playlist format: a piece that is itself a playlist could name files on this machine.
const PIECE_FORMATS = [MP4, MPEG_TS, WEBM, MATROSKA, ADTS, MP3];
/** Tracks that start further apart than this keep clocks of their own. */
const SAME_CLOCK_SECONDS = 1;
const PACKETS_PER_BREATH = 200;

type Part = InputVideoTrack | InputAudioTrack;

interface Lane {
  packets: AsyncGenerator<EncodedPacket, undefined>;
  next?: EncodedPacket;
  add(packet: EncodedPacket): Promise<void>;
}

const unjoinable = (why: string): Refusal => new Refusal('UNAVAILABLE', `Its pieces cannot be joined: ${why}.`);

/** The first track of the stream that has this kind in every run. */
async function partsOf(tracks: Input[][], pick: (input: Input) => Promise<Part | null>): Promise<Part[]> {
  for (const runs of tracks) {
    const parts = (await Promise.all(runs.map(pick))).filter((part) => part !== null);
    if (parts.length === 0) continue;
    const settings = await Promise.all(parts.map(async (part) => JSON.stringify(await part.getDecoderConfig())));
    if (parts.length < runs.length || new Set(settings).size > 1) throw unjoinable('the encoding changes part-way');
    return parts;
  }
  return [];
}

/** Each part's packets, moved so that it starts where the one before it ended. */
async function* packetsOf(parts: Part[], start: number): Lane['packets'] {
  let end = start;
  for (const part of parts) {
    const shift = end - (await part.getFirstTimestamp());
    for await (const packet of new EncodedPacketSink(part).packets(undefined, undefined, { verifyKeyPackets: true })) {
      const timestamp = Math.max(0, packet.timestamp + shift);
      end = Math.max(end, timestamp + packet.duration);
      yield packet.clone({ timestamp });
    }
  }
}

async function addTrack(output: Output, part: Part): Promise<Lane['add']> {
  if (part.isVideoTrack()) {
    const codec = await part.getCodec();
    const decoderConfig = await part.getDecoderConfig();
    if (!codec || !decoderConfig) throw unjoinable('its video codec is unknown');
    const source = new EncodedVideoPacketSource(codec);
    output.addVideoTrack(source);
    return (packet) => source.add(packet, { decoderConfig });
  }
  const codec = await part.getCodec();
  const decoderConfig = await part.getDecoderConfig();
  if (!codec || !decoderConfig) throw unjoinable('its audio codec is unknown');
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source);
  return (packet) => source.add(packet, { decoderConfig });
}

async function interleave(lanes: Lane[], signal: AbortSignal): Promise<number> {
  let seconds = 0;
  for (const lane of lanes) lane.next = (await lane.packets.next()).value;
  for (let count = 0; ; count++) {
    const [lane] = lanes
      .filter(({ next }) => next)
      .sort((one, other) => (one.next?.timestamp ?? 0) - (other.next?.timestamp ?? 0));
    if (!lane?.next) return seconds;
    seconds = Math.max(seconds, lane.next.timestamp + lane.next.duration);
    await lane.add(lane.next);
    lane.next = (await lane.packets.next()).value;
    // The broker also carries Stop, so it must get a word in.
    if (count % PACKETS_PER_BREATH === 0) await yieldToEvents(undefined, { signal });
  }
}

/** Copies the video and audio in `files` (for each track, its runs) into one file, without decoding them. */
export async function joinTracks(
  files: string[][],
  path: string,
  signal: AbortSignal,
): Promise<{ extension: string; seconds: number }> {
  const tracks = files.map((runs) =>
    runs.map((file) => new Input({ source: new FilePathSource(file), formats: PIECE_FORMATS })),
  );
  let output: Output | undefined;
  try {
    const video = await partsOf(tracks, (input) => input.getPrimaryVideoTrack());
    const audio = await partsOf(tracks.toReversed(), (input) => input.getPrimaryAudioTrack());
    const kinds = [video, audio].flatMap((parts) => (parts[0] ? { first: parts[0], parts } : []));
    const codecs = await Promise.all(kinds.map(({ first }) => first.getCodec()));
    const format = [new Mp4OutputFormat({ fastStart: false }), new WebMOutputFormat(), new MkvOutputFormat()].find(
      (candidate) => codecs.every((codec) => codec && candidate.getSupportedCodecs().includes(codec)),
    );
    if (kinds.length === 0 || !format) throw unjoinable('they hold no video or audio of a known kind');

    output = new Output({ format, target: new FilePathTarget(path) });
    const starts = await Promise.all(kinds.map(({ first }) => first.getFirstTimestamp()));
    const lanes: Lane[] = [];
    for (const [index, { first, parts }] of kinds.entries()) {
      const lead = (starts[index] ?? 0) - Math.min(...starts);
      lanes.push({
        add: await addTrack(output, first),
        packets: packetsOf(parts, lead < SAME_CLOCK_SECONDS ? lead : 0),
      });
    }
    await output.start();
    const seconds = await interleave(lanes, signal);
    await output.finalize();
    return {
      extension: video.length === 0 && format.fileExtension === '.mp4' ? '.m4a' : format.fileExtension,
      seconds,
    };
  } catch (error) {
    await output?.cancel();
    throw error instanceof Refusal || signal.aborted ? error : unjoinable('they are not valid video or audio');
  } finally {
    for (const input of tracks.flat()) input.dispose();
  }
}
