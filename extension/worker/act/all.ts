// Written by `npm run build` from the files beside it. Do not edit.
export { planClick as click } from './clicks.ts';
export { planDoubleClick as double_click } from './clicks.ts';
export { planRightClick as right_click } from './clicks.ts';
export { planHover as hover } from './clicks.ts';
export { planDrag as drag } from './drag.ts';
export { planScroll as scroll } from './scroll.ts';
export { planWheel as wheel } from './scroll.ts';
export { planFill as fill } from './fill.ts';
export { planType as type } from './text.ts';
export { planPaste as paste } from './text.ts';
export { planSelectText as select_text } from './text.ts';
export { planPress as press } from './keys.ts';
export { planCheck as check } from './clicks.ts';
export { planSelect as select } from './select.ts';
export { planUpload as upload } from './upload.ts';
export { planDialog as dialog } from './dialog.ts';
