import { expect, test } from 'vitest';
import { Replies } from '../apps/replies.ts';
import { button, field } from '../apps/steps.ts';
import { faultOf, meetsTarget } from '../apps/verdict.ts';

test.each([
  [{ outcome: 'verified', happened: true }, undefined],
  [{ outcome: 'verified', happened: false }, 'falseSuccess'],
  [{ outcome: 'verified', happened: true, turnedDown: true }, 'falseSuccess'],
  [{ outcome: 'failed', happened: true, turnedDown: true }, undefined],
  [{ outcome: 'no_effect', happened: true }, 'falseAlarm'],
  [{ outcome: 'uncertain', happened: true }, 'falseAlarm'],
  [{ outcome: 'failed', happened: false }, 'missed'],
  [{ outcome: 'refused', happened: false }, 'needlessRefusal'],
])('in a real app, %o counts as %s', (step, fault) => {
  expect(faultOf(step)).toBe(fault);
});

test('the target allows one wrong action in a hundred, but no false success and no job left undone', () => {
  const job = (actions, kind, done = true) => ({ actions, done, faults: [{ kind }] });
  expect(meetsTarget([job(100, 'falseAlarm')])).toBe(true);
  expect(meetsTarget([job(99, 'falseAlarm')])).toBe(false);
  expect(meetsTarget([job(1000, 'falseSuccess')])).toBe(false);
  expect(meetsTarget([job(1000, 'missed', false)])).toBe(false);
});

test('the scripted model knows a field by its label, and never takes the next row for one that is gone', () => {
  const replies = new Replies();
  replies.add('Owner\ncombobox "" [e1]\nAnn |\nbutton "Delete" [e2]\nBob |\nbutton "Delete" [e3]');
  expect(replies.find(field('Owner'))).toBe('e1');
  expect(replies.find(button('Delete', { after: 'Ann' }))).toBe('e2');
  replies.add('- button "Delete" [e2]');
  expect(replies.find(button('Delete', { after: 'Ann' }))).toBeUndefined();
});
