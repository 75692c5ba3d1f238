import type { ActionDeclaration } from './declaration.ts';

export const check: ActionDeclaration = {
  value: { kind: 'choice', choices: ['true', 'false'], default: 'true' },
  help: 'true/false for check',
  showsValue: true,
  takesFocus: true,
};

export const select: ActionDeclaration = {
  value: { kind: 'text', what: "the option's label", mayBeEmpty: true, several: true },
  help: "the option's label for select",
  showsValue: true,
  takesFocus: true,
};

export const upload: ActionDeclaration = {
  value: { kind: 'files' },
  help: 'file paths for upload',
  showsValue: true,
  targetOptional: true,
};

export const dialog: ActionDeclaration = {
  value: { kind: 'choice', choices: ['accept', 'dismiss'] },
  help: 'accept/dismiss for dialog',
  showsValue: true,
  targetOptional: true,
};
