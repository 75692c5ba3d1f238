// A code or a number that is split over a row of small inputs.
import { lineageOf } from '../effects/unmarked.ts';
import type { Reading } from '../effects/verdict.ts';
import { isRendered } from '../see/visibility.ts';
import { readText } from './values.ts';

const LONGEST_PART = 6;
const WIDEST_BOX = 90;
const MOST_BOXES = 12;

function isBox(input: HTMLInputElement): boolean {
  if (!/^(?:text|tel|number|password)$/.test(input.type)) return false;
  return input.maxLength > 0 ? input.maxLength <= LONGEST_PART : input.offsetWidth <= WIDEST_BOX;
}

/** This field and the boxes that follow it in its row. Just the field, if it is no such box. */
export function boxesFrom(field: Element): Element[] {
  if (!(field instanceof HTMLInputElement) || !isBox(field)) return [field];
  let boxes = [field];
  // The boxes may come in groups, each with a wrapper of its own.
  for (const holder of lineageOf(field).slice(1, 5)) {
    const inputs = [...holder.querySelectorAll('input')];
    if (inputs.length > 4 * MOST_BOXES || holder.matches('tr, [role=row]')) break;
    const following = inputs.slice(inputs.indexOf(field)).filter(isRendered);
    const end = following.findIndex((input) => !isBox(input) || !isLevel(input, field));
    boxes = following.slice(0, end < 0 ? MOST_BOXES : end);
  }
  return boxes.length > 0 ? boxes : [field];
}

function isLevel(box: HTMLInputElement, first: HTMLInputElement): boolean {
  const isOfOneCharacter = box.maxLength === 1 && first.maxLength === 1;
  return isOfOneCharacter || Math.abs(box.getBoundingClientRect().top - first.getBoundingClientRect().top) < 8;
}

/** Whether the first box holds the text, or the first few hold it between them. */
export function readBoxes(boxes: Element[], text: string): Reading {
  const alone = readText(boxes[0] as Element, text);
  if (alone.holds) return alone;
  const bare = (written: string): string => written.replace(/[\s()/.-]/g, '').toLowerCase();
  let joined = '';
  for (const [index, box] of boxes.entries()) {
    joined += (box as HTMLInputElement).value;
    if (index > 0 && bare(joined) === bare(text)) return { holds: true, detail: [`it fills ${index + 1} boxes`] };
  }
  const isSpread = joined !== (boxes[0] as HTMLInputElement).value;
  return isSpread ? { holds: false, detail: ['the boxes do not hold what was given'] } : alone;
}
