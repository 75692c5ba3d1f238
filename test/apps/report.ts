import { FAULTS } from './verdict.ts';

const COUNTS = {
  Calls: (result) => result.calls,
  Bytes: (result) => result.bytes,
  Questions: (result) => result.questions,
  Actions: (result) => result.actions,
};
for (const [kind, heading] of Object.entries(FAULTS)) {
  COUNTS[heading] = (result) => result.faults.filter((fault) => fault.kind === kind).length;
}

const HEADINGS = ['Job'.padEnd(26), 'Done'.padStart(8), ...Object.keys(COUNTS).map((heading) => heading.padStart(7))];

function row([name, ...cells]) {
  const padded = cells.map((cell, index) => cell.toLocaleString('en').padStart(HEADINGS[index + 1].length));
  return [name.padEnd(HEADINGS[0].length), ...padded].join('  ');
}

export const HEADER = row(HEADINGS);

/** A job's row, and under it what went wrong. */
export function jobLines(result) {
  const counts = Object.values(COUNTS).map((count) => count(result));
  const problems = result.faults.map(({ kind, line }) => `${kind}: ${line}`);
  if (result.error) problems.push(`stopped: ${result.error}`);
  return [row([result.name, result.done ? 'yes' : 'NO', ...counts]), ...problems.map((line) => `    ${line}`)];
}

export function totalLine(results) {
  const done = results.filter((result) => result.done).length;
  const sums = Object.values(COUNTS).map((count) => results.reduce((sum, result) => sum + count(result), 0));
  return row(['Total', `${done} of ${results.length}`, ...sums]);
}
