// npm run test:routines -- [export] [kills]: routines against Gitea and Playwright, which it installs.
import { startGitea } from '../apps/servers.ts';
import { startStack } from '../harness/stack.ts';
import { installPlaywright, runExported } from './exported.ts';
import { fileIssues, makeRoutine } from './gitea.ts';

const CHECKS = { export: runExported, kills: fileIssues };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
const unknown = names.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) throw new Error(`There is no check "${unknown}". Choose from ${Object.keys(CHECKS).join(', ')}.`);
if (names.includes('export')) installPlaywright();

const stack = await startStack();
let passed = true;
try {
  const gitea = await startGitea(stack.scratch('gitea'));
  stack.onClose(gitea.close);
  const cookies = await makeRoutine(stack, gitea);
  for (const name of names) passed = (await CHECKS[name](stack, gitea, cookies)) && passed;
} finally {
  await stack.close();
}
process.exit(passed ? 0 : 1);
