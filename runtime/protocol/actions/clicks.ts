import type { ActionDeclaration } from './declaration.ts';

export const click: ActionDeclaration = { value: { kind: 'none' }, takesFocus: true };

export const double_click: ActionDeclaration = { value: { kind: 'none' }, takesFocus: true };

export const right_click: ActionDeclaration = { value: { kind: 'none' } };

export const hover: ActionDeclaration = { value: { kind: 'none' } };

export const drag: ActionDeclaration = { value: { kind: 'none' }, dropsOnTarget: true };

export const scroll: ActionDeclaration = {
  value: { kind: 'choice', choices: ['up', 'down', 'left', 'right', 'top', 'bottom'], optionalWithTarget: true },
  help: 'up/down/left/right/top/bottom for scroll (none: bring target into view)',
  showsValue: true,
  targetOptional: true,
};

export const wheel: ActionDeclaration = {
  value: { kind: 'pixels' },
  help: 'pixels for wheel (600 or dx,dy)',
  targetOptional: true,
};
