import { execSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));

// So that `npm start` and `npm test` work in a fresh clone. A linked node_modules is someone else's to fill.
const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const linked = lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink();
if (!linked && Object.keys(devDependencies).some((name) => !existsSync(`node_modules/${name}`))) {
  // These flags undo what an outer `npm install -g` or `npm pack --dry-run` passes down; stdout may be carrying its JSON.
  const flags = '--include=dev --ignore-scripts --global=false --dry-run=false --prefix=. --no-audit --no-fund';
  execSync(`npm ci ${flags}`, { stdio: ['ignore', 2, 2] });
}

const { build } = await import('esbuild');
const { writeLists } = await import('./lists.mjs');
const { writeNotices, writeStoreZip } = await import('./host/release.mjs');

writeLists();
rmSync('dist', { recursive: true, force: true });
/** The MCP SDK imports all of zod, whose messages in other languages are a quarter of what `reins mcp` would parse. */
const zodInEnglish = {
  name: 'zod-in-english',
  setup(builder) {
    builder.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};
const forNode = { bundle: true, platform: 'node', format: 'esm', target: 'node20.19', metafile: true };
const buildFolder = async (folder) => (await import(`./${folder}/build.mjs`)).default();

const [extension, ...others] = await Promise.all([
  ...['extension', 'adapter', 'inspector', 'host/view'].map(buildFolder),
  build({
    ...forNode,
    entryPoints: ['host/cli.ts'],
    outdir: 'dist',
    // A command loads only its own code. Chunks sit beside cli.js so that all of them find the package's files alike.
    splitting: true,
    plugins: [zodInEnglish],
    chunkNames: 'cli-[name]-[hash]',
    // A quarter of a start goes on parsing. Names stay, so that a stack trace can be read.
    minifyWhitespace: true,
    lineLimit: 200,
    // Bundled CommonJS libraries still use __filename, and require() for Node's own modules.
    define: { __filename: 'import.meta.filename' },
    banner: {
      js: "import { createRequire as nodeRequire } from 'node:module'; const require = nodeRequire(import.meta.url);",
    },
  }),
  build({ ...forNode, entryPoints: ['host/native/main.ts'], outfile: 'dist/native-host.mjs' }),
  build({
    ...forNode,
    entryPoints: ['runtime/tools/read/pdf/thread.ts'],
    outfile: 'dist/pdf-thread.mjs',
    minify: true,
    lineLimit: 200,
    // From there PDF.js would load a native canvas, if one happened to be installed. Text needs none.
    define: { 'import.meta.url': 'undefined' },
  }),
  build({
    ...forNode,
    format: 'cjs',
    entryPoints: ['runtime/tools/devtools/sidecar-built-ins.ts'],
    outfile: 'dist/sidecar-built-ins.cjs',
  }),
]);
chmodSync('dist/cli.js', 0o755);
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/pdf-cmaps', { recursive: true });
copyFileSync('host/demo/shop.html', 'dist/demo-shop.html');

writeNotices('dist', [extension, others]);
writeNotices('dist/extension', [extension]);
writeStoreZip('dist/extension', 'dist/reins-extension.zip');
