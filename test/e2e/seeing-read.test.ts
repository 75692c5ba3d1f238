import { expect, test } from 'vitest';
import { serveSite, useSharedStack } from '../harness/index.ts';
import { documents, hasDocuments, questions } from '../pages/documents.ts';
import { bodyOf, bytesOf, repeat, windowsOf } from './seeing.ts';

const stack = useSharedStack();

const filler = (count) =>
  repeat(
    count,
    (n) => `<h2>Part ${n}</h2><p>Paragraph ${n} is here. ${'The weather stayed mild all week. '.repeat(8)}</p>`,
  );

test('a page reads as Markdown, without its navigation', async () => {
  const tab = await stack.claim(`<nav>${repeat(40, (n) => `<a href="/${n}">Section ${n}</a>`)}</nav><main>
    <h1>Tea</h1><p>Use <b>fresh</b> water, as <a href="/guide">the guide</a> says.</p>
    <ol><li>Boil<ul><li>gently</ul><li>Steep</ol><pre>brew_tea(\n  hot)</pre>
    <table><tr><th>Kind<th>Note<th>Minutes<tr><td>Green<td><td>2</table>
    <iframe srcdoc="<p>From a frame</p>"></iframe></main>`);
  expect(
    bodyOf(await tab.call('browser_read'))
      .slice(1)
      .join('\n')
      .split('\n\n'),
  ).toEqual([
    '# Tea',
    `Use **fresh** water, as [the guide](${stack.site.origin}/guide) says.`,
    '1. Boil\n   * gently\n2. Steep',
    '```\nbrew_tea(\n  hot)\n```',
    '| Kind | Note | Minutes |\n| --- | --- | --- |\n| Green |  | 2 |',
    'From a frame',
  ]);
  expect(await tab.call('browser_read', { target: 'css=body' })).toContain('Section 39');
});

test('an article with no landmarks is found among its surroundings', async () => {
  const tab = await stack.claim(
    `<div class="sidebar">${repeat(40, (n) => `<div><a href="/${n}">Section ${n}</a></div>`)}</div><div><h1>Diary</h1>${filler(10)}</div>`,
  );
  const read = await tab.call('browser_read');
  expect(read).toContain('# Diary');
  expect(read).not.toContain('Section 3');
});

const story = (count) =>
  repeat(count, (n) => `<p>Sentence ${n} of the story. ${'The tide came in over the flats again. '.repeat(5)}</p>`);
const teasers = repeat(
  3,
  (n) =>
    `<div><h3><a href="/${n}">Another headline, number ${n}</a></h3><p>A teaser that runs to a whole sentence of its own.</p></div>`,
);
const remarks = `<section id="comments">${repeat(9, () => `<div class="comment"><p>${'A reader remarks at length. '.repeat(12)}</p></div>`)}</section>`;
const ARTICLE = '<meta property="og:type" content="article">';

