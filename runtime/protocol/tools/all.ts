// Written by `npm run build` from the files beside it. Do not edit.
export { tool as browser_act } from './act.ts';
export { tool as browser_capture } from './capture.ts';
export { tool as browser_devtools } from './devtools.ts';
export { tool as browser_emulate } from './emulate.ts';
export { tool as browser_evaluate } from './evaluate.ts';
export { tool as browser_files } from './files.ts';
export { tool as browser_handoff } from './handoff.ts';
export { tool as browser_login } from './login.ts';
export { tool as browser_navigate } from './navigate.ts';
export { tool as browser_observe } from './observe.ts';
export { tool as browser_read } from './read.ts';
export { tool as browser_routine } from './routine.ts';
export { tool as browser_screenshot } from './screenshot.ts';
export { tool as browser_table } from './table.ts';
export { tool as browser_tabs } from './tabs.ts';
export { tool as browser_wait } from './wait.ts';
