import { spreadOf } from './measure.ts';

export const FLOOR = 'Floor';
const COLOURS = {
  Reins: '#0d7a6f',
  'agent-browser': '#8a94a6',
  'Playwright MCP': '#b3bac7',
  'chrome-devtools-mcp': '#d3d8e0',
};

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const verdict = (ratio, target) =>
  Number.isFinite(ratio) ? [ratio.toFixed(2), `${target}${ratio <= target ? '' : ', missed'}`] : ['–', String(target)];

const medianOf = (times) => spreadOf(times ?? [])?.median;

/** `pairs` has, for each other tool, its times and those that Reins took in turn with it. */
function timesOf({ pairs }) {
  const others = Object.entries(pairs).map(([name, times]) => [name, times[name]]);
  return { Reins: Object.values(pairs).flatMap((times) => times.Reins), ...Object.fromEntries(others) };
}

export function stepsTable(results) {
  const names = [...new Set(results.flatMap((result) => Object.keys(timesOf(result))))];
  function cell(times) {
    const spread = times && spreadOf(times);
    if (!spread) return times ? 'not done' : '';
    return `${spread.median.toFixed(0)} / ${spread.p95.toFixed(0)}`;
  }
  const rows = results.map((result) => {
    const rivals = Object.entries(result.pairs).filter(([name, times]) => name !== FLOOR && medianOf(times[name]));
    const ratios = rivals.map(([name, times]) => medianOf(times.Reins) / medianOf(times[name]));
    const times = timesOf(result);
    return [result.work, ...verdict(Math.max(...ratios), result.target), ...names.map((name) => cell(times[name]))];
  });
  return table(['Work', 'Ratio', 'Target', ...names], rows);
}

/** `results` has, for each tool, what each task took. */
function againstBest(results, task, measure) {
  const { Reins, ...peers } = results;
  const values = Object.values(peers).flatMap((tasks) => (tasks[task] ? measure(tasks[task]) : []));
  return Reins[task] && values.length > 0 ? measure(Reins[task]) / Math.min(...values) : Number.NaN;
}

export function bytesTable(results) {
  const rows = Object.keys(results.Reins).map((task) => [
    task,
    ...verdict(
      againstBest(results, task, ({ bytes }) => bytes),
      0.5,
    ),
    ...Object.values(results).map((tasks) => tasks[task]?.bytes.toLocaleString('en') ?? 'not done'),
  ]);
  return table(['Task', 'Ratio', 'Target', ...Object.keys(results)], rows);
}

export function jobsTable(results) {
  const cell = (job) =>
    job ? `${job.calls.length} / ${(job.bytes / 1000).toFixed(1)} / ${(job.ms / 1000).toFixed(1)}` : 'not done';
  const ratio = (job, measure, target) => {
    const [value, against] = verdict(againstBest(results, job, measure), target);
    return against.includes('missed') ? `${value}, missed` : value;
  };
  const rows = Object.keys(results.Reins).map((job) => [
    job,
    ratio(job, ({ calls }) => calls.length, 1 / 2),
    ratio(job, ({ bytes }) => bytes, 1 / 3),
    ...Object.values(results).map((jobs) => cell(jobs[job])),
  ]);
  return table(['Job: calls / kB / s', 'Calls', 'Bytes', ...Object.keys(results)], rows);
}

/** The calls behind a table of bytes or jobs. */
export function callsTable(results) {
  function cell(done) {
    const runs = [];
    for (const { method } of done?.calls ?? []) {
      const name = method.replace(/^(?:agent_)?browser_/, '');
      if (runs.at(-1)?.name === name) runs.at(-1).count++;
      else runs.push({ name, count: 1 });
    }
    return runs.map(({ name, count }) => (count > 1 ? `${name} ×${count}` : name)).join(', ');
  }
  const rows = Object.keys(results.Reins).map((task) => [
    task,
    ...Object.values(results).map((tasks) => cell(tasks[task])),
  ]);
  return table(['Calls', ...Object.keys(results)], rows);
}

export function honestyTable(scores) {
  const rows = Object.entries(scores).map(([name, score]) => [
    name,
    ...Object.values(score).map(({ length }) => length),
  ]);
  return table(['Cases', 'Right', 'False success', 'Otherwise wrong or not done'], rows);
}

export const growthTable = (results) =>
  table(
    ['Growth', 'Ratio', 'Target', 'Medians'],
    results.map(({ what, ratio, target, detail }) => [what, ...verdict(ratio, target), detail]),
  );

export function restTable({ actions, early, late }) {
  const row = (when, { corePercent, megabytes, resident }) => [
    when,
    `${corePercent.toFixed(2)}%`,
    `${megabytes.toFixed(0)} MB`,
    `${resident.toFixed(0)} MB`,
  ];
  const rows = [row(`After ${actions / 10} actions`, early), row(`After ${actions.toLocaleString('en')} more`, late)];
  return table(['Broker and host at rest', 'Of a core', 'Proportional memory', 'Resident memory'], rows);
}

export const unclaimedLine = ({ pageLoadMs, attached }) =>
  `In an unclaimed page the extension's script takes ${pageLoadMs.toFixed(1)} ms, and ${attached ? 'a' : 'no'} debugger is attached.`;

/** A group of bars for each kind of work, each group on its own scale. */
export function chartOf(results) {
  const [width, left, bar, gap] = [760, 230, 13, 16];
  const names = Object.keys(COLOURS);
  const groups = results.map((result, index) => {
    const { work } = result;
    const top = 44 + index * (names.length * bar + gap);
    const medians = Object.fromEntries(names.map((name) => [name, medianOf(timesOf(result)[name])]));
    const longest = Math.max(...names.map((name) => medians[name] ?? 0));
    const bars = names.map((name, row) => {
      const [length, y] = [((medians[name] ?? 0) / longest) * (width - left - 80), top + row * bar];
      const label = medians[name] === undefined ? 'not done' : `${medians[name].toFixed(0)} ms`;
      return `<rect x="${left}" y="${y}" width="${length.toFixed(1)}" height="${bar - 2}" fill="${COLOURS[name]}"/><text x="${(left + length + 6).toFixed(1)}" y="${y + bar - 3}" font-size="11">${label}</text>`;
    });
    return `<text x="${left - 12}" y="${top + 2 * bar + 3}" text-anchor="end">${work}</text>${bars.join('')}`;
  });
  const legend = names.map(
    (name, index) =>
      `<rect x="${16 + index * 150}" y="14" width="12" height="12" fill="${COLOURS[name]}"/><text x="${34 + index * 150}" y="25">${name}</text>`,
  );
  const height = 44 + results.length * (names.length * bar + gap);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif" font-size="13" fill="#1c2330" role="img">
<title>Median time for each kind of work. Shorter is better.</title><rect width="100%" height="100%" fill="#fff"/>
${[...legend, ...groups].join('\n')}
</svg>
`;
}
