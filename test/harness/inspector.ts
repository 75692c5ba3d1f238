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
