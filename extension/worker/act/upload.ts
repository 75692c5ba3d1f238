import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { Chooser } from '../happenings.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { type Located, locate, locateFocus } from '../locate.ts';
import { Withholding } from '../withholding.ts';
import { fileNameOf, objectionTo } from './accept.ts';
import { clickAndJudge } from './clicks.ts';
import { dropFiles } from './drop-files.ts';
import { FollowUp, sendAndJudge } from './follow-up.ts';
import { mismatch, type Plan } from './plan.ts';
import { POINTER_CHECKS, pointAt } from './pointing.ts';

const CHOOSER_MS = 1000;
const NOTE_ARRIVAL =
  'function () { const got = []; this.addEventListener("input", () => got.push(...this.files), { once: true }); return { got, input: this }; }';
const READ_BACK = 'function () { return [this.got.map((file) => file.name), this.input.files.length]; }';

type FileInput = Pick<Chooser, 'backendNodeId' | 'session'>;

/** The debugger's handle on an input that the page script knows. */
async function nodeOf(tab: LeasedTab, frame: Frame, id: number): Promise<FileInput> {
  const token = crypto.randomUUID();
  await frame.call('markFileInput', id, token);
  try {
    for (const session of [undefined, ...tab.control.sessions]) {
      await tab.cdp('DOM.getDocument', { depth: 0 }, session);
      const { searchId, resultCount } = await tab.cdp('DOM.performSearch', { query: token }, session);
      const found =
        resultCount > 0 && (await tab.cdp('DOM.getSearchResults', { searchId, fromIndex: 0, toIndex: 1 }, session));
      const described = found && (await tab.cdp('DOM.describeNode', { nodeId: found.nodeIds[0] }, session));
      await tab.cdp('DOM.disable', undefined, session);
      if (described) return { backendNodeId: described.node.backendNodeId, session };
    }
    throw new Refusal('STALE_REF', 'The file input went away. Observe again.');
  } finally {
    await frame.call('markFileInput', id, null);
  }
}

async function give(
  tab: LeasedTab,
  frame: Frame,
  { backendNodeId, session }: FileInput,
  files: string[],
): Promise<Finding | Withheld> {
  tab.control.chooser = undefined;
  const objectGroup = 'reins-upload';
  const { object } = await tab.cdp('DOM.resolveNode', { backendNodeId, objectGroup }, session);
  const run = async (objectId: string | undefined, functionDeclaration: string, returnByValue: boolean) =>
    (await tab.cdp('Runtime.callFunctionOn', { objectId, functionDeclaration, returnByValue, objectGroup }, session))
      .result;
  const note = await run(object.objectId, NOTE_ARRIVAL, false);
  await frame.call('armUpload', files.map(fileNameOf));
  const conclude = async (): Promise<Finding> => {
    const [names, kept] = (await run(note.objectId, READ_BACK, true)).value as [string[], number];
    if (names.length !== files.length && kept !== files.length)
      return mismatch('files', 'the page did not take the files');
    return frame.call('concludeUpload', files.map(fileNameOf), kept === files.length);
  };
  const send = (): Promise<void> => tab.input.giveFiles(files, backendNodeId, session);
  return sendAndJudge(tab, { frame, send, conclude, readsBack: true }).finally(() =>
    tab
      .cdp('Runtime.releaseObjectGroup', { objectGroup }, session)
      .catch(logUnless(['pageGone', 'refused'], 'release the file input')),
  );
}

/** Why the input behind a chooser would not take these files, if it would not. */
async function objectionOf(
  tab: LeasedTab,
  { backendNodeId, session, multiple }: Chooser,
  files: string[],
): Promise<string | undefined> {
  if (backendNodeId === undefined) return 'Its kind of chooser takes files only from the person. Use browser_handoff.';
  const { node } = await tab.cdp('DOM.describeNode', { backendNodeId }, session);
  // Names and values take turns.
  const attributes = node.attributes ?? [];
  const accept = attributes.find((_, index) => index % 2 === 1 && attributes[index - 1] === 'accept') ?? '';
  return objectionTo(files, { accept, multiple });
}

/** Answers the chooser that an earlier step opened. */
async function planAnswer(tab: LeasedTab, files: string[]): Promise<Plan> {
  const { chooser } = tab.control;
  if (!chooser) {
    throw new Refusal(
      'NOT_FOUND',
      'No file chooser is waiting. Give upload the file input, its button or a drop zone as the target.',
    );
  }
  const objection = await objectionOf(tab, chooser, files);
  if (objection) throw new Refusal('INVALID_ARGUMENT', objection);
  const { frame } = await locateFocus(tab);
  return { frame, target: null, checks: ['chooser'], perform: () => give(tab, frame, chooser, files) };
}

/** Most zones open a chooser when clicked, whose input says what it accepts. The others get a drop. */
async function clickOrDrop(
  tab: LeasedTab,
  located: Located,
  target: Named,
  files: string[],
): Promise<Finding | Withheld> {
  const { frame } = located;
  tab.control.chooser = undefined;
  using followUp = new FollowUp(tab);
  const clicked = await clickAndJudge(tab, frame);
  if ('code' in clicked) return clicked;
  const chooser = await followUp.until(() => tab.control.chooser, CHOOSER_MS);
  if (chooser?.backendNodeId !== undefined) {
    const objection = await objectionOf(tab, chooser, files);
    return objection
      ? mismatch('files', `its chooser opened, and got no file. ${objection}`)
      : give(tab, frame, chooser, files);
  }
  const didSomethingElse =
    clicked.finding === 'effect' && !chooser && ['button', 'link', 'menuitem'].includes(target.role);
  const mayBeZone = !didSomethingElse && !frame.gone && !tab.control.dialog;
  const sentBefore = tab.input.sent;
  try {
    const dropped = mayBeZone ? await dropFiles(tab, located, files) : undefined;
    if (dropped) return dropped;
  } catch (error) {
    if (!(error instanceof Withholding) || tab.input.sent > sentBefore) throw error;
    return mismatch(
      'files',
      'it was clicked, no file chooser opened, and nothing could be dropped. ',
      ...error.withheld.why,
    );
  }
  if (chooser) return mismatch('files', `it takes no dropped files. ${await objectionOf(tab, chooser, files)}`);
  const instead = clicked.finding === 'nothing' ? [', and it takes no dropped files'] : ['; ', ...clicked.detail];
  return mismatch('files', 'it was clicked, but no file chooser opened', ...instead);
}

export async function planUpload(tab: LeasedTab, { target: wanted, values: files }: Step): Promise<Plan> {
  if (!(await chrome.extension.isAllowedFileSchemeAccess())) {
    throw new Refusal(
      'UNAVAILABLE',
      'Uploads need "Allow access to file URLs". The person can switch it on for Reins at chrome://extensions.',
    );
  }
  if (!wanted) return planAnswer(tab, files);
  const located = await locate(tab, wanted);
  const { frame, id } = located;
  const rules = await frame.call('fileRulesOf', id);
  if (rules) {
    const target = await frame.call('describe', id);
    const objection = objectionTo(files, rules);
    if (objection) throw new Withholding({ code: 'INVALID_ARGUMENT', why: [objection], target });
    const input = await nodeOf(tab, frame, id);
    return { frame, target, checks: ['meaning', 'enabled'], perform: () => give(tab, frame, input, files) };
  }
  const { target } = await pointAt(tab, located, 'click');
  return { frame, target, checks: POINTER_CHECKS, perform: () => clickOrDrop(tab, located, target, files) };
}
