// Judges whether a step looks hard to take back, and what it acts on. A page can word its controls as it likes, so
// this is best effort.
import type { Step } from '../../../runtime/protocol/acting-link.ts';
import { elementFor } from '../refs.ts';
import { collapse, nameOf } from '../see/name.ts';
import { roleOf } from '../see/role.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { hasPaymentField, isPaymentField } from './consequences.ts';
import { deleteOperationOf, onlyOpens, showsBin, submits } from './markup.ts';
import { agrees, riskOfPress } from './pressing.ts';
import {
  areaOf,
  buttonsIn,
  cluesOf,
  FIELDS,
  fieldsIn,
  headingOver,
  openDialogs,
  type Press,
  pressOn,
  proseOf,
  ROW,
  rowOf,
  selectedRows,
  wordsOfRow,
} from './surroundings.ts';
import { noteWorked } from './untouched.ts';
import { amountsIn, isDestructive, questionsIn, type Risk, riskOfAgreeing, riskOfOrder, says } from './wording.ts';

export interface Judgement {
  risk: Risk | null;
  /**
   * `opens`: it only brings up a menu or a confirmation. `prepares`: it enters or chooses something for a later press.
   * `confirms`: it says yes to a confirmation that the press before it brought up. `acts`: any other press.
   */
  stage: 'opens' | 'prepares' | 'confirms' | 'acts';
  /** What the step acts on, in the page's words. */
  subject: string;
}

/** The press before this step: its element if it was in this document, or that it led here from another. */
export type Earlier = number | 'another page' | undefined;

/** These choose or show something, and as a rule a button commits it later. */
const CHOOSERS = new Set('checkbox switch radio tab option combobox listbox textbox searchbox treeitem'.split(' '));
const BIN =
  /^(?:trash|(?:recycle )?bin|papierkorb|prullenbak|papelera|lixeira|corbeille|cestino|корзина|kosz|çöp kutusu|回收站|ゴミ箱|휴지통)$/i;
const SUBJECT_LENGTH = 200;
const REMEMBERED_PRESSES = 8;

/** How the page stood before each of the last presses, to tell what a press brought up. */
const before = new Map<number, { row: Element | undefined; words: string; dialogs: Array<Element | undefined> }>();

const preparing = (risk: Risk | null): Judgement => ({ risk, stage: 'prepares', subject: '' });

/** `id` is the step's target, or for a key with no target the element that has the focus. */
export async function riskOf(id: number, action: Step['action'], value = '', earlier?: Earlier): Promise<Judgement> {
  const element = elementFor(id);
  const pressing = (control: Element): Promise<Judgement> => judgePress(id, pressOn(control), earlier);
  const entering = async (withModifier: boolean): Promise<Judgement> => {
    const control = controlForEnter(element, withModifier);
    return control ? pressing(control) : preparing(riskOfEnterAlone(element, withModifier));
  };

  if (action !== 'fill' || !/^(?:textbox|searchbox)$/.test(roleOf(element))) noteWorked(pressOn(element).control);
  if (action === 'select') return judgeChoice(id, element, value, earlier);
  if (action === 'fill' || action === 'paste')
    return preparing(value || action === 'paste' ? riskOfText(element) : null);
  if (action === 'type') {
    if (!element.matches(FIELDS)) return /[\n ]/.test(value) ? pressing(element) : preparing(null);
    const risk = riskOfText(element);
    return !risk && value.includes('\n') ? entering(false) : preparing(risk);
  }
  if (action !== 'press') return pressing(element);
  const key = value.split('+').at(-1)?.trim() ?? '';
  if (/^(?:enter|return|numpadenter)$/i.test(key)) return entering(/control|ctrl|meta|cmd|mod/i.test(value));
  if (/^(?:space)?$/i.test(key) && !isSecret(element)) return pressing(element);
  if (/^del(?:ete)?$/i.test(key) && element.matches(`${ROW}, [role=option]`))
    return judgePress(id, { ...pressOn(element), role: 'button', name: 'Delete' }, earlier);
  return preparing(key.length <= 1 ? riskOfText(element) : null);
}

