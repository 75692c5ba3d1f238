import { extname, join } from 'node:path';
import { unescape as decode } from 'node:querystring';
import filenamify from 'filenamify';
import { moveToFreeName } from '../../client/new-file.ts';
import { maskKnown } from '../../common/known-secrets.ts';

/** Sixty characters of any script fit the 255 bytes that file systems allow. */
const MAX_STEM = 60;

const EXTENSIONS: Record<string, string[]> = {
  image: ['png', 'jpg', 'jpeg', 'gif', 'webp', 'avif', 'svg', 'bmp', 'ico', 'apng', 'jxl', 'tiff'],
  video: ['mp4', 'webm', 'mov', 'm4v', 'mkv', 'ogv', 'ts', 'flv'],
  audio: ['mp3', 'm4a', 'aac', 'ogg', 'oga', 'opus', 'wav', 'flac', 'weba', 'webm'],
};
const SUBTYPES: Record<string, string> = {
  jpeg: 'jpg',
  'svg+xml': 'svg',
  mpeg: 'mp3',
  quicktime: 'mov',
  icon: 'ico',
  matroska: 'mkv',
  mp2t: 'ts',
};
const KNOWN = new Set(Object.values(EXTENSIONS).flat());

const lastSegment = (url: string): string =>
  /^https?:/.test(url) ? decode(new URL(url).pathname.split('/').at(-1) ?? '') : '';

/** Only ever a media extension, so that a page cannot have its file saved as a program. */
export function extensionFor(url: string, contentType: string): string {
  const subtype = /^(?:image|video|audio)\/(?:x-)?([\w+.-]+)/i.exec(contentType)?.[1]?.toLowerCase() ?? '';
  const candidates = [SUBTYPES[subtype] ?? subtype, extname(lastSegment(url)).slice(1).toLowerCase()];
  return `.${candidates.find((candidate) => KNOWN.has(candidate)) ?? 'bin'}`;
}

export const stemOf = (url: string): string => lastSegment(url).replace(/\.\w{1,5}$/, '');

/** A page's words as a file's name that stays inside its folder. It may be empty. */
export function safeStem(wanted: string): string {
  const clipped = [...maskKnown(wanted, '_')].slice(0, MAX_STEM).join('');
  return filenamify(clipped, { replacement: '_' }).replace(/^[\s._-]+/, '');
}

/** Moves a finished file into the folder, under a name that no file has yet. */
export function place(file: string, folder: string, wanted: string, extension: string): Promise<string> {
  const stem = safeStem(wanted) || 'media';
  return moveToFreeName(file, join(folder, stem + extension));
}
