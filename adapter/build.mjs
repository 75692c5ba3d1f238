import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const { name } = JSON.parse(readFileSync('package.json', 'utf8'));

export default function buildAdapter() {
  return Promise.all([
    build({
      entryPoints: ['adapter/dsh/plugin.ts'],
      outfile: 'dist/dsh.js',
      bundle: true,
      metafile: true,
      platform: 'node',
      format: 'esm',
      target: 'node20.19',
      external: ['@deepseek-ai/*'],
      // Bundled CommonJS libraries still use __filename, and require() for Node's own modules.
      define: { __filename: 'import.meta.filename' },
      banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    }),
    // DSH loads a client as one classic script that registers a CommonJS factory under the package's name.
    build({
      entryPoints: ['adapter/dsh/client/index.ts'],
      outfile: 'dist/dsh-client.js',
      bundle: true,
      metafile: true,
      format: 'cjs',
      target: 'es2022',
      external: ['react', 'react/jsx-runtime'],
      loader: { '.css': 'text' },
      banner: { js: `window.__ModuleLoader__.load({id:"${name}",factory(require){const module={exports:{}};` },
      footer: { js: 'return module.exports}})' },
    }),
  ]);
}
