// The linter refuses a cycle among files. Two folders can still import each other through different files.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const SOURCES = ['adapter', 'extension', 'host', 'inspector', 'machines', 'runtime'];

type Import = [from: string, to: string];

function importsIn(folder: string): Import[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join(folder, ...name.split(sep)))
    .flatMap((file) => {
      const paths = readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import\(|import )'(\.[^']+)'/g);
      return [...paths].map(([, path]): Import => [file, posix.join(posix.dirname(file), path)]);
    });
}

/** The two folders, side by side in one parent, that an import crosses between. */
function foldersCrossed([from, to]: Import): Import[] {
  const own = from.split('/').slice(0, -1);
  const other = to.split('/').slice(0, -1);
  const fork = own.findIndex((name, depth) => name !== other[depth]);
  if (fork === -1 || fork === other.length) return [];
  return [[own.slice(0, fork + 1).join('/'), other.slice(0, fork + 1).join('/')]];
}

/** The imports that lie on a cycle of folders. */
function cyclicImports(imports: Import[]): string[] {
  const edges = imports.flatMap(foldersCrossed);
  function reachedFrom(start: string): Set<string> {
    const reached = new Set([start]);
    for (const folder of reached) for (const [from, to] of edges) if (from === folder) reached.add(to);
    return reached;
  }
  return imports
    .filter((each) => foldersCrossed(each).some(([from, to]) => reachedFrom(to).has(from)))
    .map(([from, to]) => `${from} imports ${to}`);
}

test('no folders import each other in a cycle', () => {
  const imports = SOURCES.flatMap(importsIn);

  expect(imports.length).toBeGreaterThan(1000);
  expect(cyclicImports(imports)).toEqual([]);
});

test('a cycle through three folders is found', () => {
  const imports: Import[] = [
    ['top/a/one.ts', 'top/b/inner/one.ts'],
    ['top/b/two.ts', 'top/c/one.ts'],
    ['top/c/two.ts', 'top/a/two.ts'],
    ['top/c/two.ts', 'top/d/one.ts'],
  ];

  expect(cyclicImports(imports)).toHaveLength(3);
  expect(cyclicImports(imports.slice(1))).toEqual([]);
});
