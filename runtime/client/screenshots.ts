import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ToolResult } from '../protocol/tools/tools.ts';

const KEPT_FILES = 100;

/** Saves a screenshot in Reins' home, where only the latest are kept. Gives its path. */
export async function saveScreenshot(
  home: string,
  { base64, mediaType }: { base64: string; mediaType: string },
): Promise<string> {
  const directory = join(home, 'screenshots');
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const path = join(directory, `${Date.now()}-${randomUUID().slice(0, 8)}.${mediaType.replace('image/', '')}`);
  const [names] = await Promise.all([readdir(directory), writeFile(path, base64, { encoding: 'base64', mode: 0o600 })]);
  const ours = names.filter((name) => /^\d+-[\da-f]{8}\.\w+$/.test(name)).sort();
  await Promise.all(ours.slice(0, -KEPT_FILES).map((name) => rm(join(directory, name), { force: true })));
  return path;
}

/** A result from another machine holds its screenshot already, so that is saved again here rather than sent twice. */
export async function withLocalScreenshot(result: ToolResult, home: string): Promise<ToolResult> {
  const { text, image } = result;
  if (!image) return result;
  const path = await saveScreenshot(home, image);
  return { ...result, text: text.replace(/^saved: .*$/m, () => `saved: ${path}`), image: { ...image, path } };
}
