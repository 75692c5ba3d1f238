// Judges a press whose name tells little, such as "OK" or "Let's go", by what the page says around it.
import { announcing } from '../../../runtime/common/secret-names.ts';
import { nameOf } from '../see/name.ts';
import { isPrimary, submits, writes } from './markup.ts';
import { areaOf, buttonsIn, cluesOf, FIELDS, fieldsIn, type Press, proseOf, titleOf } from './surroundings.ts';
import { keepsItsChoices } from './untouched.ts';
import { amountsIn, questionsIn, type Risk, riskOfAgreeing, riskOfOrder, riskOfWarning, says } from './wording.ts';

/** A card or account on file: its brand, or the dots before its last digits. */
const MEANS_OF_PAYMENT = /\b(?:visa|mastercard|amex|american express|paypal|iban|sepa)\b|[•*·]{2} ?\d{4}\b/i;
/** "Step 2 of 4", in any language. */
const STEP_COUNT = /(?:^|\n)\p{L}+ (\d) ?(?:\/|\p{L}{1,4}) ?(\d)(?!\d)/u;
const EMAIL_ADDRESS = /\w@[\w-]+\.\w/;
const CHOSEN = 'select, :checked, [aria-checked=true], [role=combobox]';

const namesCard = announcing('card');

export const isPaymentField = (field: Element): boolean =>
  cluesOf(field).some((clue) => namesCard(clue) || /\biban\b/i.test(clue));

export const hasPaymentField = (container: Element): boolean =>
  fieldsIn(container, `${FIELDS}, iframe`).some(isPaymentField);

/** `agrees`: the press says yes to what its dialog or form asks, by its name or its place. */
export function riskOfConsequences(press: Press, agrees: boolean): Risk | null {
  const { control, name, form, dialog } = press;
  const area = areaOf(press);
  const text = proseOf(area);
  if (dialog && onlyInforms(dialog, text)) return null;
  const confirms = says(name, 'confirm');
  // Beside "Pay", another button is not the one that pays.
  const others = buttonsIn(dialog ?? form ?? area).filter((button) => button !== control && button.localName !== 'a');
  if (!confirms && !submits(control) && others.some((button) => riskOfOrder(nameOf(button)))) return null;

  const saves = says(name, 'saves') && !confirms;
  const leadsOn = !dialog && (says(name, 'proceed') || hasStepsLeft(text));
  const isFinal = agrees && !saves && !leadsOn;
  if (agrees && !saves && hasPaymentField(dialog ?? form ?? area)) return 'paying';
  const asked = isFinal && riskOfAgreeing(text, dialog || form ? titleOf(area) : '');
  if (asked) return asked;
  // A consent page is a dialog in all but markup.
  if (agrees && !dialog && riskOfWarning(proseOf(document.body)) === 'granting access') return 'granting access';
  if (leadsOn) return null;

  const warned = riskOfWarning(text);
  const isOnlyChoice = others.every((button) => says(nameOf(button), 'decline', 'harmless'));
  if (warned && (agrees || isOnlyChoice) && (!saves || dialog || warned === 'paying')) return warned;
  if (pays(press, area, text, isFinal)) return 'paying';
  const isOrder = submits(control) || dialog !== undefined || control.closest('td, [role=gridcell]') !== null;
  if (isOrder && name.includes(' ') && says(name, 'privilege')) return 'granting access';
  if (!agrees && !saves) return null;
  const chosen = choicesIn(area);
  if (chosen.some((choice) => says(choice, 'privilege', 'grant'))) return 'granting access';
  if (isFinal && EMAIL_ADDRESS.test(text) && says(text, 'privilege')) return 'granting access';
  const staysAsItWas = saves && form !== null && keepsItsChoices(form, control);
  if (!staysAsItWas && chosen.some((choice) => says(choice, 'public'))) return 'publishing';
  const fields = fieldsIn(area);
  const isMessage = (field: Element): boolean => field.matches('textarea') && says(nameOf(field), 'message');
  if (isFinal && writes(press) && fields.length <= 3 && fields.some(isMessage)) return 'publishing';
  const isMain = dialog !== undefined || submits(control) || isPrimary(control);
  return isFinal && isMain && says(text, 'public') && !/cookie/i.test(`${text} ${name}`) ? 'publishing' : null;
}

function pays(press: Press, area: Element, text: string, isFinal: boolean): boolean {
  const { name, dialog } = press;
  const isPriced = amountsIn(name).length > 0;
  const acquires = says(name, 'acquire');
  const isCharged = MEANS_OF_PAYMENT.test(text) || says(text, 'warnsOfCharge');
  if (isPriced) return isCharged || writes(press) || (isFinal && dialog !== undefined);
  const hasAmount = amountsIn(text).length > 0 || fieldsIn(area, 'input').some(isAmountField);
  if (!hasAmount) return false;
  if (acquires) return isCharged || isFinal;
  return isFinal && (isCharged || says(name, 'confirm') || writes(press) || dialog !== undefined);
}

const isAmountField = (field: Element): boolean => cluesOf(field).some((clue) => /\bamount\b|[$€£¥]/i.test(clue));

function hasStepsLeft(text: string): boolean {
  const [, step, steps] = STEP_COUNT.exec(text) ?? [];
  return Number(step) < Number(steps);
}

/** What the lists, boxes and switches of a form are set to. */
const choicesIn = (area: Element): string[] =>
  fieldsIn(area, CHOSEN).map((field) => {
    if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.label ?? '';
    return field.matches('[role=combobox]') ? field.textContent.slice(0, 100) : nameOf(field);
  });

/** A dialog with nothing in it but a statement and "OK" tells of what has happened. */
export function onlyInforms(dialog: Element, text: string): boolean {
  const [button, ...others] = buttonsIn(dialog);
  if (!button || others.length > 0 || questionsIn(text).length > 0 || fieldsIn(dialog).length > 0) return false;
  return /^(?:ok|okay|done|[确確]\s?[定认認]|확인|aceptar|ок|tamam)$/i.test(nameOf(button));
}
