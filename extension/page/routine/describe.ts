// Says what a step's target means, so that a routine can find it again. It runs with every step, so it stays cheap.
import type { Description } from '../../../runtime/protocol/meaning.ts';
import { elementFor } from '../refs.ts';
import { isCookieNotice } from '../see/cookie-notice.ts';
import { hasAtMost } from '../see/handlers.ts';
import { accessibleNameOf } from '../see/name.ts';
import { Pace } from '../see/pace.ts';
import { roleOf } from '../see/role.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { styleOf, whileStill } from '../see/still.ts';
import { closestOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import {
  cellsIn,
  columnOf,
  dialogTitleOf,
  groupNameOf,
  isSame,
  isSameLink,
  labelOf,
  otherSiteOf,
  plain,
  rowOf,
  sectionOf,
  withoutCount,
} from './setting.ts';

const TIME_MS = 40;
/** A list's first rows show which of its columns tell rows apart. */
const MAX_ALIKE = 30;
const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider'];
const STABLE_ATTRIBUTES = ['data-testid', 'name', 'id', 'type', 'class'];

function alikeOf(element: Element, role: string, name: string): Element[] {
  const pace = new Pace(TIME_MS);
  const text = element.textContent.trim();
  const alike: Element[] = [];
  for (const other of (element.getRootNode() as ParentNode).querySelectorAll(CSS.escape(element.localName))) {
    if (alike.length >= MAX_ALIKE || pace.isOver) break;
    if (other === element || other.childElementCount !== element.childElementCount) continue;
    if (other.textContent.trim() !== text || roleOf(other) !== role || isSameLink(element, other)) continue;
    if (isSame(labelOf(other, role), name) && isSeen(other)) alike.push(other);
  }
  return alike;
}

/** CSS that this element matches and none of `others` does. */
function selectorOf(element: Element, others: Element[]): string | undefined {
  const tag = CSS.escape(element.localName);
  return STABLE_ATTRIBUTES.flatMap((attribute) => {
    const value = element.getAttribute(attribute);
    if (!value || value.length > 100 || maskText(value) !== value) return [];
    if (attribute === 'class') return [...element.classList].map((name) => `${tag}.${CSS.escape(name)}`);
    return `${tag}[${attribute}=${JSON.stringify(value.replace(/\s/g, ' '))}]`;
  }).find((selector) => element.matches(selector) && !others.some((other) => other.matches(selector)));
}

function answersCookies(element: Element, name: string): boolean {
  const isLayer = (each: Element): boolean =>
    each.matches('dialog, [role$=dialog]') || /fixed|sticky/.test(styleOf(each).position);
  const layer = closestOf(element, isLayer);
  return layer !== undefined && hasAtMost(300, layer) && isCookieNotice(layer, name);
}

function describe(element: Element): Description {
  const role = roleOf(element);
  const label = labelOf(element, role);
  const name = withoutCount(element, label);
  const dialog = dialogTitleOf(element);
  const group = groupNameOf(element);
  const section = sectionOf(element);
  const alike = alikeOf(element, role, label);
  const rivals = alike.filter((other) => dialogTitleOf(other) === dialog && groupNameOf(other) === group);

  const textsAround = (other: Element): string[] => {
    const around = rowOf(other, [element, ...alike.filter((each) => each !== other)]);
    return around ? cellsIn(around.group, other).map(({ text }) => plain(text)) : [];
  };
  const rivalTexts = new Map(rivals.map((other) => [other, textsAround(other)]));
  const row = rowOf(element, alike);
  const hasCells = row && (row.isItem || rivals.length > 0 || dialog !== undefined);
  const cells = (hasCells ? cellsIn(row.group, element) : [])
    .filter(
      ({ text, holder }) =>
        ![label, group ?? ''].some((own) => isSame(text, own)) && (row?.isItem || !holder.matches('input')),
    )
    .map(({ text, holder }) => ({
      text,
      column: columnOf(holder),
      isField: holder.matches('input'),
      telling: ![...rivalTexts.values()].some((texts) => texts.includes(plain(text))),
    }));
  const twins = rivals.filter(
    (other) => sectionOf(other) === section && cells.every(({ text }) => rivalTexts.get(other)?.includes(plain(text))),
  );

  const isNamedField = FIELD_ROLES.includes(role) && name !== '';
  const isBySection = rivals.length > 0 && !row?.isItem && rivals.every((other) => sectionOf(other) !== section);
  const needsSelector = twins.length > 0 || !accessibleNameOf(element, role);
  const selector = needsSelector ? selectorOf(element, twins) : undefined;
  return {
    role,
    name,
    dialog,
    group,
    section,
    leadsTo: otherSiteOf(element),
    selector,
    framed: window !== top || undefined,
    counted: name !== label || undefined,
    cells,
    inRow: rivals.length > 0 ? !isBySection : Boolean(row?.isItem) && !isNamedField,
    bySection: isBySection,
    hasTwin: twins.length > 0 && !selector,
    isSecret: isSecret(element),
    answersCookies: ['button', 'link'].includes(role) && answersCookies(element, name),
  };
}

export const describeMeaning = (id: number): Description => whileStill(() => describe(elementFor(id)));