/** Whether what is dropped on this element is deleted. */
export function isBin(id: number): boolean {
  const { control, name } = pressOn(elementFor(id));
  if (!/\p{L}{2}/u.test(name)) return showsBin(control);
  // A card or a row may be called anything, and dropping on it only sorts.
  return BIN.test(name) || (isDestructive(name) && !control.closest(`${ROW}, [draggable=true]`));
}

function riskOfText(field: Element): Risk | null {
  if (!isSecret(field) || field.matches('[type=search]')) return null;
  return isPaymentField(field) ? 'paying' : 'entering a password';
}

const isLine = (element: Element): boolean => element instanceof HTMLInputElement && roleOf(element) !== 'button';

/** Enter works a control, and in a field it presses the default button of the form or the dialog. */
function controlForEnter(element: Element, withModifier: boolean): Element | undefined {
  const isEditor = element.matches('textarea, [contenteditable]');
  if (isEditor && !withModifier) return undefined;
  if (!isEditor && !isLine(element) && !element.matches('dialog, [role$=dialog]')) return element;
  const press = pressOn(element);
  const submit = [...(press.form?.querySelectorAll('button, input') ?? [])].find(submits);
  if (submit) return submit;
  const area = element.matches('dialog, [role$=dialog]') ? element : isEditor ? areaOf(press) : press.dialog;
  if (element.matches('[type=search], [role=combobox]')) return undefined;
  return area && buttonsIn(area).findLast((button) => agrees(pressOn(button)) || says(nameOf(button), 'send'));
}

/** With no button to press, Enter sends a chat's message or a form that has none. */
function riskOfEnterAlone(field: Element, withModifier: boolean): Risk | null {
  const form = field.closest('form');
  if (form && isLine(field) && hasPaymentField(form)) return 'paying';
  const isChat = withModifier || (!form && !field.matches('[type=search], [aria-multiline=true]'));
  const hasButton = buttonsIn(areaOf(pressOn(field))).length > 0 && field.matches('textarea');
  return isChat && !hasButton && cluesOf(field).some((clue) => says(clue, 'message')) ? 'publishing' : null;
}

async function judgeChoice(id: number, element: Element, value: string, earlier: Earlier): Promise<Judgement> {
  const press = pressOn(element);
  if (CHOOSERS.has(press.role)) {
    const risk =
      isCommittedLater(press) || says(press.name, 'trivial') ? null : (riskOfOrder(value) ?? riskOfSetting(value));
    return risk ? { risk, stage: 'acts', subject: subjectOf(press, risk, remember(id, press, risk)) } : preparing(null);
  }
  // It is a menu: its button is pressed, and then the item.
  const opening = await judgePress(id, press, earlier);
  const risk = riskOfOrder(value);
  if (!risk || (opening.risk && opening.stage !== 'opens')) return opening;
  return { risk, stage: 'acts', subject: subjectOf(press, risk, remember(id, press, risk)) };
}

async function judgePress(id: number, press: Press, earlier: Earlier): Promise<Judgement> {
  if (CHOOSERS.has(press.role) || press.control.localName === 'summary') return preparing(riskOfSwitch(press));
  const confirms = confirmsEarlier(press, earlier);
  const risk = await riskOfPress(press);
  const row = remember(id, press, risk, earlier);
  const stage = onlyOpens(press) ? 'opens' : confirms ? 'confirms' : 'acts';
  return { risk, stage, subject: risk || confirms ? subjectOf(press, risk, row) : tidy(row ? wordsOfRow(row) : '') };
}

/** Notes how the page stands before a press, and gives the row that it acts on. */
function remember(id: number, { control, dialog }: Press, risk: Risk | null, earlier?: Earlier): Element | undefined {
  const row = rowOf(control, typeof earlier === 'number' ? before.get(earlier)?.row : undefined);
  // Searching the page for dialogs is worth its time only where a yes may be carried over.
  const dialogs = risk ? openDialogs() : [dialog];
  before.delete(id);
  before.set(id, { row, words: row ? wordsOfRow(row) : '', dialogs });
  if (before.size > REMEMBERED_PRESSES) before.delete(before.keys().next().value as number);
  return row;
}

