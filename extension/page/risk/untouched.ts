// Tells the saving of a record's text from the changing of its settings.
import { fieldsIn } from './surroundings.ts';

/** The first control of this document that a step has worked, other than by entering text, and whether more followed. */
let first: WeakRef<Element> | undefined;
let hasOthers = false;

export function noteWorked(control: Element): void {
  first ??= new WeakRef(control);
  hasOthers ||= first.deref() !== control;
}

/** The form edits something that exists, and no step can have changed what is chosen in it. */
export function keepsItsChoices(form: Element, submit: Element): boolean {
  if (hasOthers || (first && first.deref() !== submit)) return false;
  return fieldsIn(form, 'input[value]:not([value=""], [type=radio], [type=checkbox], [type=submit])').length > 0;
}
