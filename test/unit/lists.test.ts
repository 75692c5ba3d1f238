import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lists } from '../../lists.mjs';

// A build rewrites these lists, so `.ci/run` runs this test before it builds.
test.each(lists())('%s is up to date (`npm run build` writes it)', (path, text) => {
  expect(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')).toBe(text);
});
