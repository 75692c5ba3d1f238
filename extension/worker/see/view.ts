import { costOf } from '../../../runtime/common/element-line.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { describeFrame } from '../../../runtime/common/unread.ts';
import type { SeenLine, Since, Unfinished, View } from '../../../runtime/protocol/seeing-link.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { Look, LookRequest } from '../../page/see/look.ts';
import type { Frame } from '../frames.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { startOf } from '../locate.ts';
import { revealListeners } from './listeners.ts';
import { type FrameResult, inSubframes, shownOrigin } from './subframes.ts';

interface ViewRequest extends Pick<LookRequest, 'budget' | 'dom' | 'outline' | 'screenOnly'> {
  target?: Target;
  unfinished?: Unfinished[];
  since?: Record<string, Since>;
  quick?: boolean;
}

interface Part {
  lines: SeenLine[];
  unfinished: Unfinished[];
  look: Look;
}

const FRAME_MS = 2500;
const MAX_FRAME_DEPTH = 8;
const LEAST_BUDGET = 800;
const FRAME_MARK_BYTES = 14;

const bytesIn = (lines: SeenLine[]): number =>
  lines.reduce((sum, line) => sum + costOf(line, line.id !== undefined), 0);

/** What a frame's line says of its document. */
function frameMarks({ frame, value, unread }: FrameResult<Part | undefined>): string {
  if (unread) return describeFrame(unread);
  return value ? shownOrigin(frame) : `${shownOrigin(frame)} nested too deep: observe it by its ref`;
}

/** About how many of the frames in a window may be read. The others need no share of its bytes. */
async function readableAmong(parent: Frame, count: number): Promise<number> {
  if (count <= 1) return 1;
  const { frames } = parent.tab;
  const isChild = (frame: Frame): boolean => frame.parent === parent;
  const known = frames.known.filter(isChild);
  const children = known.length >= count ? known : (await frames.all()).filter(isChild);
  return Math.max(1, Math.min(count, children.filter(({ allowed }) => allowed).length));
}

/** One window of a tab, with each frame's lines under the frame's own. */
export async function view(tab: LeasedTab, request: ViewRequest): Promise<View> {
  const { budget, dom, since, outline, screenOnly } = request;
  const top = await tab.frames.top();
  const { document } = top;
  const [listenersKnown] = request.quick
    ? [true]
    : await Promise.all([revealListeners(tab, top), top.allowed && tab.whileHeld(() => top.wake())]);
  const looks: View['looks'] = {};

  async function lookInto(frame: Frame, asked: LookRequest, nesting = 0): Promise<Part> {
    const look = await frame.call('look', {
      ...asked,
      since: since && (since[frame.document] ?? { stamp: 0, known: [] }),
    });
    looks[frame.document] = { stamp: look.stamp, scroll: look.scroll, gone: look.gone ?? [] };
    const lines: SeenLine[] = look.lines.map(({ slot: _, ...line }) => ({ ...line, document: frame.document }));
    const holders = look.lines.flatMap(({ slot }, index) =>
      slot === undefined ? [] : [{ slot, line: lines[index] as SeenLine }],
    );
    const spare = asked.budget - bytesIn(lines) - (look.outline?.bytes ?? 0) - FRAME_MARK_BYTES * holders.length;
    const share = Math.max(since ? LEAST_BUDGET : 0, spare / (await readableAmong(frame, holders.length)));
    const results = await inSubframes(
      frame,
      holders.map(({ slot }) => slot),
      FRAME_MS,
      async (child, index) => {
        const depth = (holders[index]?.line.depth ?? 0) + 1;
        return nesting < MAX_FRAME_DEPTH ? lookInto(child, { budget: share, dom, depth }, nesting + 1) : undefined;
      },
    );
    const inner = new Map<SeenLine, Part>();
    for (const [index, { line }] of holders.entries()) {
      const result = results[index] as FrameResult<Part | undefined>;
      line.marks = `${line.marks} ${frameMarks(result)}`.trim();
      if (result.frame?.allowed) line.holds = result.frame.document;
      if (result.value) inner.set(line, result.value);
    }
    const shown = [...(asked.shown ?? []), ...lines.map(({ key }) => key)];
    const rest = look.resume ? [{ document: frame.document, region: asked.region, resume: look.resume, shown }] : [];
    return {
      look,
      lines: lines.flatMap((line) => [line, ...(inner.get(line)?.lines ?? [])]),
      unfinished: [...lines.flatMap((line) => inner.get(line)?.unfinished ?? []), ...rest],
    };
  }

  if (request.unfinished) {
    const lines: SeenLine[] = [];
    let unfinished = request.unfinished;
    let folded = false;
    for (let next = unfinished[0]; next && budget - bytesIn(lines) > LEAST_BUDGET; next = unfinished[0]) {
      const frame = await tab.frames.byDocument(next.document);
      if (!frame && next.document === request.unfinished.at(-1)?.document && lines.length === 0) {
        throw new Refusal('STALE_REF', 'That cursor is from a page that has gone. Observe again without it.');
      }
      const part = frame?.allowed
        ? await lookInto(frame, { ...next, budget: budget - bytesIn(lines), dom, depth: 0 })
        : undefined;
      lines.push(...(part?.lines ?? []));
      unfinished = [...(part?.unfinished ?? []), ...unfinished.slice(1)];
      folded ||= Boolean(part?.look.folded);
      if (part?.unfinished.length) break;
    }
    return { document, lines, unfinished, looks, departed: [], folded, large: false, outlined: false };
  }

  const { frame, region } = await startOf(tab, request.target);
  const firstRequest = { budget, dom, region, outline, screenOnly, depth: 0 };
  let first = await lookInto(frame, firstRequest);
  if (first.look.loading && !request.quick) {
    await frame.call('awaitReveal');
    first = await lookInto(frame, firstRequest);
  }
  const { look, ...part } = first;
  const asked = Object.keys(since ?? {});
  const alive = await Promise.all(asked.map((each) => each in looks || tab.frames.byDocument(each)));
  return {
    ...part,
    document,
    looks,
    departed: asked.filter((_, index) => !alive[index]),
    folded: Boolean(look.folded),
    large: Boolean(look.large),
    outlined: Boolean(look.outlined),
    outline: look.outline && {
      ...look.outline,
      entries: look.outline.entries.map((entry) => ({ ...entry, document })),
    },
    left: look.left,
    loading: look.loading,
    listenersUnknown: !listenersKnown,
  };
}
