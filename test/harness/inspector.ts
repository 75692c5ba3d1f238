import { expect, onTestFinished } from 'vitest';
import { until } from './until.ts';

/** Starts `reins inspect` in a home, and returns its process with the address that it printed. */
export async function startInspector(home, ...args) {
  const server = home.spawn('inspect', ...args);
  const [url] = await until('the inspector', () => {
    if (server.exitCode !== null) throw new Error(`The inspector ended: ${server.log}`);
    return /^http:\S+(?=\n)/m.exec(server.log);
  });
  return Object.assign(server, { url });
}

/** Any error in the page, a breach of its content policy included, fails the test. */
export async function openInspector(viewer, address) {
  const page = await viewer.newPage();
  const [errors, requests] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(address);
  await page.waitForFunction(
    () => document.querySelector('main, .empty') && !/^Reading/.test(document.querySelector('.empty')?.textContent),
  );
  const shows = (views) => expect.poll(() => viewsOf(page)).toMatchObject(views);
  return { page, shows, requests };
}

/** What each of the inspector's views shows now. */
export function viewsOf(page) {
  return page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map(({ textContent }) => textContent);
    return {
      story: all('.chapter li').map((line) => line.querySelector('.told').innerText.replace(/\s+/g, ' ')),
      line: texts('.chapter [aria-current] .text')[0],
      titles: texts('.row .title'),
      seq: Number(document.querySelector('.step')?.dataset.seq),
      said: texts('.said')[0],
      count: texts('.count')[0],
      tree: all('.row').map((row) => [
        row.dataset.actor,
        Number(row.ariaLevel),
        row.querySelector('.badge')?.textContent,
      ]),
      selected: document.querySelector('.row[aria-selected=true]')?.dataset.actor,
      lane: document.querySelector('.lane.focus')?.dataset.actor,
      active: all('.state.active:not(.parent)').map(({ dataset }) => dataset.state),
      lit: all('.arrow.lit').map(({ dataset }) => dataset.arrow),
      changes: texts('.changes li'),
      facts: Object.fromEntries(texts('.story dt').map((label, index) => [label, texts('.story dd')[index]])),
      durations: texts('.durations li'),
      notice: texts('.notices summary')[0],
      status: texts('.status')[0],
      empty: texts('.empty')[0],
      toast: texts('.toast')[0],
    };
  });
}
