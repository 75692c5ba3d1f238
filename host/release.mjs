import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Writes the licence of every library that esbuild's `results` drew code from. */
export function writeNotices(directory, results) {
  const inputs = results
    .flat(Number.POSITIVE_INFINITY)
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const packages = new Set(
    inputs.flatMap((input) => /^(?!\(disabled\)).*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license, author } = readJson(join(folder, 'package.json'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
    const body = texts.join('\n\n') || `By ${author?.name ?? author}. Its package holds no licence text.`;
    return `${name} ${version} (${license})\n\n${body}`;
  });
  const heading = 'Reins is bundled with the libraries below, each under its own licence.';
  writeFileSync(
    join(directory, 'THIRD-PARTY-NOTICES.txt'),
    `${[heading, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  );
}

/** The extension as a store takes it: a store signs it with a key of its own, and refuses a manifest that has one. */
export function writeStoreZip(directory, zip) {
  const files = readdirSync(directory, { recursive: true }).filter((file) => statSync(join(directory, file)).isFile());
  const entries = Object.fromEntries(
    files.sort().map((file) => [file.replaceAll(sep, '/'), readFileSync(join(directory, file))]),
  );
  const { key: _, ...manifest } = readJson(join(directory, 'manifest.json'));
  entries['manifest.json'] = Buffer.from(JSON.stringify(manifest, null, 2));
  for (const file of ['LICENSE', 'PRIVACY.md']) entries[file] = readFileSync(file);
  // A fixed date makes the same source give the same bytes.
  writeFileSync(zip, zipSync(entries, { mtime: new Date(2020, 0, 1) }));
}
