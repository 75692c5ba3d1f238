import { expect, test } from 'vitest';
import { isRepeat } from '../../runtime/tools/act/repeats.ts';

const lineWith = (marks) => ({ document: 'd', id: 1, name: 'Email', marks });
const verified = (action, value, detail, id = 1) => [
  { step: { action, values: [value] }, target: { handle: { document: 'd', id } }, detail },
];
const FILLED = verified('fill', 'a b', 'value is "a b"');

test.each([
  ['the value that the step gave', 'value="" placeholder="You" required', 'value="a b" required', FILLED, true],
  ['a value that changed again', 'value=""', 'value="a"', FILLED, false],
  ['a field that also became invalid', 'value=""', 'value="a b" invalid', FILLED, false],
  ['a field that no step filled', 'value=""', 'value="a b"', verified('fill', 'a b', 'value is "a b"', 2), false],
  ['a box that the step checked', undefined, 'checked', verified('check', 'true', 'it is checked'), true],
  ['a box that came unchecked again', 'checked', undefined, verified('check', 'true', 'it is checked'), false],
  ['a box that was clicked', undefined, 'checked', verified('click', '', 'it is checked'), false],
])('only what a step has told is left out of the changes: %s', (_, before, now, steps, isLeftOut) => {
  expect(isRepeat({ mark: '~', line: lineWith(now), before: lineWith(before) }, steps)).toBe(isLeftOut);
});
