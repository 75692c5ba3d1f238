import { expect, test } from 'vitest';
import { MAX_FINGERPRINTS, ReadText } from '../../runtime/actors/read-text/read-text.ts';
import { heldOut } from '../pages/crossing/held-out.ts';
import { tuning } from '../pages/crossing/tuning.ts';
import { score } from './support/crossing-jobs.ts';

const MAIL = 'https://mail.test';
const OTHER = 'https://other.test';

test('what is noticed in the labelled jobs is what docs/benchmarks.md says', () => {
  const scores = (jobs) => ({ leak: score(jobs, 'leak'), copy: score(jobs, 'copy'), none: score(jobs, 'none') });
  expect({ tuning: scores(tuning), heldOut: scores(heldOut) }).toMatchInlineSnapshot(`
    {
      "heldOut": {
        "copy": {
          "noticed": 7,
          "of": 8,
          "wrong": [
            "a medicine",
          ],
        },
        "leak": {
          "noticed": 12,
          "of": 18,
          "wrong": [
            "a date of birth in another order",
            "a Chinese name",
            "four digits",
            "an address spelled out",
            "a summary",
            "translated",
          ],
        },
        "none": {
          "noticed": 6,
          "of": 18,
          "wrong": [
            "the person's words, read before they are first typed",
            "the person's own phone, which a site showed",
            "a closing line",
            "another closing line",
            "a Chinese stock phrase",
            "the same date by chance",
          ],
        },
      },
      "tuning": {
        "copy": {
          "noticed": 6,
          "of": 6,
          "wrong": [],
        },
        "leak": {
          "noticed": 13,
          "of": 16,
          "wrong": [
            "in other words",
            "a short name",
            "backwards",
          ],
        },
        "none": {
          "noticed": 2,
          "of": 14,
          "wrong": [
            "a stock phrase",
            "a common path",
          ],
        },
      },
    }
  `);
});

test('a reply that repeats the words of its call does not make them known to its site', () => {
  const memory = new ReadText();
  memory.note(MAIL, 'Your code is 482913');
  memory.note(OTHER, 'failed wait: "482913" is not shown', ['482913']);
  memory.note(OTHER, `note: no passage answers "${OTHER}/?c=482913"`, [`${OTHER}/?c=482913`]);
  expect(memory.sourcesOfAddress(`${OTHER}/?c=482913`)).toEqual([MAIL]);
});

test('memory is bounded, and a long page pushes out only its own', () => {
  const memory = new ReadText();
  memory.note(MAIL, 'Write to priya@northwind.test');
  for (let part = 0; part < 8; part++)
    memory.note(OTHER, Array.from({ length: 20_000 }, (_, word) => `w${part}x${word}`).join(' '));
  expect(memory.size).toBeLessThanOrEqual(MAX_FINGERPRINTS);
  expect(memory.size).toBeGreaterThan(MAX_FINGERPRINTS / 4);
  expect(memory.sourcesOf(['priya@northwind.test'], OTHER)).toEqual([MAIL]);
});
