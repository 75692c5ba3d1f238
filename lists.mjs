// Writes the lists of tools and actions from the files that declare and perform them, so that adding one touches no list.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Each match of the pattern in a folder's files, with the file's name. */
function exportsIn(folder, pattern) {
  return readdirSync(pathOf(folder))
    .filter((file) => file.endsWith('.ts'))
    .sort()
    .flatMap((file) =>
      [...readFileSync(pathOf(`${folder}/${file}`), 'utf8').matchAll(pattern)].map(([, name]) => ({ file, name })),
    );
}

/** The text of each list, by its path. */
export function lists() {
  const tools = exportsIn('runtime/protocol/tools', /^export const (tool) =/gm).map(({ file }) =>
    basename(file, '.ts'),
  );
  const workOf = (tool) => (existsSync(pathOf(`runtime/tools/${tool}`)) ? `${tool}/${tool}.ts` : `${tool}.ts`);
  const actions = exportsIn('runtime/protocol/actions', /^export const (\w+): ActionDeclaration/gm);
  const planners = exportsIn('extension/worker/act', /^export (?:async function|const) (plan[A-Z]\w*)/gm);
  const plannerOf = (action) => {
    const name = `plan_${action}`.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    const planner = planners.find((each) => each.name === name);
    if (!planner) throw new Error(`The action ${action} has no planner. Export ${name} from extension/worker/act/.`);
    return `{ ${name} as ${action} } from './${planner.file}'`;
  };
  const exported = {
    'extension/worker/act/all.ts': actions.map(({ name }) => plannerOf(name)),
    'runtime/protocol/tools/all.ts': tools.map((tool) => `{ tool as browser_${tool} } from './${tool}.ts'`),
    'runtime/tools/all.ts': tools.map((tool) => `{ run as browser_${tool} } from './${workOf(tool)}'`),
    'runtime/protocol/actions/all.ts': actions.map(({ file, name }) => `{ ${name} } from './${file}'`),
  };
  return Object.entries(exported).map(([path, lines]) => [
    path,
    `// Written by \`npm run build\` from the files beside it. Do not edit.\n${lines.map((line) => `export ${line};\n`).join('')}`,
  ]);
}

export function writeLists() {
  for (const [path, text] of lists())
    if (!existsSync(pathOf(path)) || readFileSync(pathOf(path), 'utf8') !== text) writeFileSync(pathOf(path), text);
}
