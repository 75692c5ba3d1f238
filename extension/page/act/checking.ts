// Checkboxes, radio buttons and switches.
import type { Named } from '../../../runtime/protocol/target.ts';
import { type Conclusion, judgeState } from '../effects/verdict.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { checkedOf } from '../see/state.ts';
import { allRoots } from '../see/tree.ts';
import { onceArrived } from './gate.ts';
import { requireEnabled } from './pointer.ts';
import { following } from './values.ts';

const BOX = 'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed]';

const within = (root: Element | Document, css: string): Element[] =>
  allRoots(root).flatMap((each) => [...each.querySelectorAll(css)]);

function stateOf(element: Element): boolean | 'mixed' | undefined {
  const stated = element.ariaPressed ?? element.ariaSelected;
  return checkedOf(element) ?? (stated === null ? undefined : stated === 'true');
}

const inWords = (state: boolean | 'mixed' | undefined): string =>
  state === 'mixed' ? 'partly checked' : state ? 'checked' : 'unchecked';

let box: (() => Element) | undefined;

export function findBox(id: number, wanted: boolean): { box: Named; state: boolean | 'mixed' | undefined } {
  const element = elementFor(id);
  const inner = stateOf(element) === undefined ? within(element, BOX) : [element];
  const [found] = inner;
  if (!found || inner.length > 1) {
    throw new PageRefusal('NOT_EDITABLE', 'It has no checked state that can be read. Use click.', {
      target: named(element),
    });
  }
  const already = stateOf(found) === wanted;
  if (!already) requireEnabled(found);
  if (!already && !wanted && found.matches('[type=radio], [role=radio]')) {
    throw new PageRefusal('INVALID_ARGUMENT', 'A radio button is cleared by checking another.', {
      target: named(found),
    });
  }
  box = following(found);
  return { box: named(found), state: stateOf(found) };
}

export function concludeCheck(wanted: boolean): Promise<Conclusion> {
  const current = box as () => Element;
  return onceArrived((watch) =>
    judgeState(watch, 'state', () => {
      const holds = stateOf(current()) === wanted;
      return { holds, detail: [`it is ${holds ? '' : 'still '}${inWords(stateOf(current()))}`] };
    }),
  );
}
