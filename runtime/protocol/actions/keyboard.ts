import type { ActionDeclaration } from './declaration.ts';

export const fill: ActionDeclaration = {
  value: { kind: 'text', what: 'the text', mayBeEmpty: true },
  help: 'text for fill (replaces), type (appends, key by key), paste, select_text',
  takesFocus: true,
};

export const type: ActionDeclaration = {
  value: { kind: 'text', what: 'the text', maxLength: 2000 },
  targetOptional: true,
  takesFocus: true,
};

export const paste: ActionDeclaration = {
  value: { kind: 'text', what: 'the text', optional: true, mayBeEmpty: true },
  targetOptional: true,
  takesFocus: true,
};

export const select_text: ActionDeclaration = {
  value: { kind: 'text', what: 'the words', optional: true, mayBeEmpty: true },
};

export const press: ActionDeclaration = {
  value: { kind: 'chord' },
  help: 'a chord for press (Enter, Mod+A)',
  showsValue: true,
  targetOptional: true,
};
