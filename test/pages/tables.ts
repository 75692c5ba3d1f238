// Pages with tables, each made from the records that should come out of it.

export const HEADERS = ['Id', 'Name', 'Balance'];
export const recordsOf = (count) =>
  Array.from({ length: count }, (_, at) => [`${at + 1}`, `顾客 ${at % 7}`, `${((at * 37) % 101) - 50}`]);

export const rowsOf = (records) =>
  records.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('');

export const tableOf = (records) =>
  `<table><thead><tr>${HEADERS.map((name) => `<th>${name}</th>`).join('')}</tr></thead><tbody>${rowsOf(records)}</tbody></table>`;

/** Every press on the page is noted in `pressed`. */
const withScript = (records, script) =>
  `<script>const records = ${JSON.stringify(records)}, rowsOf = ${rowsOf}, $ = (css) => document.querySelector(css);
  window.pressed = []; addEventListener('click', ({ target }) => pressed.push(target.textContent), true);
  ${script}</script>`;

/** `status` is an expression for the text beside the buttons. `load` is one that the next page waits for. */
export const paged = (records, { size = 10, start = 0, status = "''", load = 'null', next = 'Next' } = {}) =>
  `${tableOf([])}<div><button id="back">Previous</button> <span id="status"></span> <button id="on">${next}</button></div>` +
  withScript(
    records,
    `let page = ${start};
    async function show(wanted) {
      page = wanted;
      const [from, to, total] = [page * ${size} + 1, Math.min(records.length, (page + 1) * ${size}), records.length];
      $('#status').textContent = ${status};
      $('#back').disabled = page === 0;
      $('#on').disabled = to === total;
      if (page !== ${start}) await (${load});
      $('tbody').innerHTML = rowsOf(records.slice(from - 1, to));
    }
    $('#back').onclick = () => show(page - 1);
    $('#on').onclick = () => show(page + 1);
    show(page);`,
  );
export const RANGE = "from + '–' + to + ' of ' + total";

/** More rows come at the bottom of the page, once `load` is over. */
export const endless = (records, load) =>
  `<style>td { height: 40px }</style>${tableOf(records.slice(0, 30))}` +
  withScript(
    records,
    `let shown = 30, isLoading = false;
    onscroll = async () => {
      if (isLoading || shown >= records.length || scrollY + innerHeight < document.body.scrollHeight - 30) return;
      isLoading = true;
      await (${load});
      $('tbody').insertAdjacentHTML('beforeend', rowsOf(records.slice(shown, (shown += 30))));
      isLoading = false;
    };`,
  );

/** More rows come when the line under the table comes into view. The total is stated once all are there. */
export const watched = (records) =>
  `<style>td { height: 60px }</style>${tableOf(records.slice(0, 20))}<p>Loading…</p><footer style="height: 1500px">End</footer>` +
  withScript(
    records,
    `let shown = 20, isLoading = false;
    new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (!isIntersecting || isLoading || shown >= records.length) return;
      isLoading = true;
      await new Promise((resolve) => setTimeout(resolve, 200));
      $('tbody').insertAdjacentHTML('beforeend', rowsOf(records.slice(shown, (shown += 20))));
      if (shown >= records.length) $('p').textContent = 'Showing ' + shown + ' of ' + shown;
      isLoading = false;
    }).observe($('p'));`,
  );

/** Draws only the rows in view, `lag` ms after a scroll, in elements that it reuses. Nothing numbers them. */
export const virtual = (records, lag = 0) =>
  `<div id="view" style="height: 400px; overflow: auto"><div style="height: ${records.length * 20}px">
  <table style="border-spacing: 0; font: 12px/18px sans-serif"><tbody></tbody></table></div></div>` +
  withScript(
    records,
    `function draw() {
      const first = Math.floor($('#view').scrollTop / 20), shown = records.slice(first, first + 22), body = $('tbody');
      while (body.rows.length > shown.length) body.deleteRow(-1);
      shown.forEach((cells, at) => ((body.rows[at] ?? body.insertRow()).innerHTML = rowsOf([cells])));
      $('table').style.translate = '0 ' + first * 20 + 'px';
    }
    let timer;
    $('#view').onscroll = ${lag} ? () => { clearTimeout(timer); timer = setTimeout(draw, ${lag}); } : draw;
    $('#view').scrollTop = 300;
    draw();`,
  );

/** Cards with a button for more, which draws them all anew. Only some have a badge. */
export const cards = (records) =>
  `<nav><ul><li><a href="/a">Shop</a></li><li><a href="/b">Help</a></li><li><a href="/c">Jobs</a></li></ul></nav>
  <div class="cards" style="display: grid; grid: auto / repeat(3, 1fr)"></div><button id="more">Load more</button>` +
  withScript(
    records,
    `let shown = 0;
    ($('#more').onclick = () => {
      $('.cards').innerHTML = records.slice(0, (shown += 5)).map(([id, name, balance]) =>
        '<div class="card"><h3><a href="/people/' + id + '">' + name + '</a></h3>' +
        (id === '9' ? '<span class="badge">New</span>' : '') +
        '<p><b>Balance:</b> ' + balance + '</p></div>').join('');
      if (shown >= records.length) $('#more').remove();
    })();`,
  );

/** AG Grid, with columns pinned on both sides. Cell values are "row/column". */
export const agGrid = (rows, columns, options = {}) =>
  `<div id="grid" style="height: 600px"></div>
  <script src="/node_modules/ag-grid-community/dist/ag-grid-community.min.js"></script>
  <script>const numbers = (length) => Array.from({ length }, (_, at) => at);
  window.grid = agGrid.createGrid(document.getElementById('grid'), {
    columnDefs: numbers(${columns}).map((at) => ({ headerName: 'C' + at, valueGetter: ({ data }) => data.id + '/' + at,
      pinned: at === 0 ? 'left' : at === ${columns - 1} ? 'right' : null })),
    rowData: numbers(${rows}).map((id) => ({ id })), ...${JSON.stringify(options)} });</script>`;

export const agRecords = (rows, columns) => [
  Array.from({ length: columns }, (_, column) => `C${column}`),
  ...Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => `${row}/${column}`)),
];
