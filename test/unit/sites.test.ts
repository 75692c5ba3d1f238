import { expect, test } from 'vitest';
import { isAllowed } from '../../runtime/common/origin.ts';
import { parseSite } from '../../runtime/common/sites.ts';
import { Policy, waivesOrdinary } from '../../runtime/policy/policy.ts';
import { updateSettings } from '../../runtime/policy/settings.ts';
import { scratch } from './support/scratch.ts';

test.each([
  [' *.Example.COM/ ', 'https://*.example.com'],
  ['HTTP://*.example.com:8080', 'http://*.example.com:8080'],
  ['＊．例子．中国', 'https://*.xn--fsqu00a.xn--fiqs8s'],
  ['*.ada.github.io', 'https://*.ada.github.io'],
  ['*.localhost:3000', 'http://*.localhost:3000'],
])('the site %j means %s', (typed, site) => {
  expect([parseSite(typed), parseSite(site)]).toEqual([site, site]);
});

test.each(['*.com', '*.com.', '*.co.uk', '*.github.io', '*.kawasaki.jp', '*.127.0.0.1'])('%s is too wide', (typed) => {
  expect(() => parseSite(typed)).toThrow('too wide');
});

test.each(['*', '*example.com', '*.*.example.com', 'shop.*.com', 'example.com:*'])('%s is no wildcard', (typed) => {
  expect(() => parseSite(typed)).toThrow('as in *.example.com');
});

test.each([
  ['https://shop.example.com/cart', true],
  ['https://a.b.example.com', true],
  ['https://example.com', false],
  ['https://badexample.com', false],
  ['https://shop.example.com.other.test', false],
  ['http://shop.example.com', false],
  ['https://shop.example.com:8443', false],
  ['https://*.example.com', false],
  ['https://console.amazonaws.com', true],
  ['https://anyone.s3.amazonaws.com', false],
])('under wildcards, %s is allowed: %s', (address, allowed) => {
  const origins = ['*.example.com', '*.amazonaws.com'].map(parseSite);
  expect(isAllowed(address, { origins, guardedPorts: [] })).toBe(allowed);
});

test('a trusted wildcard waives ordinary questions on its subdomains only', () => {
  const rules = new Policy(scratch(), {}).rulesFor({ approvalMode: 'trusted', trustedOrigins: ['*.example.com'] });
  expect(['https://a.example.com', 'https://a.other.com'].map((origin) => waivesOrdinary(rules, origin))).toEqual([
    true,
    false,
  ]);
});

test('a site that was taken off the list by hand does not get its "always" back by being allowed again', () => {
  const policy = new Policy(scratch(), {});
  policy.allowAlways('https://shop.test');
  expect(policy.rulesFor({}).alwaysOrigins).toEqual(['https://shop.test']);
  updateSettings(policy.home, { allowedOrigins: [] });
  expect(policy.rulesFor({}).alwaysOrigins).toEqual([]);
  policy.allowAhead('shop.test');
  expect(policy.rulesFor({})).toMatchObject({ allowedOrigins: ['https://shop.test'], alwaysOrigins: [] });
});
