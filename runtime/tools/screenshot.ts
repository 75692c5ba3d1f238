import { saveScreenshot } from '../client/screenshots.ts';
import { quote } from '../common/quote.ts';
import type { Area } from '../protocol/seeing-link.ts';
import type { ArgumentsOf } from '../protocol/tools/tools.ts';
import { counted, fitting, headerOf } from './observe/lines.ts';
import { readableTab } from './observe/look.ts';
import type { Call } from './shared/call.ts';
import type { LeasedTab } from './shared/leased-tab.ts';
import type { Reply } from './shared/reply.ts';

const LEGEND_BYTES = 3000;

export async function run(call: Call, args: ArgumentsOf<'browser_screenshot'>): Promise<Reply> {
  const tab = await readableTab(call, args.tab);
  tab.askLate();
  const framing = {
    target: args.target === undefined ? undefined : tab.target(args.target),
    fullPage: Boolean(args.fullPage),
  };
  const controls = args.labels && !args.grid ? await tab.send('see.controls', framing) : undefined;
  const labels =
    controls &&
    Object.fromEntries(controls.map((named) => [`${named.handle.document}/${named.handle.id}`, tab.ref(named)]));
  const { picture, area, cut, blackedOut, secrets } = await tab.send('see.screenshot', {
    ...framing,
    labels,
    grid: Boolean(args.grid),
  });
  const lines = [
    headerOf(tab),
    cut && `note: only the first ${area.height} px of its height.`,
    blackedOut.length > 0 &&
      `note: blacked out, as not allowed: frames from ${[...new Set(blackedOut)].slice(0, 5).join(', ')}.`,
    secrets > 0 && `note: blacked out: ${counted(secrets, 'secret')}.`,
  ].filter((line) => line !== false);
  if ('rows' in picture)
    return { lines: [...lines, ...gridLines(tab, `${args.target} ${args.fullPage}`, area, picture)] };

  const path = await saveScreenshot(call.access.home, picture);
  const legend = (controls ?? []).map((named) => `${named.role} ${quote(named.name, 60)} [${tab.ref(named)}]`);
  lines.push(
    `note: ${picture.width}x${picture.height} image of ${describe(area)}.`,
    ...fitting(legend, LEGEND_BYTES),
    `saved: ${path}`,
  );
  return { lines, image: { ...picture, path } };
}

function describe({ x, y, width, height }: Area): string {
  return `the ${width}x${height} px from point ${x},${y}`;
}

const createLastGrid = (): { of?: string; rows: string[] } => ({ rows: [] });

/** The whole grid the first time, and afterwards the cells that changed, unless that would be longer. */
function gridLines(
  tab: LeasedTab,
  subject: string,
  area: Area,
  { rows, colours }: { rows: string[]; colours: Record<string, string> },
): string[] {
  const last = tab.memory(createLastGrid);
  const of = `${tab.url} ${subject} ${area.width}x${area.height}`;
  const previous = last.of === of ? last.rows : undefined;
  Object.assign(last, { of, rows });
  const columns = rows[0]?.length ?? 1;
  const legend = Object.entries(colours)
    .map(([letter, colour]) => `${letter}=${colour}`)
    .join(', ');
  const changed = rows.flatMap((row, y) =>
    [...row].flatMap((letter, x) => (previous?.[y]?.[x] === letter ? [] : `${x},${y}=${letter}`)),
  );
  if (changed.length === 0) return ['grid: no cell changed.'];
  if (previous && changed.join(' ').length < rows.join('\n').length) {
    return [`grid: ${counted(changed.length, 'cell')} changed (column,row from 0); ${legend}`, changed.join(' ')];
  }
  const cell = `${+(area.width / columns).toFixed(1)}x${+(area.height / rows.length).toFixed(1)}`;
  return [`grid: ${columns}x${rows.length} cells of ${cell} px over ${describe(area)}; ${legend}`, ...rows];
}
