import { quote } from '../../runtime/common/quote.ts';
import type { Named } from '../../runtime/protocol/target.ts';
import { type Meaning, mayBeTicking, meaningOf, shiftOf } from './meaning.ts';
import { PageRefusal } from './refusal.ts';
import { collapse } from './see/name.ts';
import { isSecret, maskText } from './see/secrets.ts';

const REMEMBERED = 20_000;

const shown = new Map<number, { element: WeakRef<Element>; meaning: Meaning }>();
const latestIds = new WeakMap<Element, number>();
let lastId = 0;

/** An element keeps its id for as long as it keeps its meaning. */
export function idFor(element: Element, now = meaningOf(element)): number {
  const latest = latestIds.get(element) ?? 0;
  const before = shown.get(latest)?.meaning;
  const id = before && !shiftOf(element, before, now) ? latest : ++lastId;
  latestIds.set(element, id);
  shown.delete(id);
  shown.set(id, { element: new WeakRef(element), meaning: now });
  if (shown.size > REMEMBERED) shown.delete(shown.keys().next().value as number);
  return id;
}

/** Refuses an element that is gone, or that now stands for something else. */
export function elementFor(id: number): Element {
  const entry = shown.get(id);
  const element = entry?.element.deref();
  if (!entry || !element?.isConnected) {
    throw new PageRefusal('STALE_REF', 'It is no longer on the page. Observe again.');
  }
  const now = meaningOf(element);
  const shift = shiftOf(element, entry.meaning, now);
  if (!shift) return element;
  const what =
    shift === 'name' ? `It is now ${now.role} ${quote(now.name, 80)}` : 'Its row or group now shows something else';
  throw new PageRefusal('STALE_REF', `${what}. Observe again.`, {
    passing: shift === 'name' && mayBeTicking(element, entry.meaning.name, now.name),
  });
}

/** An element as the model is told of it. One with no name goes by its text. */
export function named(element: Element): Named {
  const meaning = meaningOf(element);
  const isField = element.matches('textarea, select, [contenteditable], html, body') || isSecret(element);
  const text = (): string => maskText(collapse(((element as HTMLElement).innerText ?? '').slice(0, 300)));
  const name = meaning.name || (isField ? '' : text());
  return { role: meaning.role, name, handle: { document: reinsSentinel.document, id: idFor(element, meaning) } };
}
