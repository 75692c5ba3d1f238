import type { ActionDeclaration } from './declaration.ts';

export const fill: ActionDeclaration = {
  wording: { en: 'fill in {target}', zh: '填写{target}' },
  value: { kind: 'text', what: 'the text', mayBeEmpty: true },
  help: 'text for fill (replaces), type (appends, key by key), paste, select_text',
  takesFocus: true,
};

export const type: ActionDeclaration = {
  wording: { en: 'type into {target}', zh: '在{target}中输入' },
  value: { kind: 'text', what: 'the text', maxLength: 2000 },
  targetOptional: true,
  takesFocus: true,
};

export const paste: ActionDeclaration = {
  wording: { en: 'paste into {target}', zh: '粘贴到{target}' },
  value: { kind: 'text', what: 'the text', optional: true, mayBeEmpty: true },
  targetOptional: true,
  takesFocus: true,
};

export const select_text: ActionDeclaration = {
  wording: { en: 'select text in {target}', zh: '选中{target}中的文字' },
  value: { kind: 'text', what: 'the words', optional: true, mayBeEmpty: true },
};

export const press: ActionDeclaration = {
  wording: { en: 'press {value} in {target}', zh: '在{target}中按下 {value}' },
  value: { kind: 'chord' },
  help: 'a chord for press (Enter, Mod+A)',
  showsValue: true,
  targetOptional: true,
};
