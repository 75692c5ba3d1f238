import type { ActionDeclaration } from './declaration.ts';

export const check: ActionDeclaration = {
  wording: { en: 'tick {target}', zh: '勾选{target}' },
  wordingByChoice: { false: { en: 'untick {target}', zh: '取消勾选{target}' } },
  value: { kind: 'choice', choices: ['true', 'false'], default: 'true' },
  help: 'true/false for check',
  showsValue: true,
  takesFocus: true,
};

export const select: ActionDeclaration = {
  wording: { en: 'choose {value} in {target}', zh: '在{target}中选择 {value}' },
  value: { kind: 'text', what: "the option's label", mayBeEmpty: true, several: true },
  help: "the option's label for select",
  showsValue: true,
  takesFocus: true,
};

export const upload: ActionDeclaration = {
  wording: { en: 'upload {value} to {target}', zh: '把 {value} 上传到{target}' },
  value: { kind: 'files' },
  help: 'file paths for upload',
  showsValue: true,
  targetOptional: true,
};

export const dialog: ActionDeclaration = {
  wording: { en: 'accept the page’s dialog', zh: '确认页面的对话框' },
  wordingByChoice: { dismiss: { en: 'dismiss the page’s dialog', zh: '取消页面的对话框' } },
  value: { kind: 'choice', choices: ['accept', 'dismiss'] },
  help: 'accept/dismiss for dialog',
  showsValue: true,
  targetOptional: true,
};
