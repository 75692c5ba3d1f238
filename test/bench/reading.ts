// Scores `browser_read` on saved news and blog pages, beside Readability.js. `npm run bench:reading -- FOLDER [tuning]`
// FOLDER is a checkout of scrapinghub/article-extraction-benchmark. Every third page is held out, and those are scored.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ROOT } from '../harness/home.ts';
import { startStack } from '../harness/stack.ts';

const [folder, part] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder of a checkout of scrapinghub/article-extraction-benchmark.');
const truths = JSON.parse(readFileSync(join(folder, 'ground-truth.json'), 'utf8'));
const ids = Object.keys(truths)
  .sort()
  .filter((_, index) => (index % 3 === 0) !== (part === 'tuning'));
const readability = readFileSync(join(ROOT, 'node_modules/@mozilla/readability/Readability.js'), 'utf8');

/** The set's own measure: how often each run of four words occurs. */
function shinglesOf(text) {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map();
  for (let start = 0; start < Math.max(1, words.length - 3); start++) {
    const shingle = words.slice(start, start + 4).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);

function scoreOf(text, truth) {
  const given = shinglesOf(text);
  const wanted = shinglesOf(truth);
  const shared = sum([...given].map(([shingle, count]) => Math.min(count, wanted.get(shingle) ?? 0)));
  return { precision: shared / sum(given.values()), recall: shared / sum(wanted.values()) };
}

function report(name, scores) {
  const precision = sum(scores.map((score) => score.precision)) / scores.length;
  const recall = sum(scores.map((score) => score.recall)) / scores.length;
  const f1 = (2 * precision * recall) / (precision + recall);
  console.info(`${name}: F1 ${f1.toFixed(3)}, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`);
}

/** The reply without its first line, its notes, the addresses of its links and the numbers of its lists. */
function textOf(reply) {
  const lines = reply.split('\n').slice(1);
  return lines
    .filter((line) => !line.startsWith('note: '))
    .join('\n')
    .replace(/\]\((?:https?|mailto|tel):\S*\)/g, ']')
    .replace(/^\s*\d+\. /gm, '');
}

const stack = await startStack();
try {
  const tab = await stack.claim('<p>Start</p>');
  const ours = [];
  const theirs = [];
  for (const id of ids) {
    const url = stack.site.route(`/${id}.html`, (_, response) => {
      // The pages are strangers': they run no script and fetch nothing.
      const policy = "default-src 'none'; style-src 'unsafe-inline'";
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy });
      response.end(gunzipSync(readFileSync(join(folder, 'html', `${id}.html.gz`))));
    });
    await tab.call('browser_navigate', { to: url });
    const reply = await tab.call('browser_read', { maxChars: 100_000 });
    if (reply.startsWith('refused')) throw new Error(`${id}: ${reply}`);
    const { articleBody } = truths[id];
    const score = scoreOf(textOf(reply), articleBody);
    ours.push(score);
    const parsed = await tab.page.evaluate(`${readability}; new Readability(document.cloneNode(true)).parse()`);
    theirs.push(scoreOf(parsed?.content.replace(/<[^>]*>|&\w+;/g, ' ') ?? '', articleBody));
    console.info(`${id.slice(0, 8)} precision ${score.precision.toFixed(2)}, recall ${score.recall.toFixed(2)}`);
  }
  report(`Reins, ${ids.length} pages`, ours);
  report('Readability.js', theirs);
} finally {
  await stack.close();
}
