// Each table must come out equal to the app's own data, cell for cell.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

async function savedLines(model, file) {
  const reply = await model.call('browser_table', { file });
  const path = /^complete .*? in "(.*?)"/.exec(reply)?.[1];
  if (!path) throw new Error(`The table is not complete: ${reply}`);
  return parse(readFileSync(path), { bom: true });
}

/** `compare` throws at a difference, so the job is done once it has run to its end. */
function comparing(job, compare) {
  let isEqual = false;
  async function run(...given) {
    await compare(...given);
    isEqual = true;
  }
  return { ...job, run, done: () => () => isEqual };
}

const kitJob = (kit, what) =>
  comparing({ goal: `Put ${what} in a spreadsheet.`, path: `/tables.html?${kit}` }, async (model, _, page) => {
    await model.waitFor('A-0');
    deepStrictEqual(await savedLines(model, `${kit}.csv`), await page.evaluate('state.lines'));
  });

export const kitTableJobs = {
  'table-antd': kitJob('antd', "the 7 pages of antd's table"),
  'table-mui': kitJob('mui', "the 5 pages of MUI's table"),
  'table-ag-grid': kitJob('ag-grid', "AG Grid's 10,000 rows"),
};

const ISSUES = '/api/v1/repos/ada/meadow/issues';

async function fileIssues(app) {
  await app.api('/api/v1/user/repos', { name: 'meadow' });
  const labels = [];
  for (const name of ['bug', 'urgent'])
    labels.push((await app.api('/api/v1/repos/ada/meadow/labels', { name, color: '#336699' })).id);
  for (let at = 0; at < 45; at++)
    await app.api(ISSUES, {
      title: at % 9 ? `Mow strip ${at >> 1}` : '割草, "again"',
      labels: labels.slice(0, at % 3),
    });
}

export const giteaTableJobs = {
  'table-gitea': comparing(
    { goal: 'Put the 3 pages of open issues in a spreadsheet.', path: '/ada/meadow/issues', prepare: fileIssues },
    async (model, app) => {
      const [headers, ...lines] = await savedLines(model, 'issues.csv');
      const columns = ['title', 'index', 'labels', 'link'].map((name) => headers.indexOf(name));
      deepStrictEqual(
        lines.map((cells) => columns.map((column) => cells[column])),
        (await app.api(`${ISSUES}?limit=50`)).map(({ title, number, labels, html_url }) => [
          title,
          `#${number}`,
          labels.map(({ name }) => name).join(', '),
          html_url,
        ]),
      );
    },
  ),
};