test.each([
  [
    'that says it is one, in main',
    `${ARTICLE}<main><h1>Tides</h1><div>${story(3)}<div class="share-bar">Share it</div></div><div>${teasers}</div>${remarks}</main>`,
    3,
  ],
  [
    'that is a signed post',
    `<article><h1>Tides</h1><p class="byline">By Ana</p><div>${story(3)}</div></article><div>${teasers}</div>${remarks}`,
    3,
  ],
  ['that only reads like one', `<main><h1>Tides</h1><div>${story(12)}</div><div>${teasers}</div>${remarks}</main>`, 12],
])('an article %s is read without teasers and comments', async (_, html, paragraphs) => {
  const read = await (await stack.claim(html)).call('browser_read');
  expect(read).toMatch(/only the main content.*\n# Tides/);
  expect(read.match(/of the story/g)).toHaveLength(paragraphs);
  expect(read).not.toMatch(/teaser|remarks|Share it/);
});

test.each([
  [
    'a ticket',
    `<h1>Leak</h1><div>${story(12)}</div><aside>Owner <select><option>Ana</select></aside>${remarks}`,
    ['[Ana]', 'remarks'],
  ],
  [
    'a thread',
    `<h1>Leak</h1><div class="post">${story(30)}</div><div class="post"><p>I had the very same trouble last spring, and a new seal on the pump mended it.</p></div>`,
    ['new seal'],
  ],
  [
    'a manual with a section on cookies',
    `${ARTICLE}<h1>Client</h1>${['setup', 'cookies', 'errors'].map((id) => `<section id="${id}"><h2>On ${id}</h2>${story(2)}</section>`).join('')}`,
    ['On cookies'],
  ],
  [
    'a table of contents',
    `${ARTICLE}<h1>Guide</h1>${story(2)}<ul>${repeat(40, (n) => `<li><a href="/${n}">How to do task number ${n}</a>`)}</ul>`,
    ['task number 39'],
  ],
  ['search results', `<h1>Results</h1><div>${teasers}</div>`, ['number 0', 'number 2']],
  [
    'a manual that calls itself an article',
    `${ARTICLE}<h1>Pump</h1><div>${story(12)}<aside class="warning">Unplug it first.</aside></div><pre>{\n  "rate": 2\n}</pre><ul><li><a href="/seals">Changing the seals</a></ul>`,
    ['Unplug it first', '\n  "rate": 2\n', 'Changing the seals'],
  ],
])('all of %s is read', async (_, html, kept) => {
  const read = await (await stack.claim(`<main>${html}</main>`)).call('browser_read', { maxChars: 20_000 });
  for (const text of kept) expect(read).toContain(text);
});

test('a cursor reads on to the end, within maxChars', async () => {
  const tab = await stack.claim(filler(30));
  const windows = await windowsOf(tab, 'browser_read', { maxChars: 1500 });
  expect(windows.join('\n').match(/(?<=Paragraph )\d+/g)).toEqual(Array.from({ length: 30 }, (_, n) => `${n}`));
  expect(Math.max(...windows.map(({ length }) => length))).toBeLessThanOrEqual(1500);
});

test('a query gives an answer once, says when there is none, and can search the other tabs', async () => {
  const other = await stack.claim(`${filler(5)}<p>退货期限是三十天，运费由商家承担。</p>`);
  const tab = await stack.claim(
    `${filler(20)}<h2>Boats</h2>${'<p>The ferry leaves at 9:40 from pier two.</p>'.repeat(3)}`,
  );
  const ask = (query, across) => tab.call('browser_read', { query, across });
  expect(bodyOf(await ask('When do ferries leave?'))).toEqual(['## Boats', 'The ferry leaves at 9:40 from pier two.']);
  expect(await ask('price of a ferry ticket for dogs and bicycles')).toMatch(/no passage answers.*nearest:\n## Boats/);
  expect(await ask('退货的期限是多久？')).toContain('no passage answers');
  expect(await ask('退货的期限是多久？', true)).toMatch(new RegExp(`^${other.id} .*\\n.*\\n退货期限是三十天`, 'm'));
});

test('select gives a line a match, with the count and its state', async () => {
  const tab = await stack.claim(
    '<button data-n="1">One <b>more</b></button><button disabled>Two</button><button hidden>Three</button>',
  );
  expect(bodyOf(await tab.call('browser_read', { select: 'button' }))).toEqual([
    'note: 3 matches for "button".',
    '1. "One more" visible enabled',
    '2. "Two" visible disabled',
    '3. "Three" hidden enabled',
  ]);
  expect(await tab.call('browser_read', { select: 'button', attribute: 'data-n' })).toMatch(
    /1\. "1" .*\n2\. \(no such attribute\)/,
  );
  expect(await tab.call('browser_read', { select: 'a[' })).toMatch(/^refused INVALID_ARGUMENT/);
});

test('a site whose pages proved large opens as an outline and is cut sooner, unless asked otherwise', async ({
  onTestFinished,
}) => {
  const site = await serveSite();
  onTestFinished(site.close);
  const tab = await stack.claim(site.page(filler(100)));
  const visit = (html) => tab.call('browser_navigate', { to: site.page(html) });
  expect(tab.observation + (await visit(filler(100)))).not.toContain('proved large');

  const third = await visit(filler(100));
  expect(third).toMatch(/proved large.*\noutline: .*"Part 99"/);
  expect(bytesOf(third)).toBeLessThan(3500);
  expect(bytesOf(await tab.observe({ mode: 'ax' }))).toBeGreaterThan(5000);
  const cut = await tab.call('browser_read');
  expect(cut).toContain('proved large');
  expect(cut.length).toBeLessThanOrEqual(3000);
  expect((await tab.call('browser_read', { maxChars: 9000 })).length).toBeGreaterThan(8000);
  expect(await visit(filler(2))).not.toContain('proved large');
});

const plain = (text) => text.replace(/\]\(http[^)]*\)|[[\]`*\\]/g, '').replace(/\s+/g, ' ');

test.skipIf(!hasDocuments)(
  'on real documents a query finds the answer 9 times in 10, in 8% of the page',
  async () => {
    const folder = stack.site.folder('/debian/', '/usr/share');
    const misses = [];
    const shares = [];
    for (const [name, asked] of Object.entries(questions)) {
      const tab = await stack.claim(folder + documents[name]);
      const text = await tab.page.evaluate(() => document.body.innerText);
      for (const [query, answer] of asked) {
        expect(plain(text)).toContain(plain(answer));
        const reply = await tab.call('browser_read', { query });
        expect(bytesOf(reply)).toBeLessThanOrEqual(2000);
        shares.push(reply.length / text.length);
        if (!plain(bodyOf(reply).join(' ')).includes(plain(answer)) || reply.includes('no passage answers'))
          misses.push(query);
      }
      expect(await tab.call('browser_read', { query: 'How long should sourdough bread bake?' })).toContain(
        'no passage answers',
      );
    }
    const largest = Math.max(...shares);
    const summary = `${shares.length - misses.length} of ${shares.length} answered, in at most ${(100 * largest).toFixed(1)}%`;
    console.info([summary, ...misses].join('\n'));
    expect(misses.length / shares.length).toBeLessThanOrEqual(0.1);
    expect(largest).toBeLessThanOrEqual(0.08);
  },
  180_000,
);
