// The list that the target of a `select` step stands for.
import { named } from '../../refs.ts';
import { PageRefusal } from '../../refusal.ts';
import { roleOf } from '../../see/role.ts';
import { isRendered, isSeen } from '../../see/visibility.ts';
import { within } from './entries.ts';

const LIST = 'select, [role=combobox], [role=listbox]';
const GROUP = '[role=listbox], [role=radiogroup], [role=tree], [role=menu], fieldset';

/** A press on one of these would change it, and open no list. */
const ADVICE = new Map([
  ['slider', 'Use fill with the number.'],
  ['spinbutton', 'Use fill with the number.'],
  ['checkbox', 'Use check.'],
  ['switch', 'Use check.'],
  ['radio', 'Use check on the one that you want.'],
]);

/** The part of a widget that opens it. */
function openerIn(widget: Element): Element | undefined {
  const stated = ['[role=combobox]', '[aria-haspopup]'].flatMap((css) =>
    widget.matches(css) ? [widget] : within(widget, css),
  );
  const opener = [...stated, ...within(widget, 'input[type=text], input[type=search]')].find(isSeen);
  const showsHand = [widget, widget.firstElementChild].some(
    (each) => each && getComputedStyle(each).cursor === 'pointer',
  );
  return opener ?? (showsHand && !widget.matches('a, button, label') ? widget : undefined);
}

/** What a page draws in place of a native list that it hides: after it, or around it. */
function standInFor(native: HTMLSelectElement): Element | undefined {
  const takesPointer = isRendered(native) && getComputedStyle(native).pointerEvents !== 'none';
  if (takesPointer && native.offsetWidth > 4 && native.offsetHeight > 4) return undefined;
  const around = native.parentElement?.closest('[role=combobox], [aria-haspopup]');
  if (around) return around;
  const holdsNoOtherField = (widget: Element): boolean =>
    !widget.matches('body, form') &&
    !widget.querySelector('label') &&
    [...widget.querySelectorAll('select')].every((each) => each === native);
  const widgets = [native.nextElementSibling, native.parentElement].filter((each) => each !== null);
  return widgets.filter(isSeen).filter(holdsNoOtherField).map(openerIn).find(Boolean);
}

export function listFor(target: Element): { control: Element; native?: HTMLSelectElement } {
  const isEntry = target.matches('[role=option], [role=radio], [type=radio], option');
  const element = (isEntry && target.parentElement?.closest(`select, ${GROUP}`)) || target;
  const inner = element.matches(LIST) ? [] : within(element, 'select, [role=combobox]');
  const shown = inner.filter((each) => isSeen(each) || (each instanceof HTMLInputElement && isRendered(each)));
  if (shown.length > 1 && !shown[0]?.contains(shown.at(-1) ?? null)) {
    const some = shown.slice(0, 4).flatMap((each) => [' ', named(each)]);
    throw new PageRefusal('AMBIGUOUS', ['It holds several lists:', ...some, '. Use a ref.'], {
      target: named(element),
    });
  }
  const control = shown[0] ?? element;
  const advice =
    ADVICE.get(roleOf(control)) ?? (control.querySelector('[role=slider], [type=range]') && ADVICE.get('slider'));
  if (advice) throw new PageRefusal('INVALID_ARGUMENT', `It is no list. ${advice}`, { target: named(control) });
  if (!(control instanceof HTMLSelectElement)) return { control };
  const standIn = standInFor(control);
  return standIn ? { control: standIn, native: control } : { control };
}
