import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { ROOT } from '../../harness/home.ts';
import { until } from '../../harness/until.ts';
import { documents } from '../../pages/documents.ts';

export const FIELDS = [
  'First name',
  'Last name',
  'Email',
  'Phone',
  'Company',
  'Job title',
  'Street',
  'City',
  'Postcode',
  'Region',
  'Website',
];
const TODOS = 'node_modules/todomvc/examples/react';
const STATES = ['Alabama', 'Alaska', 'Nevada', 'New Jersey', 'New Mexico', 'New York', 'Ohio'];
const repeat = (count, html) => Array.from({ length: count }, (_, index) => html(index)).join('');
const read = (...path) => readFileSync(join(...path), 'utf8');

const SMALL = `<!doctype html><title>Small</title><h1>Counter</h1><label>Name <input id="field"></label>
  <button id="add" onclick="out.textContent = 'Count ' + ++window.count">Add one</button>
  <button id="more" onclick="out.textContent = 'Count ' + ++window.count">Add more</button><p id="out">Count 0</p><script>count = 0</script>`;

/** Ten elements a row. */
export const tableOf = (elements) =>
  `${SMALL}<table><tr><th>Item<th>Town<th>Price<th>Stock<th>Link<th>Pick</tr>${repeat(
    elements / 10,
    (n) =>
      `<tr><td><b>Item ${n}</b><td>Town ${n % 50}<td>${(n * 37) % 1000}<td>${n % 9}<td><a href="#${n}">Details</a><td><button>Pick</button></tr>`,
  )}</table>`;

const COMBOBOX = `<label>State <input id="state" role="combobox" aria-autocomplete="list" aria-controls="list" aria-expanded="false"></label>
  <ul id="list" role="listbox" onclick="state.value = event.target.textContent; list.innerHTML = ''"></ul>
  <script>state.onkeyup = () => { list.innerHTML = ${JSON.stringify(STATES)}.filter((name) => name.startsWith(state.value)).map((name) => '<li role=option>' + name).join('') }</script>`;

function pagesFor(site) {
  const article = read('/usr/share', documents.pythonFaq).replace(/<(?:script|link)[^>]*>(?:<\/script>)?/g, '');
  const widget = (name) => read(ROOT, 'test/pages/widgets', `${name}.html`);
  site.route('/frame.html', SMALL.replace('onclick="', `onclick="top.postMessage({ sent: field.value }, '*'); `));
  site.route('/report.csv', 'a,b\n');
  return {
    small: SMALL,
    covered: `${SMALL}<div id="veil" hidden style="position: fixed; inset: 0">Please wait</div>`,
    form: `<!doctype html><title>Form</title><form onsubmit="sent = [...new FormData(this).values()].join(); out.textContent = 'Thank you'; return false">
      ${FIELDS.map((name) => `<p><label>${name} <input name="${name}"></label>`).join('')}
      <p><label>Plan <select name="plan"><option>Free<option>Team</select></label> <label>Notes <textarea name="notes"></textarea></label>
      <label><input type="checkbox" name="news"> Newsletter</label> <button>Register</button></form><p id="out"></p><style>p { margin: 4px }</style>`,
    article,
    grid: tableOf(3000),
    combobox: article.replace('</h1>', `</h1>${COMBOBOX}`),
    todos: read(ROOT, TODOS, 'index.html'),
    'ag-grid': widget('ag-grid'),
    quill: widget('quill'),
    framed: `<!doctype html><title>Frame</title><iframe height="300" src="{{OTHER_ORIGIN}}/frame.html"></iframe><script>onmessage = ({ data }) => window.sent ??= data.sent</script>`,
    files: `<!doctype html><title>Files</title><label>Attachment <input type="file" id="file"></label> <a href="/report.csv" download onclick="got = true">Get report</a>
      <button onclick="answer = confirm('Go on?'); out.textContent = 'Answered'">Ask me</button><p id="out"></p>`,
  };
}

/** Serves the pages with a socket in each, through which their own state is read whichever tool drives them. */
export async function servePages(site) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const sockets = new Map();
  server.on('connection', (socket, { url }) => sockets.set(url.slice(1), socket));
  const probeFor = (key) => `<script>{ const socket = new WebSocket('ws://127.0.0.1:${server.address().port}/${key}');
    socket.onmessage = ({ data }) => { let value; try { value = (0, eval)(data) } catch {} socket.send(JSON.stringify({ value })) } }</script>`;
  const pages = pagesFor(site);
  let visits = 0;
  return {
    /** A new address for a named page or for HTML, and a way to evaluate in it. */
    visit(page) {
      const key = String(++visits);
      return {
        url: `${site.route(`${page === 'todos' ? `/${TODOS}` : ''}/visit-${key}.html`, (pages[page] ?? page) + probeFor(key))}?${key}`,
        /** For a page that this one leads to. */
        probe: probeFor(key),
        async evaluate(expression) {
          const socket = await until('the page', () => sockets.get(key));
          socket.send(expression);
          const [answer] = await once(socket, 'message', { signal: AbortSignal.timeout(5000) });
          return JSON.parse(answer).value;
        },
      };
    },
    close: () => server.close(),
  };
}
