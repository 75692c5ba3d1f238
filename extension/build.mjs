import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const OUT = 'dist/extension';
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** One of secretlint's rules reads key files through Node. It is never given a file here. */
export const withoutNode = {
  name: 'without-node',
  setup(builder) {
    builder.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes('@secretlint') ? { path, namespace: 'absent' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'export default {}' }));
  },
};

export default async function buildExtension() {
  const scripts = {
    outdir: OUT,
    bundle: true,
    loader: { '.css': 'text' },
    plugins: [withoutNode],
    target: 'chrome132',
    metafile: true,
  };
  const result = await build({
    entryPoints: {
      worker: 'extension/worker/main.ts',
      hook: 'extension/page/hook/main.ts',
      presence: 'extension/page/presence/main.ts',
      reader: 'extension/page/see/reader.ts',
      panel: 'extension/ui/panel/main.tsx',
    },
    ...scripts,
    minifyWhitespace: true,
  });
  // Chrome reads and parses these again for each document.
  const inPages = await build({
    entryPoints: { sentinel: 'extension/page/sentinel.ts', page: 'extension/page/main.ts' },
    ...scripts,
    minify: true,
  });
  for (const file of ['panel.html', 'panel.css']) copyFileSync(`extension/ui/panel/${file}`, `${OUT}/${file}`);
  const popup = await build({
    entryPoints: ['popup/popup.tsx', 'popup/popup.css', 'popup/popup.html', 'icons/*.png', 'icons/dot-*.svg'].map(
      (file) => `extension/ui/${file}`,
    ),
    entryNames: '[name]',
    outdir: OUT,
    bundle: true,
    format: 'esm',
    loader: { '.html': 'copy', '.png': 'copy', '.svg': 'copy' },
    target: 'chrome132',
    metafile: true,
  });
  const manifest = { ...readJson('extension/manifest.json'), version: readJson('package.json').version };
  writeFileSync(`${OUT}/manifest.json`, JSON.stringify(manifest, null, 2));
  return [result, inPages, popup];
}
