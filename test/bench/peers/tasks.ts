// The bytes that a model reads over a task: a look that shows the targets, the steps, and a reply with the result.
// Each tool does each task in every way of looking that it has, and the smallest that worked counts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../harness/until.ts';
import { FORM_STEPS, FORM_WAS_SENT } from './steps.ts';

const fill = (name, value) => ({ action: 'fill', name, value });
const click = (name, nth) => ({ action: 'click', name, nth });
const NEW_TODO = 'What needs to be done?';

/** Looks only if the replies so far do not show the target. */
async function find(tool, name) {
  if (!tool.ref(name)) await tool.look([name]);
}

const TASKS = {
  '14-field form': {
    page: 'form',
    targets: FORM_STEPS.map(({ name }) => name),
    truth: FORM_WAS_SENT,
    run: (tool) => tool.run(FORM_STEPS, 'Thank you'),
  },
  'Three todos, tick one, filter': {
    page: 'todos',
    targets: [NEW_TODO],
    ready: `!!document.querySelector('#new-todo')`,
    truth: `{ const left = document.querySelector('#todo-list').innerText; localStorage.clear(); /^Dust\\s+Mop\\s*$/.test(left) }`,
    async run(tool) {
      const add = (todo) => [fill(NEW_TODO, todo), { action: 'press', value: 'Enter' }];
      await tool.run(['Sweep', 'Dust', 'Mop'].flatMap(add), 'checkbox');
      const [, box] = tool.seen.split('\n').filter((line) => /checkbox/.test(line) && tool.refPattern.test(line));
      const tick = { action: 'click', ref: tool.refPattern.exec(box)[1] };
      const before = tool.seen;
      await find(tool, 'Active');
      tool.seen += `\n${before}`;
      await tool.run([tick, click('Active')], 'Dust');
    },
  },
  'Combobox on a long page': {
    page: 'combobox',
    targets: ['State'],
    truth: `state.value === 'New York'`,
    async run(tool) {
      await tool.run([{ action: 'type', name: 'State', value: 'New' }], 'New York');
      await tool.run([click('New York')], 'New York');
    },
  },
  'Sort AG Grid': {
    page: 'ag-grid',
    targets: ['Town'],
    ready: 'window.ready',
    truth: `grid.getDisplayedRowAtIndex(0).data.town === 'Graz'`,
    run: (tool) => tool.run([click('Town')], 'Graz'),
  },
  'Replace text in Quill': {
    page: 'quill',
    targets: ['Note', 'Old'],
    truth: `quill.getText() === 'New text\\n'`,
    run: (tool) => tool.run([fill(tool.ref('Note') ? 'Note' : 'Old', 'New text')], 'New text'),
  },
  'Cross-site frame': {
    page: 'framed',
    targets: ['Name', 'Add one'],
    truth: `sent === 'Ada'`,
    run: (tool) => tool.run([fill('Name', 'Ada'), click('Add one')], 'Count 1'),
  },
  Upload: {
    page: 'files',
    targets: ['Attachment'],
    truth: 'file.files.length === 1',
    run(tool) {
      const value = join(tool.workspace, 'notes.txt');
      writeFileSync(value, 'notes');
      return tool.run([{ action: 'upload', name: 'Attachment', value }], 'Attachment');
    },
  },
  Download: {
    page: 'files',
    targets: ['Get report'],
    truth: 'got',
    run: (tool) => tool.act({ action: 'download', name: 'Get report' }),
  },
  'Dismiss a confirm': {
    page: 'files',
    targets: ['Ask me'],
    truth: 'answer === false',
    async run(tool) {
      await tool.act(click('Ask me'));
      await tool.run([{ action: 'dialog', accept: false }], 'Answered');
    },
  },
};

export const totalOf = (calls, key) => calls.reduce((sum, call) => sum + call[key], 0);

async function attempt(tool, pages, { page, targets, ready = `document.readyState === 'complete'`, truth, run }) {
  const visit = pages.visit(page);
  await tool.go(visit.url);
  await until('the page to be ready', () => visit.evaluate(ready));
  tool.calls = [];
  await tool.look(targets);
  await run(tool);
  return (await visit.evaluate(truth)) ? { calls: [...tool.calls], bytes: totalOf(tool.calls, 'bytes') } : undefined;
}

/** For each chosen task, the tool's smallest attempt that worked. */
export async function countBytes(tool, pages, isChosen) {
  const results = {};
  for (const [name, task] of Object.entries(TASKS).filter(([name]) => isChosen(name))) {
    results[name] = undefined;
    for (const way of tool.ways) {
      tool.way = way;
      const done = await attempt(tool, pages, task).catch((error) =>
        console.error(`${tool.name}, ${name}, ${way}: ${error.message}`),
      );
      if (done && !(results[name]?.bytes <= done.bytes)) results[name] = done;
    }
  }
  tool.way = undefined;
  return results;
}
