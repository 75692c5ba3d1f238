import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { expandTilde } from '../client/home.ts';
import { Refusal } from '../common/refusal.ts';
import { parseSite } from '../common/sites.ts';
import { AccessMode, ApprovalMode } from '../protocol/client-link.ts';

const Origin = z.string().transform((text, context) => {
  try {
    return parseSite(text);
  } catch (error) {
    context.addIssue(Refusal.from(error).message);
    return z.NEVER;
  }
});
const Origins = z.array(Origin).transform((origins) => [...new Set(origins)]);
const Folder = z.string().transform(expandTilde).refine(isAbsolute, 'write the full path of the folder');
const Word = z.string().normalize('NFKC').trim().toLowerCase();

const Settings = z.strictObject({
  version: z.literal([1, '1'], 'only version 1 is known here, so upgrade Reins if a newer one wrote this').default(1),
  /** Left out until the person has chosen, and restricted meanwhile. */
  accessMode: Word.pipe(AccessMode).optional(),
  allowedOrigins: Origins.default([]),
  /** The allowed sites on which neither a tab nor an ordinary step is asked about: the person answered "always". */
  alwaysOrigins: Origins.default([]),
  approvalMode: Word.pipe(ApprovalMode).optional(),
  trustedOrigins: Origins.default([]),
  riskGuard: z.boolean().default(true),
  uploadFolders: z.array(Folder).default([]),
  rawCapture: z.boolean().default(false),
  watchMedia: z.boolean().default(true),
  downloadFolder: Folder.optional(),
  debuggingProfile: Folder.optional(),
  devtoolsPackage: Folder.optional(),
});
export type Settings = z.output<typeof Settings>;

export const settingsPath = (home: string): string => join(home, 'settings.json');

/** Refuses a file that it cannot read whole: a guess could allow what the person meant to forbid. */
export function readSettings(home: string): Settings {
  const path = settingsPath(home);
  if (!existsSync(path)) return Settings.parse({});
  try {
    // Read leniently, another encoding would lose its accents, and the next change would save them so.
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    return Settings.parse(JSON.parse(text.trim() || '{}'));
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? error.issues
            .map((issue) => [z.core.toDotPath(issue.path), issue.message].filter(Boolean).join(': '))
            .join('; ')
        : `it is not plain JSON, saved as UTF-8 with no comment or trailing comma (${(error as Error).message})`;
    throw new Refusal(
      'UNAVAILABLE',
      `${path} cannot be used: ${cause.replace(/\.$/, '')}. Correct the file or delete it.`,
    );
  }
}

export function updateSettings(
  home: string,
  change: Partial<Settings> | ((settings: Settings) => Partial<Settings>),
): Settings {
  const saved = readSettings(home);
  const settings = Settings.parse({ ...saved, ...(typeof change === 'function' ? change(saved) : change) });
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(settingsPath(home), `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600 });
  return settings;
}
