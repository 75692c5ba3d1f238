// Whole jobs from `test:apps`, played with any tool by one script. Only the tool's own calls are counted and timed.
import { chooseJobs } from '../../apps/catalog.ts';
import { Replies } from '../../apps/replies.ts';
import { until } from '../../harness/until.ts';
import { totalOf } from './tasks.ts';

/** Those whose steps every tool has. */
const JOBS = ['swagger-post', 'swagger-delete', 'dokuwiki-new-page'];
const SETTLE_MS = 5000;
const ELEMENT = /^\s*(?:- '?|uid=\S+ )([A-Za-z]+)(?: ("(?:[^"\\]|\\.)*"))?/;
const TEXT_ROLES = ['StaticText', 'LabelText', 'text', 'generic', 'paragraph'];

/** A peer's snapshot in the form that `Replies` reads, with each ref as its place in `refs`. */
function inCommonForm(tool, refs) {
  const lines = tool.seen.split('\n').map((line) => {
    const [, role, name = '""'] = ELEMENT.exec(line) ?? [];
    const ref = tool.refPattern.exec(line)?.[1];
    if (!role || !ref || TEXT_ROLES.includes(role)) return line.replace(/^[\s-]+/, '');
    return `${role} ${name} [e${refs.push(ref) - 1}] ${line.split(/\]: /)[1] ?? ''}`;
  });
  return lines.join('\n');
}

/** Stands in for a model. It looks only when the replies so far do not show its next target. */
class Player {
  #tool;
  #isReins;
  #replies = new Replies();
  #refs = [];

  constructor(tool) {
    this.#tool = tool;
    this.#isReins = tool.name === 'Reins';
  }

  async open(url) {
    await this.#tool.go(url);
    if (this.#isReins) this.#noteReply();
  }

  async act(...steps) {
    const sent = [];
    for (const { action, target, value } of steps)
      sent.push({ action, value, ref: target && (await this.#find(target)) });
    await this.#tool.run(sent, this.#tool.attachesLook);
    // A peer's reply does not say what changed, so its refs are in doubt after a press.
    if (this.#isReins || this.#tool.attachesLook) this.#noteReply();
    else if (steps.some(({ action }) => action !== 'fill')) this.#replies.forget();
    await this.comesTrue(steps.at(-1).oracle);
  }

  async read(answer) {
    const isTold = () => answer.test(this.#tool.calls.at(-1).text);
    if (!isTold()) await this.#tool.look([answer.source]);
    if (!isTold()) await this.#tool.observe();
    if (!isTold()) throw new Error(`No reply shows ${answer}.`);
  }

  async comesTrue(oracle) {
    const tool = this.#tool;
    const counted = tool.calls.length;
    const notYet = () => false;
    const holds = typeof oracle === 'function' ? oracle : () => tool.evaluate(`Boolean(${oracle})`).catch(notYet);
    await until(`the app to show ${oracle}`.slice(0, 120), holds, SETTLE_MS);
    tool.calls.length = counted;
  }

  async #find(target) {
    const tool = this.#tool;
    const words = target.after ?? String(target.name.source ?? target.name).replace('^', '');
    const looks = [() => tool.look([words]), () => tool.observe()];
    // What comes after some words is found only in a look that has all the text.
    for (const look of target.after ? looks.toReversed() : looks) {
      if (this.#replies.find(target)) break;
      await look();
      this.#noteReply();
    }
    const found = this.#replies.find(target);
    if (!found) throw new Error(`No reply shows ${words}.`);
    return this.#isReins ? found : this.#refs[Number(found.slice(1))];
  }

  #noteReply() {
    if (this.#isReins) return this.#replies.add(this.#tool.calls.at(-1).text);
    // A new snapshot may number its elements anew.
    this.#replies.forget();
    this.#replies.add(inCommonForm(this.#tool, this.#refs));
  }
}

async function play(tool, app, job) {
  const player = new Player(tool);
  tool.calls = [];
  await player.open(app.origin + job.path);
  await job.run(player, app);
  await player.comesTrue(job.done(app));
  // A peer has still to see that its last step worked.
  const hasSeen = tool.name === 'Reins' || tool.attachesLook || /snapshot|find/.test(tool.calls.at(-1).method);
  if (!hasSeen) await tool.look();
  const calls = [...tool.calls];
  return { calls, bytes: totalOf(calls, 'bytes'), ms: totalOf(calls, 'ms') };
}

/** Each job gets an app with new data. A tool that can search does so before it takes a whole look. */
export async function playJobs(tool, scratch, isChosen) {
  const results = {};
  tool.way = tool.ways.find((way) => way === 'search');
  for (const name of JOBS.filter(isChosen)) {
    const [{ start, jobs }] = chooseJobs([name]);
    const app = await start(scratch());
    results[name] = await play(tool, app, jobs[0][1])
      .catch((error) => console.error(`${tool.name}, ${name}: ${error.message}`))
      .finally(() => tool.go(`${app.origin}/favicon.ico`).then(app.close));
  }
  tool.way = undefined;
  return results;
}
