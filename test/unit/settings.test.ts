import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { parseOrigin } from '../../runtime/common/origin.ts';
import { readSettings, settingsPath, updateSettings } from '../../runtime/policy/settings.ts';
import { scratch } from './support/scratch.ts';

function read(content) {
  const home = scratch();
  writeFileSync(settingsPath(home), content);
  return readSettings(home);
}

test.each([
  ['\uFEFF{\r\n"accessMode": " Personal "\r\n}\r\n', { accessMode: 'personal' }],
  ['{"version": "1", "approvalMode": "ｐｅｒ－ｌｅａｓｅ"}', { approvalMode: 'per-lease' }],
  ['{"allowedOrigins": ["Example.com/", "https://example.com:443"]}', { allowedOrigins: ['https://example.com'] }],
  ['{"uploadFolders": ["~/我的 文档"]}', { uploadFolders: [`${homedir()}/我的 文档`] }],
  ['\n', { allowedOrigins: [], riskGuard: true }],
])('settings saved as %j are understood', (content, settings) => {
  expect(read(content)).toMatchObject(settings);
});

test.each([
  ['{"accessMode": "personal",}', /trailing comma/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
  ['{"alowedOrigins": []}', /"alowedOrigins"/],
  ['{"accessMode": "open"}', /accessMode: .*"restricted"/],
  ['{"riskGuard": "false"}', /riskGuard: .*boolean/],
  ['{"allowedOrigins": ["a.test", "*.co.uk"]}', /allowedOrigins\[1\]: .*too wide/],
  ['{"version": 2}', /upgrade Reins/],
])('settings saved as %j are refused with the cause', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test('settings in another encoding are never saved over', () => {
  const home = scratch();
  const latin1 = Buffer.from('{"uploadFolders": ["/home/zoé/Téléchargements"]}', 'latin1');
  writeFileSync(settingsPath(home), latin1);
  expect(() => updateSettings(home, { accessMode: 'personal' })).toThrow(/UTF-8/);
  expect(readFileSync(settingsPath(home))).toEqual(latin1);
});

test.each([
  [' HTTPS://Example.COM/ ', 'https://example.com'],
  ['localhost:3000', 'http://localhost:3000'],
  ['https：／／例子。测试', 'https://xn--fsqu00a.xn--0zwm56d'],
  ['[::1]:8080', 'http://[::1]:8080'],
])('the origin %j means %s', (typed, origin) => {
  expect(parseOrigin(typed)).toBe(origin);
});

test.each([
  ['example.com/cart', 'write https://example.com'],
  ['a.test,b.test', 'one site at a time'],
  ['"example.com"', 'other signs'],
  ['ftp://example.com', 'http://'],
])('the origin %j is refused with the fix', (typed, fix) => {
  expect(() => parseOrigin(typed)).toThrow(fix);
});
