// Says an error of Chrome's or of the operating system in words that name the cause and the next step.

const LOOK_AGAIN = 'Observe the page again.';
const LIST_TABS = 'List the tabs with browser_tabs, and claim yours again.';

const TAB_CLOSED = `The tab has closed. ${LIST_TABS}`;
const DETACHED = `Reins lost its connection to the tab. ${LIST_TABS}`;
const PAGE_CHANGED = `The page changed meanwhile. ${LOOK_AGAIN}`;
const FOREIGN_FRAME = "Another extension's frame is in the page, and Chrome keeps Reins out. Try again shortly.";
const NO_EXTENSIONS =
  'Chrome lets no extension into that page. Use another tab. If all are refused, `reins doctor` looks for a policy.';
const BY_POLICY =
  "A policy of the browser's administrator forbids it. Ask the person to run `reins doctor`, or to look at chrome://policy.";

/** The explanations that mean that the page is no longer there, and that Chrome keeps Reins out of it. */
export const PAGE_GONE = [TAB_CLOSED, DETACHED, PAGE_CHANGED];
export const PAGE_OFF_LIMITS = [FOREIGN_FRAME, NO_EXTENSIONS, BY_POLICY];

/** Chrome answered a DevTools command with an error, or the session ended under it. */
export class DevToolsError extends Error {}

const CHROME_FAULTS: Array<[RegExp, string]> = [
  [/restricted by policy|ExtensionsSettings policy/, BY_POLICY],
  [/chrome-extension:\/\//, FOREIGN_FRAME],
  [/No (?:tab|target|window) with|No current window|(?:page|browser) has closed/i, TAB_CLOSED],
  [/already attached/i, 'Another debugger has the tab. Ask the person to close it, or use another tab.'],
  [/not attached|Detached while|Target (?:closed|crashed)/i, DETACHED],
  [/Cannot (?:access|attach)|cannot be scripted/i, NO_EXTENSIONS],
  [/cannot be edited right now/i, 'The person is moving tabs. Try again shortly.'],
  [/screenshot/i, 'Chrome could not draw the page. Try again, or take a smaller part with target.'],
  [/navigate to invalid URL/i, 'Chrome does not take that address. Write it like https://example.com.'],
  [/"Not allowed"/, 'Chrome does not allow that. Ask the person to run `reins doctor`, which checks file access.'],
  [
    /\b(?:node|context|object|frame|session|document)\b.*\b(?:given|found|destroyed|removed)|Cannot find|navigated/i,
    PAGE_CHANGED,
  ],
  [/No (?:frame|document) with/i, PAGE_CHANGED],
];
/** How `chrome.debugger` and the other extension APIs word a failure. They have no error class. */
const FROM_EXTENSION_API =
  /^\{"code":-?\d+|^(?:No \w+ with|No current window|Debugger is not|Detached while|Another debugger|Cannot access|Cannot attach|Frame with ID|Tabs cannot|Error in invocation)|cannot be scripted|restricted by policy\.$/;

const NO_PERMISSION = 'Reins has no permission for it. Ask the person to change that, or use another.';
const DISK_FULL = 'the disk is full. Ask the person to free some space.';
const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'it does not exist. Check the path.',
  ENOTDIR: 'a part of its path is a file, not a folder. Check the path.',
  EEXIST: 'a file is in its place. Ask the person to move that.',
  EISDIR: 'it is a folder, not a file. Check the path.',
  ENAMETOOLONG: 'its name is too long. Use a shorter one.',
  ELOOP: 'its links lead in a circle. Check the path.',
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: 'its disk is read-only. Ask the person for another folder.',
  EBUSY: 'another program has it open. Try again shortly.',
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
};
const ASK_DOCTOR = 'Try once more, then ask the person to run `reins doctor`.';

/** Plain words for an error that Reins did not word itself. Nothing for one that it did. */
export function explainFault(error: unknown): string | undefined {
  if (!(error instanceof Error)) return `Reins failed unexpectedly. ${ASK_DOCTOR}`;
  const { code, syscall, path } = error as Error & { code?: string; syscall?: string; path?: string };
  if (syscall && code) {
    const what = path ? JSON.stringify(path.slice(0, 300)) : 'A file or connection';
    return `${what} cannot be used: ${FILE_FAULTS[code] ?? `the system refused it. ${ASK_DOCTOR}`}`;
  }
  if (error instanceof DevToolsError || FROM_EXTENSION_API.test(error.message)) {
    const known = CHROME_FAULTS.find(([pattern]) => pattern.test(error.message));
    return known?.[1] ?? `Chrome could not do that. ${LOOK_AGAIN}`;
  }
  if (error.name === 'AbortError') return 'The call was cancelled.';
  if (error.name === 'TimeoutError') return `It took too long. ${ASK_DOCTOR}`;
  // Reins throws plain errors. The other classes are the language's or a library's, and mean a bug.
  return error.name === 'Error' ? undefined : `Reins failed unexpectedly (${error.name}). ${ASK_DOCTOR}`;
}
