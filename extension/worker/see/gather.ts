import { FRAME_MARK } from '../../../runtime/common/element-line.ts';
import { maskUrl } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { describeFrame, type UnreadFrame } from '../../../runtime/common/unread.ts';
import type { Findings, Query, SeenLine, Selection } from '../../../runtime/protocol/seeing-link.ts';
import type { Reading } from '../../page/see/markdown.ts';
import type { Frame } from '../frames.ts';
import { toTop } from '../locate.ts';
import { inSubframes, orNothing } from './subframes.ts';

// Each of these reads a document and then the frames in it.

const LIBRARIES = 'reader.js';
const FRAME_MS = 10_000;
const MAX_MARKDOWN = 2_000_000;

export async function search(frame: Frame, query: Query, region?: number): Promise<Findings> {
  if ('pattern' in query) await frame.tab.whileHeld(() => frame.load(LIBRARIES));
  const found = await frame.call('search', { query, region });
  const matches = await Promise.all(
    found.matches.map(async ({ lines, score, point, away }) => ({
      lines: lines.map((line) => ({ ...line, document: frame.document })),
      score,
      where: point ? await pointOnPage(frame, point) : away,
    })),
  );
  const { total, complete, undrawn, loading, slots } = found;
  const findings: Findings = { matches, total, complete, undrawn, loading, unread: [] };
  const inner = await inSubframes(
    frame,
    slots.map(({ slot }) => slot),
    FRAME_MS,
    (child) => search(child, query),
  );
  for (const [index, { value: part, unread }] of inner.entries()) {
    if (unread) {
      findings.unread.push(unread);
      continue;
    }
    findings.matches.push(...part.matches.map((match) => ({ ...match, where: slots[index]?.away ?? match.where })));
    findings.total += part.total;
    findings.complete &&= part.complete;
    findings.undrawn.push(...part.undrawn);
    findings.unread.push(...part.unread);
  }
  return findings;
}

async function pointOnPage(frame: Frame, point: { x: number; y: number }): Promise<string | undefined> {
  const top = frame.parent ? await orNothing(toTop(frame, point), 1000) : point;
  return top && `at ${Math.round(top.x)},${Math.round(top.y)}`;
}

export async function markdown(
  frame: Frame,
  request: { region?: number; article?: boolean },
): Promise<Reading & { unread: UnreadFrame[] }> {
  await frame.tab.whileHeld(() => frame.load(LIBRARIES));
  if (!frame.parent && request.region === undefined) await frame.call('awaitReveal');
  const reading = await frame.call('markdown', request);
  // Text and the slots of frames take turns.
  const pieces = reading.markdown.split(FRAME_MARK);
  const slots = pieces.filter((_, index) => index % 2 === 1).map(Number);
  const inner = await inSubframes(frame, slots, FRAME_MS, (child) => markdown(child, {}));
  for (const [index, { value, unread }] of inner.entries()) {
    pieces[2 * index + 1] = unread ? `[frame: ${describeFrame(unread)}]` : value.markdown;
  }
  const whole = pieces.join('');
  return {
    ...reading,
    markdown: whole.slice(0, MAX_MARKDOWN),
    complete: reading.complete && whole.length <= MAX_MARKDOWN && inner.every(({ value }) => value?.complete ?? true),
    undrawn: [...reading.undrawn, ...inner.flatMap(({ value }) => value?.undrawn ?? [])],
    unread: inner.flatMap(({ value, unread }) => unread ?? value.unread),
  };
}

export async function extract(
  frame: Frame,
  request: { css: string; attribute?: string; region?: number },
): Promise<Selection> {
  const { slots, ...own } = await frame.call('extract', request);
  const inner = await inSubframes(frame, slots, FRAME_MS, (child) => extract(child, { ...request, region: undefined }));
  const parts = [own, ...inner.flatMap(({ value }) => value ?? [])];
  return {
    count: parts.reduce((sum, { count }) => sum + count, 0),
    matches: parts.flatMap(({ matches }) => matches),
    undrawn: parts.flatMap(({ undrawn }) => undrawn),
    unread: inner.flatMap(({ value, unread }) => unread ?? value.unread),
  };
}

export async function frameTree(frame: Frame, depth = 0): Promise<SeenLine[]> {
  const boxes = await frame.call('frameBoxes');
  const inner = await inSubframes(
    frame,
    boxes.map(({ slot }) => slot),
    FRAME_MS,
    (child) => frameTree(child, depth + 1),
  );
  return inner.flatMap(({ frame: child, value, unread }, index) => {
    const { id, name = '', box } = boxes[index] ?? {};
    const state = unread ? describeFrame(unread) : quote(maskUrl(child.url), 200);
    const marks = box ? state : `${state} hidden`;
    return [{ document: frame.document, key: '', depth, role: 'iframe', name, id, marks }, ...(value ?? [])];
  });
}
