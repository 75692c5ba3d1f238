// The timed rows. Each trial's result is checked against the page, and one that is wrong counts as not done.
import { setTimeout as delay } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { timed } from './measure.ts';
import { FIELDS } from './pages.ts';

export const FORM_STEPS = [
  ...FIELDS.map((name) => ({ action: 'fill', name, value: `Some ${name.toLowerCase()}` })),
  { action: 'select', name: 'Plan', value: 'Team' },
  { action: 'fill', name: 'Notes', value: 'Ring twice' },
  { action: 'check', name: 'Newsletter', value: true },
  { action: 'click', name: 'Register' },
];
const FORM_VALUES = FORM_STEPS.slice(0, -1).map(({ value }) => (value === true ? 'on' : value));
export const FORM_WAS_SENT = `sent === ${JSON.stringify(FORM_VALUES.join())}`;

/** Long enough for a page that has loaded to be drawn. A model takes longer than this between two calls. */
const SETTLE_MS = 200;

const wasTold = (tool, text) => tool.calls.at(-1).text.includes(text);

function cornerOf(png) {
  const { width, height, data } = PNG.sync.read(png);
  return data[4 * (width * (height - 5) + width - 30)];
}

/** Each row has its target, as a share of the fastest peer, and one trial. `clock` times the part that counts. */
export function rowsOn(pages, clock = timed) {
  async function open(tool, page) {
    const visit = pages.visit(page);
    await tool.navigate(visit.url);
    return visit;
  }
  const visits = new Map();
  const onSmall = async (tool, round) => (round === 0 ? visits.set(tool, await open(tool, 'small')) : visits).get(tool);
  const checked = async (ms, visit, truth) => ((await visit.evaluate(truth)) ? ms : undefined);

  const clicks = (names) => async (tool, round) => {
    const visit = await onSmall(tool, round);
    const result = `Count ${round + 1}`;
    const ms = await clock(() => tool.run([{ action: 'click', name: names[round % names.length] }], result));
    return checked(ms, visit, `${wasTold(tool, result)} && count === ${round + 1}`);
  };

  async function fill(tool, round) {
    const visit = await onSmall(tool, round);
    const value = `Ada Lovelace ${round}`;
    const ms = await clock(() => tool.act({ action: 'fill', name: 'Name', value }));
    return checked(ms, visit, `field.value === '${value}'`);
  }

  async function form(tool) {
    const visit = await open(tool, 'form');
    await delay(SETTLE_MS);
    const ms = await clock(() => tool.run(FORM_STEPS, 'Thank you'));
    return checked(ms, visit, `${wasTold(tool, 'Thank you')} && ${FORM_WAS_SENT}`);
  }

  const firstLook = (page, text) => async (tool) => {
    // The page goes there by itself, so that no tool has looked at it before the clock starts.
    const from = await open(tool, 'small');
    const to = pages.visit(page);
    await from.evaluate(`setTimeout(() => location = '${to.url}')`);
    await to.evaluate('document.body.offsetHeight');
    await delay(SETTLE_MS);
    const ms = await clock(() => tool.look());
    return wasTold(tool, text) ? ms : undefined;
  };

  async function refusal(tool) {
    const visit = await open(tool, 'covered');
    await visit.evaluate('veil.hidden = false');
    await delay(SETTLE_MS);
    let refused = false;
    const ms = await clock(async () => {
      refused = !(await tool.act({ action: 'click', name: 'Add one' })).ok;
    });
    return checked(ms, visit, `${refused} && count === 0`);
  }

  async function navigation(tool) {
    const visit = pages.visit('small');
    const ms = await clock(() => tool.navigate(visit.url));
    return checked(ms, visit, `${tool.seen.includes('Add one')} && count === 0`);
  }

  async function screenshot(tool, round) {
    const visit = await onSmall(tool, round);
    const red = 100 + round;
    await visit.evaluate(`document.documentElement.style.background = 'rgb(${red} 255 255)'`);
    let png = null;
    const ms = await clock(async () => {
      png = await tool.screenshot();
    });
    return cornerOf(png) === red ? ms : undefined;
  }

  return [
    { work: 'Click until the result is known', target: 0.5, trial: clicks(['Add one', 'Add more']), hasFloor: true },
    { work: 'The same, always on one button', target: 0.5, trial: clicks(['Add one']), hasFloor: true },
    { work: 'Fill', target: 0.75, trial: fill, hasFloor: true },
    { work: '14-field form and submit', target: 0.75, trial: form, hasFloor: true },
    { work: 'First look at a long article', target: 0.25, trial: firstLook('article', 'Programming FAQ') },
    { work: 'First look at a large grid', target: 0.25, trial: firstLook('grid', 'Details') },
    { work: 'Refusing a covered target', target: 0.9, trial: refusal },
    { work: 'Navigate and observe', target: 0.75, trial: navigation, hasFloor: true },
    { work: 'Screenshot', target: 1.1, trial: screenshot, hasFloor: true },
  ];
}

/** From starting the MCP server to its first look at a page. The peers launch a browser; the one of Reins is running. */
export function startRow(pages) {
  async function trial({ start }) {
    const visit = pages.visit('small');
    let tool = null;
    const ms = await timed(async () => {
      tool = await start(visit.url);
    });
    await tool.close();
    return tool.seen.includes('Add one') ? ms : undefined;
  }
  return { work: 'Start to first observation', target: 0.5, trial };
}
