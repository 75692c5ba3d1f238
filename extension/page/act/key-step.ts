// Dates, ranges and native lists take no inserted text, and their popups take no input from us. So one real arrow
// key makes the control announce a change, and the wanted value is put in just before the page hears of it.
import { keysForClosedList } from '../../../runtime/common/key-events.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { type Conclusion, judgeState, type Reading } from '../effects/verdict.ts';
import { focusLost, hasFocus, takeFocus } from '../focus.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { arm, armedWatch, arrive, onceArrived } from './gate.ts';
import { noSuchOption, startingWith, withLabel } from './lists/match.ts';
import { describeText, following } from './values.ts';

interface KeyStep {
  element: Element;
  /** Makes sure that the key changes something. */
  prime(): void;
  set(): void;
  restore(): void;
  read(): Reading;
}

/** The keys to press, which are none where no key works the control, or that it holds the value already. */
export type KeyStepping = { keys: string[] } | { already: Reading['detail'] };

const FORMATS: Record<string, string> = {
  date: '2031-03-09',
  'datetime-local': '2031-03-09T14:45',
  month: '2031-03',
  time: '14:45',
  week: '2031-W10',
  color: '#336699',
};

let stepping: (KeyStep & { heard: boolean }) | undefined;

function armKeyStep(action: string, keyStep: KeyStep, keys: string[]): KeyStepping {
  const { holds, detail } = keyStep.read();
  if (holds) return { already: detail };
  // This closes a popup that an earlier click opened.
  (keyStep.element as HTMLElement).blur();
  takeFocus(keyStep.element);
  const current = { ...keyStep, heard: false };
  stepping = current;
  let pressed = 0;
  arm(action, keyStep.element, ({ type }) => {
    if (type === 'keydown' && !hasFocus(keyStep.element)) throw focusLost(keyStep.element);
    if (type === 'keydown' && ++pressed === 1) keyStep.prime();
    if (pressed === 0 || (type !== 'input' && type !== 'change')) return undefined;
    // The page hears only what the last key does.
    if (pressed < keys.length) return 'hide';
    if (!current.heard && !keyStep.read().holds) keyStep.set();
    current.heard = true;
    return undefined;
  });
  return { keys };
}

/** As the browser would store it, or undefined where it would store something else. */
function accepted(input: HTMLInputElement, written: string): string | undefined {
  const probe = input.cloneNode() as HTMLInputElement;
  const text = written
    .trim()
    .replace(
      /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b/,
      (_, year, month, day) => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`,
    )
    .replace(/(?<=^|[ T])(?=\d:)/, '0');
  probe.value = text;
  if (input.type === 'range') return text && Number(probe.value) === Number(text) ? probe.value : undefined;
  if (input.type === 'color') return /^#[\da-f]{6}$/i.test(text) ? probe.value : undefined;
  return probe.value || !text ? probe.value : undefined;
}

export function armStepped(id: number, text: string): KeyStepping {
  const input = elementFor(id) as HTMLInputElement;
  const wanted = accepted(input, text);
  if (wanted === undefined) {
    const form =
      FORMATS[input.type] ?? `a number from ${Number(input.min)} to ${Number(input.max || 100)}, on one of its steps`;
    throw new PageRefusal(
      'INVALID_ARGUMENT',
      `It cannot hold ${quote(text, 40)}. It takes ${input.type === 'range' ? '' : `a real ${input.type}, like `}${form}.`,
      { target: named(input) },
    );
  }
  const before = input.value;
  const current = following(input);
  const put = (value: string) => (): void => {
    input.value = value;
  };
  const keyStep = {
    element: input,
    prime: put(input.type === 'range' ? input.min || '0' : wanted || before),
    set: put(wanted),
    restore: put(before),
    read: (): Reading => ({
      holds: current().value === wanted,
      detail: describeText(current(), current().value === wanted),
    }),
  };
  if (input.type === 'color') return armKeyStep('fill', keyStep, []);
  // A date that is set by script fires no `change`, so it is stepped away from the value and back.
  return armKeyStep('fill', keyStep, input.type === 'range' || !wanted ? ['ArrowUp'] : ['ArrowUp', 'ArrowDown']);
}

export function optionFor(list: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...list.options].filter(({ hidden }) => !hidden);
  const labels = options.map(({ label }) => label);
  const started = startingWith(labels, wanted);
  const option =
    withLabel(options, wanted, ({ label }) => [label])[0] ??
    options.find(({ value }) => value === wanted) ??
    options.find(({ label }) => started.length === 1 && label === started[0]);
  const target = named(list);
  if (!option) throw new PageRefusal('NOT_FOUND', noSuchOption(wanted, labels), { target });
  if (!option.matches(':disabled')) return option;
  throw new PageRefusal('DISABLED', `The option ${quote(option.label, 60)} is disabled. Choose another.`, { target });
}

export function armList(id: number, labels: string[]): KeyStepping {
  const list = elementFor(id) as HTMLSelectElement;
  if (labels.length > 1 && !list.multiple)
    throw new PageRefusal('INVALID_ARGUMENT', 'It takes one option.', { target: named(list) });
  const wanted = labels.map((label) => optionFor(list, label)).sort((one, other) => one.index - other.index);
  const before = [...list.selectedOptions];
  const current = following(list);
  const choose = (options: HTMLOptionElement[]) => (): void => {
    list.selectedIndex = -1;
    for (const option of options) option.selected = true;
  };
  const keyOf = (options: Iterable<HTMLOptionElement>): string =>
    JSON.stringify([...new Set(options)].map(({ label, value }) => [label, value]));
  const read = (): Reading => {
    const holds = keyOf(current().selectedOptions) === keyOf(wanted);
    const shown = [...current().selectedOptions].map(({ label }) => quote(label, 60)).join(', ') || 'nothing';
    return { holds, detail: [`${shown} is selected${holds ? '' : ', not what was asked'}`] };
  };
  // The key may choose any option, since the wanted one is put in afterwards.
  const choosable = [...wanted, ...list.options].filter((option) => !option.hidden && !option.matches(':disabled'));
  const isMacPopup = navigator.platform.startsWith('Mac') && !list.multiple && list.size <= 1;
  return armKeyStep(
    'select',
    { element: list, prime: choose([]), set: choose(wanted), restore: choose(before), read },
    keysForClosedList(
      choosable.map(({ label }) => label),
      isMacPopup,
    ),
  );
}

/** No key changes a colour well, or a list of emoji on a Mac, so their events are made here. */
export function announceWithoutKey(): void {
  if (!stepping) return;
  arrive(armedWatch());
  stepping.set();
  stepping.heard = true;
  for (const type of ['input', 'change'])
    stepping.element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

export function concludeKeyStep(): Promise<Conclusion> {
  const { heard, restore, read } = stepping as NonNullable<typeof stepping>;
  return onceArrived((watch) => {
    // The page refused the key, so it knows nothing of the primed value.
    if (!heard) restore();
    return judgeState(watch, 'value', read);
  });
}
