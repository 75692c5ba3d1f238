// The words that jobs are written in. They name no tool, so another driver than `model.ts` can play the same jobs.
//
// A target says what a model would look for in a reply: { roles, name, after, nth }.
// An oracle tells whether a step has had its effect. It is an expression for the page, or a function. Only oracles may
// use selectors, the app's globals and its API.

const withRoles =
  (...roles) =>
  (name, place = {}) => ({ roles, name, ...place });

export const button = withRoles('button', 'menuitem', 'link', 'tab', 'clickable');
export const link = withRoles('link');
export const tab = withRoles('tab');
export const box = withRoles('checkbox', 'switch', 'radio');
export const slider = withRoles('slider');
export const field = withRoles('textbox', 'searchbox', 'combobox', 'spinbutton');
/** An element of any role, or else plain text. */
export const item = (name, place = {}) => ({ name, ...place });

const withoutValue = (action) => (target, oracle) => ({ action, target, oracle });
const withValue = (action) => (target, value, oracle) => ({ action, target, value, oracle });

export const click = withoutValue('click');
export const doubleClick = withoutValue('double_click');
export const rightClick = withoutValue('right_click');
export const hover = withoutValue('hover');
export const fill = withValue('fill');
export const type = withValue('type');
export const paste = withValue('paste');
export const check = withValue('check');
export const select = withValue('select');
export const selectText = withValue('select_text');
export const upload = withValue('upload');
export const press = (value, oracle) => ({ action: 'press', value, oracle });
export const answerDialog = (value, oracle) => ({ action: 'dialog', value, oracle });
export const drag = (target, to, oracle) => ({ action: 'drag', target, to, oracle });

/** A step that the app will turn down, so that `failed` is the true outcome. Its oracle sees the app's complaint. */
export const turnedDown = (step) => ({ ...step, turnedDown: true });

const json = JSON.stringify;
const all = (selector) => `[...document.querySelectorAll(${json(selector)})]`;

export const equals = (expression, value) => `JSON.stringify(${expression}) === ${json(json(value))}`;
export const not = (oracle) => `!(${oracle})`;
export const at = (part) => `location.href.includes(${json(part)})`;
export const holds = (selector, value) => `${all(selector)}.some((field) => field.value === ${json(value)})`;
export const exists = (selector) => `${all(selector)}.length > 0`;
export const shows = (selector, text = '') =>
  `${all(selector)}.some((element) =>
    element.checkVisibility({ visibilityProperty: true }) && element.textContent.includes(${json(text)}))`;

/** Fills a plain field, whose own value is the oracle. */
export const fillPlain = (target, selector, value) => fill(target, value, holds(selector, value));
