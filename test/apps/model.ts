// A scripted stand-in for a model. It finds each target in the replies, and has every outcome judged by an oracle.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { outcomesOf } from '../harness/results.ts';
import { Replies } from './replies.ts';
import { faultOf } from './verdict.ts';

/** How long an app may take to show an effect, such as a save that it sends a moment later. */
const SETTLE_MS = 4000;
const LOAD_MS = 30_000;
const WORTH_RETRYING = /^refused (STALE_REF|COVERED)/;

const describe = (target) => JSON.stringify({ ...target, name: target.name?.toString() });

export class Model {
  tally = { calls: 0, bytes: 0, actions: 0, faults: [] };
  transcript = [];
  #replies = new Replies();
  #agent;
  #page;

  /** `page` is puppeteer's, and is only for the oracles. */
  constructor(agent, page) {
    this.#agent = agent;
    this.#page = page;
  }

  async call(tool, input = {}) {
    const started = performance.now();
    const reply = await this.#agent.call(tool, input);
    const ms = Math.round(performance.now() - started);
    this.tally.calls++;
    this.tally.bytes += Buffer.byteLength(reply);
    this.transcript.push(`> ${tool} ${JSON.stringify(input).slice(0, 600)} (${ms} ms)\n${reply}\n`);
    if (tool !== 'browser_read') this.#replies.add(reply);
    return reply;
  }

  /** Writes a file that can be uploaded, and returns its path. */
  file(name, content) {
    const path = join(this.#agent.workspace, name);
    writeFileSync(path, content);
    return path;
  }

  async waitFor(text) {
    const reply = await this.call('browser_wait', { text, timeoutMs: LOAD_MS });
    if (!reply.startsWith('verified')) throw new Error(`Waiting for "${text}" gave: ${reply.split('\n')[0]}`);
  }

  /** Reads the page, which must give the answer that the job is after. */
  async read(answer) {
    const reply = await this.call('browser_read');
    if (!answer.test(reply)) throw new Error(`Reading the page did not give ${answer}.`);
  }

  /**
   * Sends the steps as one batch, and the rest of it again after a step that stops it. A stale or covered target is
   * looked for once more. The job ends here if a step was not done, since what follows would be judged wrongly.
   */
  async act(...steps) {
    for (const step of steps) {
      if (await this.#holds(step.oracle)) throw new Error(`Nothing is left for ${step.action} to do: ${step.oracle}`);
    }
    const undone = new Set(steps);
    const retried = new Set();
    let remaining = steps;
    while (remaining.length > 0) {
      const tried = await this.#send(remaining);
      for (const { step, happened } of tried) if (happened) undone.delete(step);
      remaining = remaining.slice(tried.length);
      const { step, line } = tried.at(-1);
      if (!WORTH_RETRYING.test(line) || retried.has(step)) continue;
      retried.add(step);
      remaining.unshift(step);
      this.#replies.forget();
    }
    if (undone.size > 0) throw new Error(`${undone.size} of ${steps.length} steps were not done.`);
  }

  /** Whether the oracle holds, now or as soon as the app has caught up. */
  async comesTrue(oracle) {
    for (const deadline = Date.now() + SETTLE_MS; Date.now() < deadline; await delay(100)) {
      if (await this.#holds(oracle)) return true;
    }
    return this.#holds(oracle);
  }

  async #holds(oracle) {
    if (typeof oracle === 'function') return Boolean(await oracle());
    // An expression throws while what it asks about is not there yet, or the page is being replaced.
    const notYet = () => false;
    return this.#page.evaluate(`Boolean(${oracle})`).catch(notYet);
  }

  /** Returns each step that was tried, with its line of the reply and the oracle's word. */
  async #send(steps) {
    const sent = [];
    for (const { action, target, to, value } of steps) {
      sent.push({ action, target: target && (await this.#find(target)), to: to && (await this.#find(to)), value });
    }
    const reply = await this.call('browser_act', { steps: sent });
    const lines = reply.split('\n').filter((line) => outcomesOf(line).some((outcome) => outcome !== 'skipped'));
    if (lines.length === 0) throw new Error(`The reply has no outcome: ${reply}`);
    const tried = [];
    for (const [index, line] of lines.entries()) {
      const step = steps[index];
      const [outcome] = outcomesOf(line);
      const happened = outcome !== 'refused' && (await this.comesTrue(step.oracle));
      const kind = faultOf({ outcome, happened, turnedDown: step.turnedDown });
      this.tally.actions++;
      if (kind) this.tally.faults.push({ kind, line });
      tried.push({ step, line, happened });
    }
    return tried;
  }

  /** Uses what the replies have shown already, then a look, then a search of the whole page. */
  async #find(target) {
    if (!this.#replies.find(target)) await this.call('browser_observe');
    const words = target.after ?? target.name;
    if (!this.#replies.find(target)) await this.call('browser_observe', { query: words.toString() });
    const found = this.#replies.find(target);
    if (!found) throw new Error(`No reply shows ${describe(target)}.`);
    return found;
  }
}
