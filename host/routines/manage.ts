// `reins routine`. It works on the files, and needs no broker.
import { reinsHome } from '../../runtime/client/home.ts';
import { quote } from '../../runtime/common/quote.ts';
import { textOf } from '../../runtime/policy/routines/format.ts';
import { RoutineStore } from '../../runtime/policy/routines/store.ts';
import { routineLines, summaryLine } from '../../runtime/tools/routine/wording.ts';
import { playwrightTest } from './playwright.ts';

const store = (): RoutineStore => new RoutineStore(reinsHome());

export function list({ json }: { json?: boolean }): void {
  const all = store().list();
  if (json) console.log(JSON.stringify(all));
  else console.log(all.map(summaryLine).join('\n') || 'No routine is saved. Ask your agent to save a job as one.');
}

export function show(name: string, { json }: { json?: boolean }): void {
  const saved = store().read(name);
  console.log(json ? textOf(saved.routine).trimEnd() : [...routineLines(saved), saved.path].join('\n'));
}

export function exportTest(name: string): void {
  const saved = store().read(name);
  process.stdout.write(playwrightTest(saved.name, saved.routine));
}

export function drop(name: string): void {
  console.log(`Dropped the routine ${quote(store().drop(name))}.`);
}
