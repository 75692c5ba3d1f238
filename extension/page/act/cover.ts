import type { Withheld } from '../../../runtime/protocol/acting-link.ts';
import { isCalm } from '../effects/ambient.ts';
import { allWatches } from '../effects/causes.ts';
import { isChanging } from '../effects/changing.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { isDestructive, says } from '../risk/wording.ts';
import { isCookieNotice, takesClosingForConsent } from '../see/cookie-notice.ts';
import { collapse, nameOf } from '../see/name.ts';
import { isControl } from '../see/role.ts';
import { allRoots, closestOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';

const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
const DECLINE =
  /^(?:(?:reject|decline|refuse|deny)(?: all| optional| non-essential| additional)?(?: cookies)?|(?:(?:use|accept|allow) )?(?:only )?(?:strictly )?(?:necessary|essential|required)(?: cookies)?(?: only)?|continue without accepting|(?:i )?do not (?:accept|agree|consent)|(?:全部)?拒绝(?:全部|所有)?|仅(?:接受|使用)?必要.*|alle ablehnen|ablehnen|tout refuser|refuser|rechazar(?: todo)?)$/i;
const CLOSE =
  /^(?:[×✕✖x]|(?:close|dismiss)(?: (?:this |the )?(?:ad|banner|dialog|message|modal|notice|notification|offer|overlay|popup|window))?|no,? thanks?(?: you)?|not now|maybe later|skip|关闭|以后再说|暂不|不了|跳过)$/i;
const LEAVES_OR_CHECKS_OUT = /\b(?:payment|checkout|(?:sign|log) ?(?:out|off))\b|退出|注销/i;

/** An overlay whose look has not changed for this long is staying. */
const STEADY_MS = 100;
/** An overlay may take this long to start leaving after a step. */
const AFTER_STEP_MS = 500;

const looks = new WeakMap<Element, { look: string; since: number }>();

export function fillsTheView(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= 0.9 * innerWidth && height >= 0.9 * innerHeight && getComputedStyle(element).position === 'fixed';
}

function controlsIn(layer: Element): Element[] {
  const all = allRoots(layer).flatMap((root) => [...root.querySelectorAll('*')].slice(0, 1500));
  return all.filter((element) => isControl(element) && isSeen(element));
}

/** The whole overlay that a hit belongs to. A bare backdrop stands for the dialog or banner beside it. */
function layerOf(element: Element, hit: Element): Element {
  const apart = lineageOf(hit).filter((each) => !closestOf(element, (ancestor) => ancestor === each));
  const isLifted = (each: Element): boolean => getComputedStyle(each).position !== 'static';
  const layer = apart.find((each) => each.matches(DIALOG)) ?? apart.findLast(isLifted) ?? hit;
  const inner = [...layer.querySelectorAll(DIALOG)].find(isSeen);
  if (inner || layer.textContent.trim() || !fillsTheView(layer)) return inner ?? layer;
  const beside = [layer.nextElementSibling, layer.previousElementSibling].filter((each) => each && isLifted(each));
  const candidates = [...document.querySelectorAll(DIALOG), ...(beside as Element[])];
  return candidates.find((each) => isSeen(each) && !each.contains(element)) ?? layer;
}

function closerOf(layer: Element): Withheld['closer'] {
  const controls = controlsIn(layer).map((control) => ({
    control,
    name: collapse(nameOf(control)).replace(/[.!。]$/, ''),
  }));
  const isWeighty = (name: string): boolean =>
    isDestructive(name) || says(name, 'pay') || LEAVES_OR_CHECKS_OUT.test(name);
  if (controls.some(({ name }) => isWeighty(name))) return undefined;
  const declining = controls.filter(({ name }) => DECLINE.test(name));
  const closing = controls.find(({ name }) => CLOSE.test(name));
  const answer = declining[0] ?? (takesClosingForConsent(layer) ? undefined : closing);
  // Once the agent has worked in an overlay, answering it is the agent's business.
  const isUntouched = !allWatches().some(({ target, reached }) => reached && lineageOf(target).includes(layer));
  if (answer && isUntouched && isCookieNotice(layer, answer.name))
    return { control: named(answer.control), consent: true };
  return closing && { control: named(closing.control), consent: false };
}

/** Scripts fade and slide an overlay out with no animation to ask about, so its look is compared between tries. */
function mayBeLeaving(hit: Element): boolean {
  const now = performance.now();
  if (allWatches().some(({ reached }) => reached && now - reached < AFTER_STEP_MS)) return true;
  // No script has changed it, so there is nothing to wait for. Changes in a shadow tree may go unseen.
  const isUntouched = isCalm(STEADY_MS) && !allWatches().some((watch) => watch.hasJustTouched(hit));
  if (isUntouched && hit.getRootNode() === document) return false;
  const { x, y, width, height } = hit.getBoundingClientRect();
  const look = [x, y, width, height, ...lineageOf(hit).map((each) => getComputedStyle(each).opacity)].join();
  const before = looks.get(hit);
  const since = before?.look === look ? before.since : now;
  looks.set(hit, { look, since });
  return now - since < STEADY_MS;
}

/** A hint that is drawn over its field, or a link that is drawn over a card. */
function mayStandFor(element: Element, layer: Element): boolean {
  const { role, name } = named(layer);
  const holder = (layer as HTMLElement).offsetParent;
  return (
    /^(?:link|clickable)$/.test(role) && name !== '' && holder !== document.body && Boolean(holder?.contains(element))
  );
}

export function coveredBy(element: Element, hit: Element): PageRefusal {
  const layer = layerOf(element, hit);
  const closer = closerOf(layer);
  const advice = mayStandFor(element, layer)
    ? ' If it belongs to the target, click it instead.'
    : ' Deal with that first.';
  const next = closer ? [' Close it with ', closer.control, ', or pass dismiss.'] : [advice];
  const passing = mayBeLeaving(hit) || (!closer?.consent && isChanging());
  return new PageRefusal('COVERED', [named(layer), ' lies over it.', ...next], {
    target: named(element),
    closer,
    passing,
  });
}