/** With no button to commit it, a choice takes effect at once. */
function isCommittedLater(press: Press): boolean {
  const area = press.dialog ?? press.form ?? areaOf(press);
  const commits = (button: Element): boolean =>
    submits(button) ||
    says(nameOf(button), 'saves', 'confirm', 'proceed', 'send') ||
    riskOfOrder(nameOf(button)) !== null;
  return buttonsIn(area).some((button) => !CHOOSERS.has(roleOf(button)) && !button.closest(ROW) && commits(button));
}

function riskOfSetting(words: string): Risk | null {
  if (says(words, 'privilege', 'grant', 'warnsOfAccess')) return 'granting access';
  return says(words, 'public', 'publish') ? 'publishing' : null;
}

function riskOfSwitch(press: Press): Risk | null {
  const { control, role, name } = press;
  if (!['checkbox', 'switch', 'radio'].includes(role) || control.matches(':checked, [aria-checked=true]')) return null;
  // A box in a list is ticked to select its row or to mark a task as done, whatever the row says.
  if (role !== 'switch' && control.closest(`${ROW}, fieldset[class*=filter i], aside`)) return null;
  const ordered = role === 'switch' ? riskOfOrder(name) : null;
  const risk = ordered ?? (role === 'switch' && amountsIn(name).length > 0 ? 'paying' : riskOfSetting(name));
  const onlyShows = says(name, 'harmless', 'trivial') && !says(name, 'warnsOfAccess');
  return risk && !onlyShows && !isCommittedLater(press) ? risk : null;
}

function confirmsEarlier(press: Press, earlier: Earlier): boolean {
  if (earlier === undefined) return false;
  const { control, dialog, name } = press;
  const ownRow = control.closest(ROW);
  if (earlier === 'another page') {
    const questions = ownRow ? [] : questionsIn(proseOf(areaOf(press)));
    return questions.some((question) => riskOfAgreeing(question) === 'deleting') && agrees(press);
  }
  const then = before.get(earlier);
  if (!then) return false;
  // If the row has gone or shows another thing, the first press has done its work, and this is a new question.
  const rowStands = !then.row || (then.row.isConnected && wordsOfRow(then.row).startsWith(then.words));
  if (!rowStands) return false;
  if (dialog && !then.dialogs.includes(dialog)) return !(ownRow && dialog.contains(ownRow)) && agrees(press);
  // "Delete" may turn into "Sure? Yes / No" in its own row.
  return then.row?.contains(control) === true && says(name, 'confirm');
}

function subjectOf(press: Press, risk: Risk | null, row: Element | undefined): string {
  const { control, dialog } = press;
  const operation = risk === 'deleting' && deleteOperationOf(control);
  if (operation) return tidy(operation);
  const area = areaOf(press);
  const isInRow = row?.matches(ROW) && (!dialog || dialog.contains(row) || control.closest('[role=menu]'));
  if (dialog && !isInRow) return tidy(proseOf(dialog));
  if (risk === 'paying') {
    // The total stands last.
    const line = proseOf(area)
      .split('\n')
      .findLast((each) => amountsIn(each).length > 0);
    if (line) return tidy(row?.matches(ROW) ? wordsOfRow(row) : line);
  }
  const selected = risk === 'deleting' && !row?.matches(ROW) ? selectedRows() : [];
  if (selected.length > 0) {
    const names = selected.slice(0, 3).map(wordsOfRow).join('; ');
    return tidy(selected.length > 1 ? `${selected.length} rows: ${names}` : names);
  }
  // The labels of a form do not say what it orders or publishes.
  const isForm = risk !== 'deleting' && row !== undefined && !row.matches(ROW) && fieldsIn(row).length > 0;
  const words = row && !isForm ? wordsOfRow(row) : '';
  return tidy((words !== press.name && words) || headingOver(control, area) || (questionsIn(proseOf(area))[0] ?? ''));
}

function tidy(text: string): string {
  const whole = maskText(collapse(text));
  if (whole.length <= SUBJECT_LENGTH) return whole;
  return `${whole.slice(0, SUBJECT_LENGTH).replace(/ \S{0,20}$/, '')}…`.toWellFormed();
}
