// A person's file chooser offers only the files that an input accepts. Files given through the debugger skip that.
import mime from 'mime';
import { quote } from '../../../runtime/common/quote.ts';

export interface FileRules {
  accept: string;
  multiple: boolean;
}

export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';

function fits(name: string, kind: string): boolean {
  if (kind.startsWith('.')) return name.endsWith(kind);
  const type = mime.getType(name) ?? '';
  if (kind === '*/*' || kind === type) return true;
  const [family, format = ''] = kind.split('/');
  if (format === '*') return type.startsWith(`${family}/`);
  const extensions = mime.getAllExtensions(kind);
  if (extensions) return [...extensions].some((extension) => name.endsWith(`.${extension}`));
  // Pages also write types that no table has, such as image/jpg or application/x-zip-compressed.
  return format.split(/[-+.]/).includes(name.split('.').at(-1) ?? '') || mime.getType(format) === (type || undefined);
}

/** Why an input with these rules would not take these files, if it would not. */
export function objectionTo(paths: string[], { accept, multiple }: FileRules): string | undefined {
  if (paths.length > 1 && !multiple) return 'It takes one file.';
  const kinds = accept
    .split(',')
    .map((kind) => kind.trim().toLowerCase())
    .filter((kind) => /^\.\S+$|^\S+\/\S+$/.test(kind));
  const isAccepted = (name: string): boolean =>
    kinds.length === 0 || kinds.some((kind) => fits(name.toLowerCase(), kind));
  const unfit = paths.map(fileNameOf).find((name) => !isAccepted(name));
  return (
    unfit &&
    `It accepts only ${quote(kinds.join(', '), 200)}, which ${quote(unfit, 80)} is not. Give a file of such a kind.`
  );
}
