// npm run test:apps -- [APP or JOB]…: does whole jobs in real software, and fails if Reins misses the target.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../harness/home.ts';
import { ownEnv } from '../harness/own.ts';
import { startStack } from '../harness/stack.ts';
import { chooseJobs } from './catalog.ts';
import { Model } from './model.ts';
import { HEADER, jobLines, totalLine } from './report.ts';
import { meetsTarget } from './verdict.ts';

const TRANSCRIPTS = join(ROOT, '.cache/apps-transcripts');

async function play(stack, app, name, job) {
  const { agent, browser } = stack;
  await job.prepare?.(app, browser.puppeteer);
  const page = await browser.open(app.origin + job.path);
  const model = new Model(agent, page);
  const result = { name, done: false };
  const dialogs = [];
  page.on('dialog', (dialog) => dialogs.push(dialog));
  agent.asked = [];
  try {
    await model.call('browser_tabs', { action: 'claim', tab: await agent.tabOf(app.origin) });
    await job.run(model, app, page, stack);
    result.done = await model.comesTrue(job.done(app));
  } catch (error) {
    result.error = error.message;
  }
  await agent.endTurn();
  // A job that stops early may leave a dialog open, and the page then takes no picture.
  const wasAnswered = () => undefined;
  if (result.error) await dialogs.at(-1)?.dismiss().catch(wasAnswered);
  const questions = agent.asked.map((question) => `Asked: ${question}`);
  writeFileSync(join(TRANSCRIPTS, `${name}.txt`), [job.goal, '', ...model.transcript, ...questions].join('\n'));
  // The last step may have left the page loading, and the picture is no part of the verdict.
  const noPicture = (error) => console.error(`No last screen of ${name}: ${error.message}`);
  await page.screenshot({ path: join(TRANSCRIPTS, `${name}.png`) }).catch(noPicture);
  await page.close();
  return { ...result, ...model.tally, questions: questions.length };
}

async function playAll(apps) {
  mkdirSync(TRANSCRIPTS, { recursive: true });
  const stack = await startStack({ env: ownEnv() });
  const results = [];
  console.log(HEADER);
  try {
    for (const { name, start, jobs } of apps) {
      const app = await start(stack.scratch(name));
      try {
        for (const [jobName, job] of jobs) {
          const result = await play(stack, app, jobName, job);
          results.push(result);
          console.log(jobLines(result).join('\n'));
        }
      } finally {
        await app.close();
      }
    }
  } finally {
    await stack.close();
  }
  return results;
}

try {
  const results = await playAll(chooseJobs(process.argv.slice(2)));
  const met = meetsTarget(results);
  console.log(totalLine(results));
  console.log(`\nThe target is ${met ? 'met' : 'MISSED'}: all jobs done, no false success, at most 1 in 100 wrong.`);
  console.log(`Each job's calls, replies and last screen are in ${TRANSCRIPTS}`);
  process.exit(met ? 0 : 1);
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
