import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseArguments } from '../../runtime/client/arguments.ts';
import { DevToolsError } from '../../runtime/common/faults.ts';
import { parseDestination, parseMove } from '../../runtime/common/origin.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { parseTarget } from '../../runtime/common/targets.ts';

const click = { action: 'click', target: 'e7' };

test.each([
  ['act', { steps: [{ ...click, value: null, expect: null }], tab: null }, { steps: [click] }],
  ['act', { steps: [{ ...click, to: '', text: '', expect: { text: null, url: '' } }], tab: '' }, { steps: [click] }],
  ['act', { steps: JSON.stringify([click]) }, { steps: [click] }],
  ['act', { steps: JSON.stringify(click) }, { steps: [click] }],
  ['act', { steps: [JSON.stringify(click)] }, { steps: [click] }],
  ['act', { steps: click }, { steps: [click] }],
  ['act', { ...click, tab: 3 }, { steps: [click], tab: '3' }],
  ['act', JSON.stringify([click]), { steps: [click] }],
  ['act', { steps: [{ ...click, action: 'doubleClick' }] }, { steps: [{ ...click, action: 'double_click' }] }],
  [
    'act',
    { steps: [{ ...click, dismiss: 'True', expect: { text: 404, timeout_ms: '500' } }] },
    { steps: [{ ...click, dismiss: true, expect: { text: '404', timeoutMs: 500 } }] },
  ],
  ['act', { steps: [{ action: 'select', value: [1, 2] }] }, { steps: [{ action: 'select', value: ['1', '2'] }] }],
  ['wait', { load: 'true', timeoutMs: '2000' }, { load: true, timeoutMs: 2000 }],
  ['observe', { diff: 'false', wait_for_previous: true }, { diff: false }],
  ['tabs', { url: 'shop.test', action: null }, { action: 'open', url: 'shop.test' }],
  ['tabs', null, { action: 'list' }],
  ['devtools', { input: '{"a":null}' }, { action: 'list', input: { a: null } }],
])('browser_%s understands %j', (tool, written, meant) => {
  expect(parseArguments(`browser_${tool}`, written)).toEqual(meant);
});

test.each(['', 'true', '007', 'null', '["a"]', '{"a":1}'])('the text %j is filled in as it was written', (value) => {
  const steps = [{ action: 'fill', target: 'e1', value }];
  expect(parseArguments('browser_act', { steps })).toEqual({ steps });
});

test.each([
  ['act', { steps: [{ action: 'click', ref: 'e7' }] }, /steps\[0\]: unknown key "ref"\. A step takes action, target, /],
  ['act', { steps: [{ action: 'goto', url: 'shop.test' }] }, /"goto" is no step, so call browser_navigate/],
  ['act', { steps: [click, { action: 'wait_for' }] }, /steps\[1\]\.action: .*browser_wait/],
  ['act', { steps: [{ ...click, expect: 'Saved' }] }, /expect is an object that takes text, gone, url/],
  ['act', { steps: [{ action: 'paste', text: 'hello' }] }, /Give it as "value"/],
  ['act', { steps: '[{"action":' }, /steps: give a list, such as/],
  ['navigate', { to: null }, /to: missing\. browser_navigate takes to, tab/],
  ['wait', { text: 'a', timeoutMs: '5s' }, /timeoutMs: .*number/],
  ['wait', { timeoutMs: 1, timeout_ms: 2 }, /unknown key "timeout_ms"/],
  ['tabs', { tab: 't3' }, /claim, release, keep or close/],
  ['tabs', { action: 'close', url: 'shop.test' }, /Give the id from the list as "tab"/],
  ['tabs', { action: 'list', url: 'shop.test' }, /only open and claim take one/],
  ['tabs', { action: 'navigate', url: 'shop.test' }, /browser_navigate/],
])('browser_%s refuses %j with the fix', (tool, written, fix) => {
  expect(() => parseArguments(`browser_${tool}`, written)).toThrow(fix);
});

const SAVE = { by: 'role', role: 'button', name: 'Save all' };

test.each([
  ['button "Save all"', SAVE],
  ['role=button[name="Save all"]', SAVE],
  ["role=button[name='Save all']", SAVE],
  ['button "Save all" [e7]', { by: 'ref', ref: 'e7' }],
  ['button "Save [e7]"', { ...SAVE, name: 'Save [e7]' }],
  ['text=button "Save all"', { by: 'text', value: 'button "Save all"' }],
])('the target %s has one meaning', (written, meant) => {
  expect(parseTarget(written)).toEqual(meant);
});

test.each(['Save all', 'text "Save"', 'role=button[name="Save"][pressed]'])('the target %s is refused', (written) => {
  expect(() => parseTarget(written)).toThrow(/is not a target/);
});

test('the usual words for a move are that move', () => {
  const words = ['Refresh', 'reload page', 'F5', 'go back', 'history.back()', 'go_forward', 'back.test', 'go.back'];
  expect(words.map(parseMove)).toEqual(['reload', 'reload', 'reload', 'back', 'back', 'forward', undefined, undefined]);
});

test.each(['home', 'next', 'stop.', '-1', '2', 'docs/intro', 'cart.html', 'location.assign(1)', 'red shoes'])(
  '%j is taken for no host',
  (word) => expect(() => parseDestination(word)).toThrow(/is not an address/),
);

test.each(['shop.test/a', 'localhost', 'wiki:8080', 'http://wiki', '[::1]', '例子。测试'])(
  '%j is an address',
  (typed) => {
    expect(parseDestination(typed).protocol).toMatch(/^https?:$/);
  },
);

test('an address with a masked secret is not visited', () => {
  expect(() => parseDestination('https://shop.test/reset/***/')).toThrow(/Click the link by its ref/);
});

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

test.each([
  [new Error('{"code":-32000,"message":"No node with given id found"}'), /^The page changed meanwhile\. Observe/],
  [new Error('{"code":-32602,"message":"Invalid parameters"}'), /^Chrome could not do that\. Observe/],
  [new Error('Debugger is not attached to the tab with id: 41.'), /^Reins lost its connection to the tab\. List/],
  [new Error('No tab with id: 41.'), /^The tab has closed\. List/],
  [new DevToolsError('Session with given id not found.'), /^The page changed meanwhile/],
  [thrownBy(() => readFileSync('/no/such/file')), /^"\/no\/such\/file" cannot be used: it does not exist\. Check/],
  [thrownBy(() => null.length), /^Reins failed unexpectedly \(TypeError\)\. .*reins doctor/],
  [new Error('There is no page to go back to.'), /^There is no page to go back to\.$/],
])('%s reaches the model in plain words, with a next step', (error, words) => {
  expect(Refusal.from(error).message).toMatch(words);
});
