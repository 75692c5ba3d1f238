import { quote } from '../../../runtime/common/quote.ts';
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import { judgeState } from '../effects/verdict.ts';
import { elementFor } from '../refs.ts';
import { maskText } from '../see/secrets.ts';
import { allRoots, closestOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import { folded, holdersOf } from './find.ts';
import { arm, armedWatch, arrive } from './gate.ts';
import { requireEnabled } from './pointer.ts';

const MARK = 'data-reins-upload';

const everywhere = (css: string): Element[] => allRoots(document).flatMap((root) => [...root.querySelectorAll(css)]);

const alerts = (): string[] =>
  everywhere('[role=alert], [class*=error i]')
    .filter(isSeen)
    .map(({ textContent }) => textContent.trim());

/** The pictures that the page has made from files, as previews. */
const previews = (): Element[] =>
  everywhere('img[src^="blob:"], img[src^="data:"], video[src^="blob:"]').filter(isSeen);

/** The places where the page names a file: in its text, or in an editor that it was dropped on. */
function mentionsOf(name: string): number {
  const inText = allRoots(document).flatMap((root) => holdersOf(root, folded(name)));
  const inFields = everywhere('textarea, input[type=text]').filter((field) =>
    (field as HTMLInputElement).value.includes(name),
  );
  return [...inText, ...inFields].filter(isSeen).length;
}

let before = { alerts: [] as string[], previews: [] as string[], mentions: new Map<string, number>() };
let dragging: { over?: DragEvent; zone: Element; listening: AbortController } | undefined;

function fileInputOf(element: Element): HTMLInputElement | undefined {
  const inputs = element.matches('input[type=file]') ? [element] : [...element.querySelectorAll('input[type=file]')];
  return inputs.length === 1 ? (inputs[0] as HTMLInputElement) : undefined;
}

/** Null where the target is no file input, and must be clicked to open a chooser, or be dropped on. */
function fileRulesOf(id: number): { accept: string; multiple: boolean } | null {
  const input = fileInputOf(elementFor(id));
  if (!input) return null;
  requireEnabled(input);
  return { accept: input.accept, multiple: input.multiple };
}

/** Lets the debugger find the input, even in a closed shadow root. */
function markFileInput(id: number, token: string | null): void {
  const input = fileInputOf(elementFor(id));
  if (token) input?.setAttribute(MARK, token);
  else input?.removeAttribute(MARK);
}

function armUpload(names: string[]): void {
  const mentions = new Map(names.map((name) => [name, mentionsOf(name)]));
  before = { mentions, alerts: alerts(), previews: previews().map((each) => each.getAttribute('src') ?? '') };
  arrive(arm('upload', undefined));
}

/** Starts to note how the page answers files that are dragged over this element. */
function awaitFiles(id: number): void {
  dragging?.listening.abort();
  const drag: typeof dragging = { zone: elementFor(id), listening: new AbortController() };
  dragging = drag;
  const note = (event: DragEvent): void => {
    drag.over = event;
  };
  addEventListener('dragover', note, { capture: true, signal: drag.listening.signal });
}

/** Chrome would open a dropped file that the page leaves alone. The page's own handlers must still come first. */
function keepFromOpening(drop: DragEvent): void {
  for (const node of drop.composedPath()) {
    const preventIfLast = (): void => {
      if (drop.cancelBubble || node === window) drop.preventDefault();
    };
    node.addEventListener('drop', preventIfLast, { once: true });
  }
}

/** Whether the zone takes the files that are held over it. If so, the step is armed for their drop. */
function armDrop(names: string[]): boolean {
  if (!dragging) return false;
  const { over, zone, listening } = dragging;
  listening.abort();
  dragging = undefined;
  // An editable element takes a drop without saying so.
  const isEditor = closestOf(zone, (each) => each.matches('textarea, [contenteditable]:read-write')) !== undefined;
  if (!over || !(over.defaultPrevented || isEditor)) return false;
  armUpload(names);
  const watch = armedWatch();
  const onDrop = (drop: DragEvent): void => {
    arrive(watch);
    keepFromOpening(drop);
  };
  addEventListener('drop', onDrop, { capture: true, once: true, signal: AbortSignal.timeout(5000) });
  return true;
}

/** `kept` is whether an input still holds the files. Many pages read them and empty it. */
function concludeUpload(names: string[], kept: boolean): Promise<Finding> {
  const watch = armedWatch();
  const listed = names.map((name) => quote(name, 80)).join(', ');
  return judgeState(watch, 'files', () => {
    const alert = alerts().find((text) => text && !before.alerts.includes(text));
    if (alert) return { holds: false, detail: [`the page got ${listed}, and says ${quote(maskText(alert), 160)}`] };
    // A name that was there before counts only if the page has answered, as it does when it replaces a file.
    const known = (name: string): number => (watch.traced() ? 0 : (before.mentions.get(name) ?? 0));
    const unnamed = names.filter((name) => mentionsOf(name) <= known(name));
    const fresh = previews().filter((each) => !before.previews.includes(each.getAttribute('src') ?? ''));
    const isPartial = unnamed.length < names.length && unnamed.length > fresh.length;
    if (!kept && isPartial) {
      return { holds: false, detail: [`the page got ${listed}, and does not show ${quote(unnamed.join(', '), 160)}`] };
    }
    const holds = kept || watch.work.successes.length > 0 || unnamed.length <= fresh.length;
    return { holds, detail: [holds ? `the page has ${listed}` : `the page got ${listed}, and shows no sign of it`] };
  });
}

export const uploadApi = { fileRulesOf, markFileInput, armUpload, awaitFiles, armDrop, concludeUpload };
