// Judges a press by the control's name, its markup and what stands around it.
import { nameOf } from '../see/name.ts';
import { closestOf } from '../see/tree.ts';
import { riskOfConsequences } from './consequences.ts';
import { isUnread } from './language.ts';
import {
  deleteOperationOf,
  isMarkedDangerous,
  isMarkedDismissing,
  isPrimary,
  isRed,
  methodOf,
  riskOfRequest,
  showsBin,
  submits,
  writes,
} from './markup.ts';
import { areaOf, buttonsIn, cluesOf, fieldsIn, type Press, proseOf, ROW, titleOf } from './surroundings.ts';
import { amountsIn, GRAVE, questionsIn, type Risk, riskOfOrder, says, UNREAD } from './wording.ts';

const NAVIGATION = 'nav, [role=navigation], [role=tablist], th, [role=columnheader]';
const SEARCH = 'search, [role=search], form:has([type=search], [name=q])';
const EDITOR = 'textarea, [contenteditable]:not([contenteditable=false])';
const LIST_INPUT = ':is(input, textarea):is([role=combobox], [aria-autocomplete=list])';
/** The most of its box's width that a chip takes. */
const CHIP_SHARE = 0.6;
/** A link with a longer name is a headline. */
const LINK_LENGTH = { words: 5, characters: 10 };

export async function riskOfPress(press: Press): Promise<Risk | null> {
  const { control, name } = press;
  if (isNavigation(press)) return null;
  const ordered = riskOfOrder(name);
  if (ordered) return ordered === 'deleting' && removesTrifle(press) ? null : ordered;
  if (declines(press) || says(name, 'negation')) return null;
  if (sendsMessage(press)) return 'publishing';
  if (methodOf(press) === 'delete') return riskOfRequest(press);
  if (says(name, 'harmless', 'trivial') && !(says(name, 'confirm') && press.dialog)) return null;
  // An icon font puts a letter or its icon's name where the text would be.
  if (!/\p{L}{2}/u.test(name) && showsBin(control)) return removesTrifle(press) ? null : 'deleting';
  if (press.role === 'link' && !press.dialog && !writes(press) && !looksLikeButton(control)) return null;
  if (/^(?:execute|send|run|try)\b(?! it out)/i.test(name) && deleteOperationOf(control)) return 'deleting';
  return (
    riskOfRequest(press) ?? riskOfConsequences(press, agrees(press)) ?? riskOfStyle(press) ?? (await riskOfDoubt(press))
  );
}

/** Whether the press says yes to whatever its dialog or form asks. */
export function agrees(press: Press): boolean {
  const { control, name } = press;
  if (declines(press)) return false;
  if (says(name, 'confirm', 'proceed') || riskOfOrder(name)) return true;
  if (says(name, 'harmless') || (press.dialog && isLesserAnswer(control, press.dialog))) return false;
  if (submits(control) || isPrimary(control) || isMarkedDangerous(control)) return true;
  // Of two or three answers, one that does not say no says yes.
  const answers = press.dialog ? buttonsIn(press.dialog) : [];
  return /\p{L}/u.test(name) && answers.includes(control) && answers.length <= 3;
}

function declines({ control, name }: Press): boolean {
  if (says(name, 'decline')) return !riskOfOrder(name);
  return isMarkedDismissing(control) && !says(name, 'confirm') && !riskOfOrder(name) && !isMarkedDangerous(control);
}

function isNavigation(press: Press): boolean {
  const { control, role, name } = press;
  // The heading of an operation in an API's documentation.
  if (/^delete\s*\//i.test(name.replaceAll('\u200b', ''))) return true;
  if (role !== 'link' || writes(press)) return false;
  if (control.closest(NAVIGATION) && !says(name, 'delete')) return true;
  const unspaced = name.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu)?.length ?? 0;
  const isHeadline = name.split(' ').length > LINK_LENGTH.words || unspaced > LINK_LENGTH.characters;
  return (isHeadline || /[?？]$/.test(name) || /^trash$/i.test(name)) && !looksLikeButton(control);
}

const looksLikeButton = (link: Element): boolean => link.matches('[class*=btn i], [class*=button i], [onclick]');

/** A bare "Remove" in a shopping cart or on a filter's chip. */
function removesTrifle(press: Press): boolean {
  if (press.dialog?.matches('[role=alertdialog]') || says(press.name, 'valuable')) return false;
  const holder = closestOf(
    press.control,
    (each) =>
      each !== document.body && /(?:^|[^a-z])(?:cart|basket|chips?|tag)(?![a-z])/i.test(`${each.id} ${each.classList}`),
  );
  if (holder || isOnChip(press.control)) return true;
  const section = press.control.closest('section, aside, form, table, ul, [role=region]');
  const titles = [section, section?.parentElement, areaOf(press)].map((each) => (each ? titleOf(each) : ''));
  return titles.some((title) => title.split(' ').length <= 4 && says(title, 'trivial')) && !press.dialog;
}

