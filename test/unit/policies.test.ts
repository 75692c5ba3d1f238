import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inFolder } from '../../host/browser/policies.ts';
import { judgePolicies } from '../../host/doctor/policies.ts';
import { explainFault } from '../../runtime/common/faults.ts';
import { testHome } from '../harness/index.ts';

const ID = 'a'.repeat(32);

function judge(...files) {
  const folder = testHome().scratch();
  for (const [index, content] of files.entries())
    writeFileSync(join(folder, `${index}.json`), typeof content === 'string' ? content : JSON.stringify(content));
  return judgePolicies('Chromium', inFolder(folder), ID).map(({ status, detail }) => `${status} ${detail}`);
}

test.each([
  [{ DeveloperToolsAvailability: 2 }, 'broken'],
  [{ DeveloperToolsDisabled: true }, 'broken'],
  [{ ExtensionSettings: { '*': { blocked_permissions: ['usb', 'debugger'] } } }, 'broken'],
  [{ DisableScreenshots: true }, 'note'],
  [{ ExtensionSettings: { [`${'b'.repeat(32)},${ID}`]: { runtime_blocked_hosts: ['*://bank.test'] } } }, 'note'],
])('%j is named with its file, as %s', (policies, status) => {
  const [name] = Object.keys(policies);

  expect(judge(policies)).toEqual([expect.stringMatching(`^${status} .*${name}, in .*0.json, .*forbids the debugger`)]);
});

test.each([
  [[{ DeveloperToolsAvailability: 1, DeveloperToolsDisabled: true, DisableScreenshots: false }]],
  [[{ DeveloperToolsAvailability: 2 }, { DeveloperToolsAvailability: 0 }]],
  [[{ ExtensionSettings: { '*': { blocked_permissions: ['debugger'] }, [ID]: { installation_mode: 'allowed' } } }]],
])('%j forbids nothing', (files) => {
  expect(judge(...files)).toEqual([]);
});

test('a file that cannot be read is noted, and the others are read, with or without a byte order mark', () => {
  expect(judge('{', '\ufeff{"RemoteDebuggingAllowed": false}\r\n')).toEqual([
    expect.stringMatching(/^note .*0.json cannot be read/),
    expect.stringMatching(/^note .*RemoteDebuggingAllowed.*own browser/),
  ]);
});

test.each(['Host access is restricted by policy.', 'Screenshot capture is restricted by policy.'])(
  'the agent is told that "%s" is the administrator\'s doing',
  (message) => {
    expect(explainFault(new Error(message))).toMatch(/administrator forbids it.*reins doctor/);
  },
);
