// Written by `npm run build` from the files beside it. Do not edit.
export { run as browser_act } from './act/act.ts';
export { run as browser_capture } from './capture/capture.ts';
export { run as browser_devtools } from './devtools/devtools.ts';
export { run as browser_emulate } from './emulate/emulate.ts';
export { run as browser_evaluate } from './evaluate.ts';
export { run as browser_files } from './files/files.ts';
export { run as browser_handoff } from './handoff.ts';
export { run as browser_login } from './login/login.ts';
export { run as browser_navigate } from './navigate.ts';
export { run as browser_observe } from './observe/observe.ts';
export { run as browser_read } from './read/read.ts';
export { run as browser_routine } from './routine/routine.ts';
export { run as browser_screenshot } from './screenshot.ts';
export { run as browser_table } from './table/table.ts';
export { run as browser_tabs } from './tabs/tabs.ts';
export { run as browser_wait } from './wait.ts';
