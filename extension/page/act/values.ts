// Reading a field back.

import { describeValue } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { complaintAbout, type Reading } from '../effects/verdict.ts';
import { nameOf } from '../see/name.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { isFormattingOf } from './formatting.ts';

/** Follows an element through a redraw that replaces it with a new one of the same id or name. */
export function following<Kind extends Element>(element: Kind): () => Kind {
  const root = element.getRootNode() as Document;
  const name = nameOf(element);
  return () => {
    if (element.isConnected) return element;
    const alike = [...root.querySelectorAll<Kind>(element.localName)].filter(
      (each) => each.id === element.id && nameOf(each) === name,
    );
    return alike.length === 1 ? (alike[0] as Kind) : element;
  };
}

/** The language that the page writes numbers and dates in, around this element. */
export function languageOf(element: Element): string {
  const stated = (element.closest('[lang]') ?? document.documentElement).getAttribute('lang') ?? '';
  return /^[a-z]{2,3}(?:-[a-z]{2})?\b/i.exec(stated)?.[0] ?? 'en';
}

export const isPlainField = (field: Element): field is HTMLInputElement | HTMLTextAreaElement =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;

/**
 * An editor's text as it is compared. Markup adds and drops empty lines and the spaces at a line's end, so those are
 * left out. Indentation counts wherever the editor shows it.
 */
export function comparableLines(editor: Element, text: string): string {
  const keepsSpaces = isPlainField(editor) || /^(?:preserve|break-spaces)$/.test(spaceRuleOf(editor));
  return text
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/\u00a0/g, ' ')
    .split(/\r\n?|\n/)
    .map((line) => (keepsSpaces ? line.trimEnd() : line.replace(/\s+/g, ' ').trim()))
    .filter(Boolean)
    .join('\n');
}

const spaceRuleOf = (editor: Element): string => getComputedStyle(editor).getPropertyValue('white-space-collapse');

export function textIn(field: Element): string {
  if (isPlainField(field)) return field.value;
  // Editors draw their placeholder inside the text.
  const hint = field.querySelector('[class*=placeholder i][contenteditable=false], [data-slate-placeholder]');
  return comparableLines(field, (field as HTMLElement).innerText.replace(hint?.textContent ?? '', ''));
}

/** The page has put the rest of a suggestion after the text, selected so that the next key replaces it. */
function isCompleted(field: Element, wanted: string): boolean {
  if (!isPlainField(field)) return false;
  const { value, selectionStart, selectionEnd } = field;
  return (
    value.length > wanted.length &&
    selectionStart === wanted.length &&
    selectionEnd === value.length &&
    value.toLowerCase().startsWith(wanted.toLowerCase())
  );
}

export function describeText(field: Element, holds: boolean, note = '', actual = textIn(field)): Phrase {
  const complaint = complaintAbout(field);
  const value =
    isSecret(field) && actual
      ? `the hidden value is ${holds ? 'as given' : 'not what was given'}`
      : `${describeValue(maskText(actual.slice(0, 2000)))}${note}`;
  return [`${value}${complaint ? `; the page says ${complaint}` : ''}`];
}

/** Reads an input or a text area that should hold just this text. */
export function readText(field: Element, given: string): Reading {
  const wanted = given.replace(/\r\n?/g, '\n');
  const actual = textIn(field);
  if (actual === wanted) {
    // Each later step asks again whether it holds, and has no use for the words.
    return {
      holds: true,
      get detail() {
        return describeText(field, true, '', actual);
      },
    };
  }
  // In a password every character counts.
  const mayBeFormatted = !field.matches('[type=password]');
  if (mayBeFormatted && (isFormattingOf(actual, wanted, languageOf(field)) || isCompleted(field, wanted))) {
    return { holds: true, detail: describeText(field, true, ', as the page formats it') };
  }
  const { maxLength } = field as HTMLInputElement;
  const isCut = maxLength > 0 && wanted.length > maxLength;
  const why = isCut ? `: the field keeps ${maxLength} characters` : ', not what was given';
  return { holds: false, detail: describeText(field, false, why) };
}
