import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useSharedStack } from '../harness/index.ts';
import { REPORT } from '../pages/pdfs.ts';

// Puppeteer can lose track of a tab that navigates away from Chrome's PDF viewer.
const stack = useSharedStack({ reuseTab: false });

const AS_PDF = { 'content-type': 'application/pdf' };
const servePdf = (path, file, headers = {}) =>
  stack.site.route(path, (_, response) => response.writeHead(200, { ...AS_PDF, ...headers }).end(file));
const pathIn = (reply) => JSON.parse(/^verified print: ("[^"]+")/.exec(reply)?.[1] ?? reply);

test('a PDF behind a sign-in is read from its link and in its tab, whole, by page and by query', async () => {
  stack.site.route('/statement', ({ headers }, response) =>
    headers.cookie?.includes('member=ada') ? response.writeHead(200, AS_PDF).end(REPORT) : response.end('Sign in'),
  );
  const tab = await stack.claim(`<a href="/statement">Statement (PDF)</a>`);
  const link = { target: 'text=Statement' };
  expect(await tab.call('browser_read', link)).toMatch(/^refused.*sent no PDF/);
  await tab.page.evaluate('document.cookie = "member=ada"');
  expect(await tab.call('browser_read', link)).toMatch(/3 pages[\s\S]*## Page 3\n\n合同总价/);

  expect(await tab.act({ action: 'click', ...link, expect: { gone: 'Statement' } })).toMatch(
    /^verified.*expect was not checked/,
  );
  const answer = await tab.call('browser_read', { query: 'how long is the warranty' });
  expect(answer).toContain('## Page 2\nThe warranty lasts 36 months.');
  expect(answer).not.toContain('Annual');
  expect(await tab.call('browser_read', { page: 3 })).toMatch(/pages\.\n## Page 3\n\n合同总价$/);
  expect(await tab.call('browser_wait', { gone: 'Annual report' })).toMatch(/^failed wait.*shows a PDF/);
  expect(readFileSync(pathIn(await tab.call('browser_files', { action: 'print' })))).toEqual(REPORT);
});

test('links: one to another site is read, one past the limit is refused, and one that deletes is not fetched', async () => {
  servePdf('/far.pdf', REPORT, { 'content-disposition': 'attachment' });
  stack.site.route('/huge.pdf', (_, response) =>
    response.writeHead(200, { ...AS_PDF, 'content-length': 9e8 }).write(Buffer.alloc(4096)),
  );
  const tab = await stack.claim(`<a href="{{OTHER_ORIGIN}}/far.pdf">Far</a> <a href="/huge.pdf">Huge</a>
    <p><a href="/files/delete?name=old.pdf">Delete</a> <a href="/logout">Leave</a>`);
  expect(await tab.call('browser_read', { target: 'text=Far' })).toContain('Annual report');
  expect(await tab.call('browser_read', { target: 'text=Huge' })).toMatch(/^refused TOO_LARGE.*50/);
  for (const target of ['text=Delete', 'text=Leave'])
    expect(await tab.call('browser_read', { target })).not.toMatch(/^refused/);
  expect(stack.site.requests.join()).not.toMatch(/delete|logout/);
});

test.each(['iframe src', 'embed src', 'object data'])('a PDF in <%s> is named, and read as a target', async (tag) => {
  const tab = await stack.claim(
    `<h1>Terms</h1><${tag}="${servePdf('/terms.pdf', REPORT)}" id="pdf" width="600" height="400">`,
  );
  await expect.poll(() => tab.call('browser_read')).toMatch(/Terms[\s\S]*a PDF, which browser_read reads/);
  expect(await tab.call('browser_read', { target: 'css=#pdf' })).toContain('Annual report');
});

test('a printed page reads back, Chinese included, without the secret that it shows', async () => {
  const chinese = '长江上的风车门前，户口页面见人民。'.repeat(6);
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const tab =
    await stack.claim(`<html lang="zh-CN"><title>../发票 42</title><style>@media print { nav { display: none } }</style>
    <nav>Menu</nav><p>${chinese}</p><p id="key">${key}</p><button onclick="this.append(' again')">Go</button>`);
  const reply = await tab.call('browser_files', { action: 'print' });
  expect(reply).toContain('left blank: 1 element with a secret');
  const path = pathIn(reply);
  expect([dirname(path), basename(path)]).toEqual([stack.agent.workspace, '发票 42.pdf']);
  expect(await tab.page.$eval('#key', (key) => getComputedStyle(key).visibility)).toBe('visible');
  expect(await tab.act({ action: 'click', target: 'text=Go' })).toMatch(/^verified/);

  await tab.call('browser_navigate', { to: servePdf('/printed.pdf', readFileSync(path)) });
  expect(await tab.call('browser_read')).toMatch(new RegExp(`## Page 1\\s+${chinese}\\s+Go$`));
});

test('a site that is not allowed is neither printed nor fetched from', async () => {
  const agent = await stack.connectAgent(['--approval', 'per-action']);
  onTestFinished(agent.close);
  const framed = stack.site.page('<p>Private balance').replace('127.0.0.1', 'localhost');
  const tab = await stack.claim(
    `<p>Public page</p><iframe src="${framed}"></iframe><a href="{{OTHER_ORIGIN}}/a.pdf">Terms</a>`,
    { agent },
  );
  const reply = await tab.call('browser_files', { action: 'print' });
  expect(reply).toContain(`left blank: a frame from ${stack.site.otherOrigin}`);
  agent.answer = 'decline';
  expect(await tab.call('browser_read', { target: 'text=Terms' })).toMatch(/^refused ORIGIN_DENIED/);
  expect(stack.site.requests).not.toContain('GET /a.pdf');

  agent.answer = 'accept';
  await tab.call('browser_navigate', { to: servePdf('/out.pdf', readFileSync(pathIn(reply))) });
  expect(await tab.call('browser_read')).toMatch(/## Page 1\s+Public page\s+Terms$/);
});
