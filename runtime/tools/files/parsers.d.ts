// Neither parser ships types. What they return is parsed with zod.

declare module 'm3u8-parser' {
  export class Parser {
    manifest: unknown;
    push(text: string): void;
    end(): void;
  }
}

declare module 'mpd-parser' {
  export function parse(text: string, options: { manifestUri: string }): unknown;
  export function stringToMpdXml(text: string): unknown;
  export function inheritAttributes(mpd: unknown, options: { manifestUri: string }): unknown;
}
