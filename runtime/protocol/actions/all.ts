// Written by `npm run build` from the files beside it. Do not edit.
export { click } from './clicks.ts';
export { double_click } from './clicks.ts';
export { right_click } from './clicks.ts';
export { hover } from './clicks.ts';
export { drag } from './clicks.ts';
export { scroll } from './clicks.ts';
export { wheel } from './clicks.ts';
export { fill } from './keyboard.ts';
export { type } from './keyboard.ts';
export { paste } from './keyboard.ts';
export { select_text } from './keyboard.ts';
export { press } from './keyboard.ts';
export { check } from './widgets.ts';
export { select } from './widgets.ts';
export { upload } from './widgets.ts';
export { dialog } from './widgets.ts';
