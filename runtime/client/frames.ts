import type { Duplex } from 'node:stream';
import { Refusal } from '../common/refusal.ts';
import { MAX_FRAME_BYTES, readLines } from './lines.ts';

export const MAX_NESTING = 100;
/** Parsing costs by the value, not the byte: 64 MiB of `[]` would stop the broker for many seconds. */
export const MAX_VALUES = 1_000_000;
/** What may wait for a reader that has stopped reading. */
const MAX_UNREAD_BYTES = 4 * MAX_FRAME_BYTES;

const [QUOTE, BACKSLASH, COMMA, ARRAY, ARRAY_END, OBJECT, OBJECT_END] = Buffer.from('"\\,[]{}');

const tooLarge = (limit: string): Refusal =>
  new Refusal('TOO_LARGE', `A message may ${limit} at most. Ask for less at a time.`);

function endOfString(json: Buffer, start: number): number {
  for (let end = start; ; ) {
    end = json.indexOf(QUOTE as number, end + 1);
    if (end < 0) return json.length;
    let slashes = 0;
    while (json[end - slashes - 1] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return end;
  }
}

/** Looks at the bytes, so that nothing is built from a frame that is past a limit. */
function withinLimits(json: Buffer): Buffer {
  if (json.length > MAX_FRAME_BYTES) throw tooLarge(`hold ${MAX_FRAME_BYTES / 2 ** 20} MiB`);
  let depth = 0;
  let values = 1;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = endOfString(json, at);
    else if (byte === ARRAY_END || byte === OBJECT_END) depth--;
    else if (byte === COMMA || byte === ARRAY || byte === OBJECT) {
      if (++values > MAX_VALUES) throw tooLarge(`hold ${MAX_VALUES} values`);
      if (byte !== COMMA && ++depth > MAX_NESTING) throw tooLarge(`be nested ${MAX_NESTING} deep`);
    }
  }
  return json;
}

export const parseFrame = (json: Buffer): unknown => JSON.parse(withinLimits(json).toString());

/** Refuses here what would make the other end drop the link, and with it every other call on that link. */
export function frameText(frame: unknown): string {
  const text = JSON.stringify(frame);
  withinLimits(Buffer.from(text));
  return text;
}

export function readFrames(socket: Duplex, onFrame: (frame: unknown) => void): void {
  readLines(socket, (line) => onFrame(parseFrame(line)));
}

export function writeFrame(socket: Duplex, frame: unknown): void {
  const text = frameText(frame);
  if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
  if (socket.writable) socket.write(`${text}\n`);
}
