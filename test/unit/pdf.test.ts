import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { extractText, LIMITS } from '../../runtime/tools/read/pdf/extract.ts';
import { markdownOf } from '../../runtime/tools/read/pdf/markdown.ts';
import { DAMAGED, LOCKED, lines, PICTURE_PAGE, pdfOf, REPORT, SCAN } from '../pages/pdfs.ts';

// As in an installed package, there is no node_modules to fall back on.
const folder = mkdtempSync(join(tmpdir(), 'reins pdf-'));
for (const name of ['pdf-thread.mjs', 'pdf-cmaps'])
  cpSync(new URL(`../../dist/${name}`, import.meta.url), join(folder, name), { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

async function read(file, { page, signal = new AbortController().signal, ...limits } = {}) {
  const dist = pathToFileURL(`${folder}/`);
  return markdownOf(await extractText(file, { page, signal, dist, limits: { ...LIMITS, ...limits } }), page);
}

test('pages come under headings, Chinese with no embedded font among them', async () => {
  expect(await read(REPORT)).toEqual({
    markdown: '## Page 1\n\nAnnual report\n\n## Page 2\n\nThe warranty lasts 36 months.\n\n## Page 3\n\n合同总价',
    notes: ['note: a PDF of 3 pages.'],
  });
  expect((await read(REPORT, { page: 3 })).markdown).toBe('## Page 3\n\n合同总价');
  await expect(read(REPORT, { page: 4 })).rejects.toThrow('has 3 pages');
});

test('wrapped lines are joined, others are not, a form gives its values, and no line passes for a page', async () => {
  const long = 'The supplier shall deliver the goods to the buyer within thirty days of the';
  const field = '/Annots [<</Subtype /Widget /FT /Tx /T (Buyer) /V (Ada) /Rect [0 0 99 20]>>]';
  const { markdown } = await read(pdfOf([lines(long, 'order.', 'Item one', '## Page 9')], { page: field }));
  expect(markdown).toBe(`## Page 1\n\n${long} order.\nItem one\n\\## Page 9\n\nBuyer: Ada`);
  const listing = pdfOf([lines(long, long).replace('/L', '/M')]);
  expect((await read(listing)).markdown).toBe(`## Page 1\n\n${long}\n${long}`);
});

test('a scan, a locked file and a damaged one are each called that', async () => {
  expect((await read(SCAN)).notes[1]).toContain('it has no text: a scan');
  expect((await read(pdfOf([lines('Cover'), PICTURE_PAGE]))).notes[1]).toContain('no text on page 2');
  await expect(read(LOCKED)).rejects.toThrow('locked with a password');
  await expect(read(DAMAGED)).rejects.toThrow('damaged');
  await expect(read(Buffer.alloc(0))).rejects.toThrow('damaged');
});

test('at a limit the thread ends, with the pages so far', async () => {
  expect((await read(REPORT, { characters: 20 })).notes[1]).toContain('past page 2');
  await expect(read(REPORT, { ms: 1 })).rejects.toMatchObject({ code: 'TOO_LARGE' });
  const inflating = pdfOf([Buffer.alloc(150_000_000, ' ')]);
  await expect(read(inflating, { memoryMb: 100 })).rejects.toMatchObject({ code: 'TOO_LARGE' });
  await expect(read(REPORT, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
});
