// Serves the pages in pages/, which are made from component kits, and a small API behind Swagger UI.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { json } from 'node:stream/consumers';
import { build } from 'esbuild';
import { ROOT } from '../harness/home.ts';
import { serveSite } from '../harness/site.ts';
import { fromNpm } from './install.ts';

const PAGES = join(ROOT, 'test/apps/pages');
const KITS = {
  '@codemirror/lang-javascript': '6.2.5',
  '@emotion/react': '11.14.0',
  '@emotion/styled': '11.14.1',
  '@mui/material': '6.5.0',
  'ag-grid-community': '36.3.0',
  antd: '5.29.3',
  bootstrap: '5.3.9',
  codemirror: '6.0.2',
  'element-plus': '2.14.9',
  flatpickr: '4.6.13',
  jquery: '3.8.0',
  'jquery-ui': '1.14.2',
  quill: '2.0.3',
  react: '18.3.1',
  'react-dom': '18.3.1',
  'react-select': '5.10.2',
  vue: '3.5.48',
};

const html = (head, body) => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${head}${body}`;

/** Each page is at /NAME.html, and keeps what its kit has told it in `window.state`. */
export async function startKits(folder) {
  const modules = fromNpm('kits', KITS);
  // Built from a copy, so that imports find the versions above and not the project's own.
  const sources = join(folder, 'sources');
  cpSync(PAGES, sources, { recursive: true });
  const files = readdirSync(sources);
  for (const { name } of files.map(parse)) {
    const head = `<title>${name}</title><link rel="stylesheet" href="${name}.css">`;
    const body = `<div id="root" style="margin: 16px"></div><script src="${name}.js"></script>`;
    writeFileSync(join(folder, `${name}.html`), html(head, body));
    writeFileSync(join(folder, `${name}.css`), '');
  }
  await build({
    entryPoints: files.map((file) => join(sources, file)),
    outdir: folder,
    nodePaths: [modules],
    bundle: true,
    jsx: 'automatic',
    loader: { '.png': 'dataurl' },
    define: { 'process.env.NODE_ENV': '"production"', __VUE_OPTIONS_API__: 'true', __VUE_PROD_DEVTOOLS__: 'false' },
    logLevel: 'error',
  });
  const site = await serveSite();
  site.folder('/kits/', folder);
  return { origin: `${site.origin}/kits`, close: site.close };
}

const ANSWERS = { 200: { description: 'The plants' } };
const PLANT = { type: 'object', properties: { name: { type: 'string' } } };
const NURSERY = {
  openapi: '3.0.0',
  info: { title: 'Nursery', version: '1' },
  components: { securitySchemes: { gardener: { type: 'apiKey', in: 'header', name: 'x-gardener' } } },
  paths: {
    '/plants': {
      post: {
        summary: 'Add a plant',
        parameters: [{ name: 'bed', in: 'query', schema: { type: 'string', enum: ['north', 'south'] } }],
        requestBody: { content: { 'application/json': { schema: PLANT } } },
        responses: ANSWERS,
      },
      delete: {
        summary: 'Remove a plant',
        security: [{ gardener: [] }],
        parameters: [{ name: 'name', in: 'query', required: true, schema: { type: 'string' } }],
        responses: ANSWERS,
      },
    },
  },
};

/** `plants` maps each plant's name to its bed. */
export async function startSwaggerUi() {
  const site = await serveSite();
  const plants = new Map([['Fern', 'north']]);
  const options = JSON.stringify({ spec: NURSERY, dom_id: '#root', validatorUrl: null });
  const dist = '/node_modules/swagger-ui-dist';
  site.route(
    '/',
    html(
      `<title>Nursery API</title><link rel="stylesheet" href="${dist}/swagger-ui.css">`,
      `<div id="root"></div><script src="${dist}/swagger-ui-bundle.js"></script>
      <script>window.ui = SwaggerUIBundle(${options})</script>`,
    ),
  );
  site.route('/plants', async (request, response) => {
    const query = new URL(request.url, site.origin).searchParams;
    if (request.method === 'DELETE') {
      if (request.headers['x-gardener'] !== 'ada') return response.writeHead(401).end();
      plants.delete(query.get('name'));
    } else {
      const notJson = () => undefined;
      const plant = await json(request).catch(notJson);
      if (!plant) return response.writeHead(400).end();
      plants.set(plant.name, query.get('bed'));
    }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ count: plants.size }));
  });
  return { origin: site.origin, plants, requests: site.requests, close: site.close };
}