/** The icon on one choice of a multi-select: a short label in the box that also holds the list's own input. */
function isOnChip(control: Element): boolean {
  if (/\p{L}{2}/u.test(control.textContent)) return false;
  const chip = closestOf(control, (each) => proseOf(each) !== '');
  if (!chip || chip.matches('td, [role$=cell]') || chip.querySelector(LIST_INPUT)) return false;
  const box = [chip.parentElement, chip.parentElement?.parentElement].find((each) => each?.querySelector(LIST_INPUT));
  if (!box || box.matches(`body, ${ROW}`)) return false;
  // A line in a list of members fills its box, where chips stand side by side.
  return chip.getBoundingClientRect().width < CHIP_SHARE * box.getBoundingClientRect().width;
}

function sendsMessage(press: Press): boolean {
  const { name, form, dialog } = press;
  if (!says(name, 'send')) return false;
  const isBare = !/\s/.test(name);
  if (says(name, 'harmless')) return false;
  const fields = fieldsIn(dialog ?? form ?? areaOf(press));
  // A bare "Reply" with no field to write in only opens one.
  if (says(name, 'message') && (fields.length > 0 || !isBare)) return true;
  const isAddressed = (field: Element): boolean => cluesOf(field).some((clue) => says(clue, 'message'));
  // "Submit" ends any form, whatever it holds.
  if (/^(?:submit|提交)/i.test(name))
    return fields.length <= 3 && fields.some((field) => field.matches(EDITOR) && isAddressed(field));
  // An empty one-line box has nothing to send.
  const isEmptyLine = (field: Element): boolean =>
    field instanceof HTMLInputElement && !field.value && /^message$/i.test(nameOf(field));
  return fields.some((field) => field.matches(EDITOR) || (isAddressed(field) && !isEmptyLine(field)));
}

function riskOfStyle(press: Press): Risk | null {
  const { control, name, dialog } = press;
  if (!/\p{L}/u.test(name) || control.hasAttribute('aria-pressed')) return null;
  if (!dialog) return isMarkedDangerous(control) && !says(name, 'clear', 'saves') ? GRAVE : null;
  if (!agrees(press) || buttonsIn(dialog).length < 2) return null;
  const text = proseOf(dialog);
  const questions = questionsIn(text);
  if ([titleOf(dialog), ...questions].some((request) => says(request, 'harmless', 'saves', 'trivial'))) return null;
  if (isMarkedDangerous(control)) return GRAVE;
  return questions.length > 0 && (dialog.matches('[role=alertdialog]') || isRed(control)) ? GRAVE : null;
}

/** In a language that the guard cannot read, a press that may be the last of its job is asked about. */
async function riskOfDoubt(press: Press): Promise<Risk | null> {
  const { control, name, dialog } = press;
  if (!/\p{L}/u.test(name) || says(name, 'saves') || !mayCommit(press)) return null;
  const text = proseOf(areaOf(press));
  // "OK" is the same everywhere, so there the question's language counts.
  const isKnown = says(name, 'confirm', 'proceed', 'acquire', 'send', 'clear');
  const words = isKnown && dialog ? (questionsIn(text)[0] ?? name) : name;
  const declared = closestOf(control, (each) => each.hasAttribute('lang'))?.getAttribute('lang') ?? '';
  return (await isUnread(words, `${text}\n${name}`, declared)) ? UNREAD : null;
}

function mayCommit(press: Press): boolean {
  const { control, role, name, form, dialog } = press;
  if (control.closest(`${NAVIGATION}, ${SEARCH}, [aria-pressed], [aria-controls]`)) return false;
  // A dialog that offers no way to say no is a notice.
  if (dialog) return agrees(press) && (buttonsIn(dialog).length > 1 || /[?？;]/.test(proseOf(dialog)) || writes(press));
  if (submits(control)) return methodOf(press) !== 'get' && !isSignIn(form);
  if (writes(press) || role === 'menuitem' || control.closest(ROW) || isPrimary(control) || isRed(control)) return true;
  const area = areaOf(press);
  return amountsIn(`${name} ${proseOf(area)}`).length > 0 || fieldsIn(area, EDITOR).length > 0;
}

/** Another answer of the dialog is marked as the one that acts. */
function isLesserAnswer(control: Element, dialog: Element): boolean {
  const acts = (button: Element): boolean => isPrimary(button) || isMarkedDangerous(button) || isRed(button);
  return !acts(control) && buttonsIn(dialog).some(acts);
}

/** The password was asked about when it went in. */
function isSignIn(form: Element | null): boolean {
  const fields = form ? fieldsIn(form, 'input:not([type=hidden], [type=checkbox], [type=submit])') : [];
  return fields.length === 2 && fields[1]?.matches('[type=password]') === true;
}
