import type { ActionDeclaration } from './declaration.ts';

export const click: ActionDeclaration = {
  wording: { en: 'click {target}', zh: '点击{target}' },
  value: { kind: 'none' },
  takesFocus: true,
};

export const double_click: ActionDeclaration = {
  wording: { en: 'double-click {target}', zh: '双击{target}' },
  value: { kind: 'none' },
  takesFocus: true,
};

export const right_click: ActionDeclaration = {
  wording: { en: 'right-click {target}', zh: '右键点击{target}' },
  value: { kind: 'none' },
};

export const hover: ActionDeclaration = {
  wording: { en: 'point at {target}', zh: '指向{target}' },
  value: { kind: 'none' },
};

export const drag: ActionDeclaration = {
  wording: { en: 'drag {target} to {to}', zh: '把{target}拖到{to}' },
  value: { kind: 'none' },
  dropsOnTarget: true,
};

export const scroll: ActionDeclaration = {
  wording: { en: 'scroll to {target}', zh: '滚动到{target}' },
  wordingByChoice: {
    up: { en: 'scroll {target} up', zh: '把{target}向上滚动' },
    down: { en: 'scroll {target} down', zh: '把{target}向下滚动' },
    left: { en: 'scroll {target} left', zh: '把{target}向左滚动' },
    right: { en: 'scroll {target} right', zh: '把{target}向右滚动' },
    top: { en: 'scroll {target} to the top', zh: '把{target}滚动到顶部' },
    bottom: { en: 'scroll {target} to the bottom', zh: '把{target}滚动到底部' },
  },
  value: { kind: 'choice', choices: ['up', 'down', 'left', 'right', 'top', 'bottom'], optionalWithTarget: true },
  help: 'up/down/left/right/top/bottom for scroll (none: bring target into view)',
  showsValue: true,
  targetOptional: true,
};

export const wheel: ActionDeclaration = {
  wording: { en: 'turn the wheel over {target}', zh: '在{target}上转动滚轮' },
  value: { kind: 'pixels' },
  help: 'pixels for wheel (600 or dx,dy)',
  targetOptional: true,
};
