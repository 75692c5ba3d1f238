import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Area, Shot } from '../../../runtime/protocol/seeing-link.ts';
import type { Named, Target } from '../../../runtime/protocol/target.ts';
import type { Box } from '../../page/see/box.ts';
import type { Frame } from '../frames.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { revealListeners } from './listeners.ts';
import { asItIs, encode, isShapedLike, paint, scaleFor, toGrid } from './paint.ts';
import { type Blackout, blackouts, boxOnPage, type Stage, setStage, uncertain } from './scene.ts';
import { orNothing } from './subframes.ts';

interface ShotRequest {
  target?: Target;
  fullPage: boolean;
  grid?: boolean;
  labels?: Record<string, string>;
}

interface Framing {
  stage: Stage;
  /** The stage covers the whole page. */
  whole: boolean;
  area: Area;
  /** The area is not all on screen. */
  beyond: boolean;
  cut: boolean;
}

/** Past this, a page that is scaled to fit a model's limits cannot be read. */
const MAX_LENGTH = 10_000;
/** Chrome's debugging bar slides in just after a claim. */
const RESIZE_MS = 2000;

export async function controlsInShot(tab: LeasedTab, request: ShotRequest): Promise<Named[]> {
  const top = await tab.frames.top();
  try {
    await revealListeners(tab, top);
    const { stage, area } = await frame(tab, top, request, true);
    return stage.labels.filter(({ box }) => meets(box, area)).map(({ box: _, ...named }) => named);
  } finally {
    await liftVeils([top]);
  }
}

export async function screenshot(tab: LeasedTab, request: ShotRequest): Promise<Shot> {
  for (const deadline = performance.now() + RESIZE_MS; ; ) {
    const shot = await shoot(tab, request);
    if (shot) return shot;
    if (performance.now() > deadline)
      throw new Refusal(
        'UNSTABLE',
        'The window, or a secret that must be blacked out, keeps moving. Try again when the page is still, or use browser_observe.',
      );
  }
}

/** Nothing, if the window changed its size or a secret moved during the capture: the blackouts would then miss. */
async function shoot(tab: LeasedTab, request: ShotRequest): Promise<Shot | undefined> {
  const top = await tab.frames.top();
  let barred: Blackout[] = [];
  try {
    const { stage, whole, area, beyond, cut } = await frame(tab, top, request, Boolean(request.labels));
    const { viewport, visible } = stage;
    barred = await blackouts(tab, beyond ? 'required' : 'tried');
    const clip = { ...area, x: area.x + viewport.x, y: area.y + viewport.y, scale: scaleFor(area) };
    const { data } = await tab.cdp('Page.captureScreenshot', {
      format: 'png',
      optimizeForSpeed: true,
      ...(beyond && { clip, captureBeyondViewport: true }),
    });
    const captured = beyond ? area : visible;
    if (!isShapedLike(data, captured)) return undefined;
    requireStill(barred, await blackouts(tab));

    const frames = barred.filter(({ box }) => meets(box, area));
    const secretsOn = (measured: Stage): Box[] => measured.secrets.filter((box) => meets(box, area));
    const secrets = secretsOn(stage);
    if (stage.secrets.length > 0) {
      const after = await setStage(tab, top, { whole, labels: Boolean(request.labels) });
      if (JSON.stringify(secretsOn(after)) !== JSON.stringify(secrets)) return undefined;
    }
    const covers = [...frames.map(({ box }) => box), ...secrets];
    const labels = stage.labels.flatMap(({ handle, box }) => {
      const text = request.labels?.[`${handle.document}/${handle.id}`];
      return text ? [{ text, box }] : [];
    });
    const painted = (): Promise<OffscreenCanvas> => paint(data, captured, area, { covers, labels });
    const untouched = covers.length + labels.length === 0 && !request.target && asItIs(data, area);
    const picture = request.grid ? toGrid(await painted()) : untouched || (await encode(await painted()));
    return { area, cut, picture, blackedOut: frames.map(({ origin }) => origin), secrets: secrets.length };
  } finally {
    void liftVeils(barred.length > 0 ? await tab.frames.all() : [top]);
  }
}

async function frame(
  tab: LeasedTab,
  top: Frame,
  { target, fullPage, grid }: ShotRequest,
  labels: boolean,
): Promise<Framing> {
  const start = target ? await locate(tab, target) : { frame: top, id: undefined };
  const id = start.id ?? (grid && !fullPage ? await top.call('mainCanvas') : null);
  const box = id === null ? undefined : await boxOnPage(start.frame, await start.frame.call('boxToCapture', id));
  let stage = await setStage(tab, top, { whole: fullPage && !box, labels });
  const { viewport, visible, page } = stage;
  const screen = {
    left: visible.x,
    top: visible.y,
    right: visible.x + visible.width,
    bottom: visible.y + visible.height,
  };
  const limits = {
    left: -viewport.x,
    top: -viewport.y,
    right: page.width - viewport.x,
    bottom: page.height - viewport.y,
  };
  const wanted = box ?? (fullPage ? limits : screen);
  const x = Math.floor(wanted.left);
  const y = Math.floor(Math.max(wanted.top, limits.top));
  const width = Math.ceil(wanted.right) - x;
  const height = Math.ceil(wanted.bottom) - y;
  if (width < 1 || height < 1) throw new Refusal('NOT_VISIBLE', 'The target lies outside the page. Observe it again.');
  const area = {
    x,
    y,
    width: Math.min(width, box ? MAX_LENGTH : 2 * viewport.width),
    height: Math.min(height, MAX_LENGTH),
  };
  const beyond =
    x < screen.left - 1 || y < screen.top - 1 || x + width > screen.right + 1 || y + height > screen.bottom + 1;
  if (beyond && box) stage = await setStage(tab, top, { whole: true, labels });
  return { stage, whole: box ? beyond : fullPage, area, beyond, cut: height > MAX_LENGTH };
}

function meets({ left, top, right, bottom }: Box, { x, y, width, height }: Area): boolean {
  return left < x + width && right > x && top < y + height && bottom > y;
}

function requireStill(before: Blackout[], after: Blackout[]): void {
  const isIn = (list: Blackout[], { document, box }: Blackout): boolean =>
    list.some((other) => other.document === document && JSON.stringify(other.box) === JSON.stringify(box));
  const moved = after.find((each) => !isIn(before, each)) ?? before.find((each) => !isIn(after, each));
  if (moved) throw uncertain(moved.origin, 'it moved during the capture');
}

export async function liftVeils(frames: Frame[]): Promise<void> {
  await Promise.all(frames.filter(({ allowed }) => allowed).map((each) => orNothing(each.call('liftVeils'), 1000)));
}
