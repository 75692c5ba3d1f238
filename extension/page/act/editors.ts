// Reading editors back. A code editor draws only the lines in view, so all of its text is had only by copying it.
import type { Reading } from '../effects/verdict.ts';
import { hasEditContext, surfaceDrawnFor } from '../see/drawn-text.ts';
import { isFormattingOf } from './formatting.ts';
import { comparableLines, describeText, isPlainField, languageOf, textIn } from './values.ts';

/** What an `EditContext` holds: the text around the caret. */
interface TextBuffer {
  text: string;
  selectionStart: number;
  selectionEnd: number;
}

/** Judges an editor by its text. */
export type EditorCheck = (actual: string) => Reading;

export function isCodeEditor(field: Element): boolean {
  if (surfaceDrawnFor(field) || hasEditContext(field)) return true;
  if (isPlainField(field) || field.parentElement?.isContentEditable) return false;
  return /mono|courier|consolas/i.test(getComputedStyle(field).fontFamily);
}

function bufferOf(editor: Element): TextBuffer | undefined {
  if (isPlainField(editor)) {
    return { text: editor.value, selectionStart: editor.selectionStart ?? 0, selectionEnd: editor.selectionEnd ?? 0 };
  }
  return editor.textContent === '' ? (Reflect.get(editor, 'editContext') ?? undefined) : undefined;
}

/** As much of the editor's text as can be read without touching it. */
export const textAtHand = (editor: Element): string => bufferOf(editor)?.text ?? textIn(editor);

export function hasSelection(field: Element): boolean {
  const buffer = bufferOf(field);
  return buffer ? buffer.selectionStart !== buffer.selectionEnd : getSelection()?.isCollapsed === false;
}

/** What is selected, and what follows it up to the end of its line. */
function aroundCaret(editor: Element): { selected: string; restOfLine: string } {
  const buffer = bufferOf(editor);
  if (buffer) {
    const { text, selectionStart, selectionEnd } = buffer;
    const [restOfLine = ''] = text.slice(selectionEnd).split('\n', 1);
    return { selected: text.slice(selectionStart, selectionEnd), restOfLine };
  }
  const selection = getSelection();
  if (!selection?.rangeCount) return { selected: '', restOfLine: '' };
  const { endContainer, endOffset } = selection.getRangeAt(0);
  const line = blockAround(endContainer, editor);
  const rest = new Range();
  rest.setStart(endContainer, endOffset);
  rest.setEnd(line, line.childNodes.length);
  const lineBreak = [...line.querySelectorAll('br, div, p, ul, ol')].find(
    (each) => rest.comparePoint(each, 0) === 0 && !each.contains(endContainer),
  );
  if (lineBreak) rest.setEndBefore(lineBreak);
  return { selected: String(selection), restOfLine: String(rest).split('\n', 1)[0] ?? '' };
}

function blockAround(node: Node, editor: Element): Element {
  let element = node instanceof Element ? node : node.parentElement;
  while (element && element !== editor && getComputedStyle(element).display === 'inline') {
    element = element.parentElement;
  }
  return element ?? editor;
}

function reading(editor: Element, holds: boolean, actual: string, note: string): Reading {
  return { holds, detail: describeText(editor, holds, note, actual) };
}

/** The editor should hold just this text. */
export function checkOfReplacement(editor: Element, text: string): EditorCheck {
  const wanted = comparableLines(editor, text);
  return (actual) => {
    const held = comparableLines(editor, actual);
    if (held === wanted) return reading(editor, true, actual, '');
    const isFormatted = !isCodeEditor(editor) && isFormattingOf(held, wanted, languageOf(editor));
    return reading(editor, isFormatted, actual, isFormatted ? ', as the page formats it' : ', not what was given');
  };
}

/** The editor should gain this text at its caret, and nothing more. Call it just before the text goes in. */
export function checkOfAddition(editor: Element, text: string, atEnd: boolean): EditorCheck {
  const before = textAtHand(editor);
  const { selected, restOfLine } = atEnd ? { selected: '', restOfLine: '' } : aroundCaret(editor);
  const straight = (written: string): string =>
    comparableLines(editor, written).replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const added = straight(text + restOfLine).trimStart();
  // Some editors keep their input empty, and then nothing is known of what follows the caret.
  const ending = before === '' && !atEnd && surfaceDrawnFor(editor) ? '' : '\n';
  const countIn = (within: string): number => `${straight(within)}\n`.split(added + ending).length - 1;
  const countBefore = countIn(before.replace(selected, ''));
  return (actual) => {
    const isThere = atEnd ? straight(actual).endsWith(added) && actual !== before : countIn(actual) > countBefore;
    const holds = text.trim() === '' || isThere;
    const advice = isCodeEditor(editor) ? '. If the editor indents or closes brackets by itself, use fill' : '';
    const tail = atEnd && actual.length > 200 ? `…${actual.slice(-190).toWellFormed()}` : actual;
    return reading(editor, holds, tail, holds ? '' : `, not what was given${advice}`);
  };
}
