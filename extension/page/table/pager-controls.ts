// Tells what a control near a table does, and whether it is surely part of the table's pager.
import { submits } from '../risk/markup.ts';
import { hasAtMost, learnHandler } from '../see/handlers.ts';
import { collapse } from '../see/name.ts';
import { isControl } from '../see/role.ts';
import { isDisabled } from '../see/state.ts';
import { styleOf } from '../see/still.ts';
import { closestOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';
import { BACK, FIRST, LOAD_MORE, MAYBE_MORE, NEXT, NEXT_PAGE, PREVIOUS, plainLabel, STEPS_OTHERWISE } from './words.ts';

export type Purpose = 'next page' | 'next' | 'more' | 'maybe more' | 'previous' | 'first';

export const PRESSABLE = 'a, button, input[type=button], input[type=submit], [role=button], [role=link], [onclick]';
const PAGER = /pagina|pager|paging|page-?(?:nav|link|numbers|list|bar|controls)|\bpages\b|分页/i;
const WIZARD = /wizard|stepper|\bsteps?\b|checkout/i;
const OFF = /(?<!not-)disabled|inactive/i;
const CURRENT = /(?<![a-z])(?:active|current|selected|this-page)/i;

const classOf = (element: Element | null): string => element?.getAttribute('class') ?? '';
const labelsOn = (element: Element): string => `${classOf(element)} ${element.id} ${element.ariaLabel ?? ''}`;

export function shownLabelOf(element: Element): string {
  return collapse(element instanceof HTMLInputElement ? element.value : element.textContent.slice(0, 200));
}

function purposeOfWords(label: string): Purpose | undefined {
  const words = plainLabel(label);
  if (NEXT_PAGE.test(words)) return 'next page';
  if (LOAD_MORE.test(words)) return 'more';
  if (NEXT.test(words)) return 'next';
  if (PREVIOUS.test(words)) return 'previous';
  if (FIRST.test(words)) return 'first';
  return MAYBE_MORE.test(words) ? 'maybe more' : undefined;
}

/** For a control that shows only an arrow, or words of a language that is not known here. */
function purposeOfMarkup(control: Element, label: string): Purpose | undefined {
  const relation = control.getAttribute('rel') ?? '';
  const parts = [control, ...control.querySelectorAll('*'), control.parentElement?.closest('li') ?? control];
  const marks = parts.map((part) => `${labelsOn(part)} ${part.getAttribute('data-testid') ?? ''}`).join(' ');
  const words = marks
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  if (/\bjump\b|\bquick|\blast\b|\bdouble\b|\bchevrons\b/.test(words) && !relation) return undefined;
  if (/\bload[- ]?more\b/.test(words)) return 'more';
  if (/\bnext\b/.test(`${relation} ${words}`) || /^[>›→▶►❯⟩＞]$/.test(label)) return 'next';
  if (/\bprev(?:ious)?\b/.test(`${relation} ${words}`) || /^[<‹←◀◄❮⟨＜]$/.test(label)) return 'previous';
  if (label === '' && /(?:chevron|angle|arrow|caret)[- ](?:right|forward)/.test(words)) return 'next';
  if (label === '' && /(?:chevron|angle|arrow|caret)[- ](?:left|back)/.test(words)) return 'previous';
  if (!pagerAround(control)) return /^(?:»|>>|[⇒⇨➔➜➡⏵⏩])/.test(label) ? 'maybe more' : undefined;
  // Beside a single arrow, a double one leads to the end.
  const hasSingle = /[>›]/.test(pagerAround(control)?.textContent.replace('>>', '') ?? '');
  if (/^(?:»|>>)$/.test(label) && !hasSingle) return 'next';
  return /^(?:«|<<)$/.test(label) || BACK.test(plainLabel(label)) ? 'previous' : undefined;
}

export function purposeOf(control: Element): Purpose | undefined {
  const label = shownLabelOf(control);
  const titled = control.closest('li[title]') ?? control;
  const names = [control.ariaLabel, titled.getAttribute('title'), control.querySelector('img')?.alt, label];
  const stated = names.flatMap((name) => (name ? (purposeOfWords(name) ?? []) : []));
  const isOwnPage = control.matches('[rel=next]') && whereLeads(control) === 'page';
  if (stated[0]) return stated[0] === 'maybe more' && isOwnPage ? 'next' : stated[0];
  if (names.some((name) => STEPS_OTHERWISE.test(plainLabel(name ?? '')))) return undefined;
  // "Next step" has the class `next` too, and a page's number may have `rel="next"`.
  const hasOtherWords = /\p{L}{2}|\d/u.test(label) && !pagerAround(control) && !control.matches('[rel=next]');
  return hasOtherWords || /^\d+$/.test(label) ? undefined : purposeOfMarkup(control, label);
}

export function isMarkedOff(control: Element): boolean {
  const wrapper = control.parentElement?.childElementCount === 1 ? control.parentElement : null;
  const { pointerEvents, cursor } = styleOf(control);
  if (isDisabled(control) || control.hasAttribute('disabled') || pointerEvents === 'none') return true;
  if (!isRendered(control)) return true;
  // A class such as `disabled:opacity-50` applies only while the control is off.
  const classes = [...control.classList, ...(wrapper?.classList ?? [])].filter((name) => !name.includes(':'));
  return classes.some((name) => OFF.test(name)) || cursor === 'not-allowed';
}

/** Where a control is off, a pager may also show its words as plain text. */
export function isOff(control: Element): boolean {
  learnHandler(control);
  return isMarkedOff(control) || (!isControl(control) && styleOf(control).cursor !== 'pointer');
}

export function isCurrent(number: Element): boolean {
  const item = number.parentElement?.childElementCount === 1 ? number.parentElement : number;
  const says = (each: Element): boolean =>
    (each.ariaCurrent ?? 'false') !== 'false' ||
    [...each.classList].some((name) => !name.includes(':') && CURRENT.test(name));
  return says(number) || says(item);
}

/** The outermost small block around a control that its markup calls a pager. */
export function pagerAround(control: Element): Element | undefined {
  let pager: Element | undefined;
  for (let each: Element | null = control; each && hasAtMost(150, each); each = each.parentElement) {
    if (each.querySelector('table, [role=row]') || each === document.body) break;
    if (each !== control && PAGER.test(labelsOn(each))) pager = each;
  }
  return pager;
}

/**
 * `page`: this address, but for its page number or query. `numbered`: the same but for a number that may as well be a
 * record's, as in /orders/124. `elsewhere`: another document.
 */
export function whereLeads(control: Element): 'page' | 'numbered' | 'elsewhere' | 'other site' | undefined {
  const href = control instanceof HTMLAnchorElement ? control.getAttribute('href') : null;
  const url = href === null || /^(?:#[^/=]*$|javascript:)/.test(href) ? null : URL.parse(href, document.baseURI);
  if (!url) return undefined;
  const here = new URL(location.href);
  if (url.origin !== here.origin) return 'other site';
  const pathOf = ({ pathname, hash }: URL): string =>
    (pathname + (hash.startsWith('#/') ? hash : '').replace(/\?.*/, ''))
      .replace(/\.\w+$|\/$/, '')
      .replace(/[/_-](?:page|p|index)[/_-]?\d+$|\/index$/, '');
  const [path, ownPath] = [pathOf(url), pathOf(here)];
  if (path === ownPath) return url.searchParams.get('id') === here.searchParams.get('id') ? 'page' : 'numbered';
  const withoutNumber = (text: string): string => text.replace(/[/_-]?\d+$/, '');
  return withoutNumber(path) === withoutNumber(ownPath) ? 'numbered' : 'elsewhere';
}

/** It posts a form in which something can be entered, as the "Next page" of a survey does. */
export function sendsFields(control: Element): boolean {
  const form = control.closest('form');
  const fields = 'textarea, input:not([type=hidden], [type=submit], [type=button])';
  return (
    form?.getAttribute('method')?.toLowerCase() === 'post' && submits(control) && form.querySelector(fields) !== null
  );
}

/** A bare "Next" may send a form, or go on to the next step of one. */
export function mayBeStep(control: Element): boolean {
  const form = control.closest('form');
  if (form && (submits(control) || form.querySelector('[required]'))) return true;
  if (closestOf(control, (each) => WIZARD.test(labelsOn(each)))) return true;
  const headings = [...document.querySelectorAll('h1, h2, h3, legend, [class*=step]')].slice(0, 50);
  const namesStep = headings.some(({ textContent }) => /\bstep \d|第.步/i.test(textContent.slice(0, 200)));
  return namesStep || document.querySelector('[aria-current=step]') !== null;
}
