// What the markup lets on about a control, where a person would go by its icon, its place or its colour.
import { maskUrl } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';

const ICON_SET = /^(?:fa[srb]?|bi|mdi|lucide|feather|ti|ri|pi|ph|codicon|i)-/;
/** Words in an icon's class that say how it is drawn, not what it shows. */
const STYLING = new Set(
  `icon icons svg img image button btn solid regular light outlined outline filled rounded round sharp root only small
  medium large size font mui material wrapper container inner prefix suffix png gif`.split(/\s+/),
);
const PURPOSES = new Set(
  `add back cancel cart clear close collapse copy delete destroy down download edit expand favorite filter help home
  like menu more next pause play plus prev previous refresh remove save search send settings share sort star toggle
  trash up upload`.split(/\s+/),
);
const STATE_CLASS = /^(?:[a-z]+[-_]{1,2})*(?<!not-)(checked|selected|active|on|disabled)$/i;

/** The words in a name such as `icon-trash`, `trash_can.svg` or `DeleteIcon`. */
function partsOf(word: string): string[] {
  return word.split(/[-_#.:]+|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
}

function namesPurpose(word: string): boolean {
  return partsOf(word).some((part) => PURPOSES.has(part));
}

/** Such as `fa-anchor` or `AnchorIcon`: it says that it is an icon, and which. */
function namesIcon(word: string): boolean {
  const parts = partsOf(word.replace(ICON_SET, 'icon-'));
  const marker = parts.findIndex((part) => part.endsWith('icon'));
  if (marker < 0) return false;
  const subject = marker === parts.length - 1 && /Icon$/.test(word) ? parts.slice(0, marker) : parts.slice(marker + 1);
  return subject.some((part) => /^[a-z]{3,}$/.test(part) && !STYLING.has(part));
}

/** For a control with no name. */
export function purposeClue(control: Element): string | null {
  const inner = [...control.querySelectorAll('*')]
    .slice(0, 6)
    .filter((each) => each.checkVisibility() || each.localName === 'use');
  const words = [control, ...inner].flatMap((each) =>
    [
      'id',
      'class',
      'data-testid',
      'data-icon',
      ...(each.localName === 'use' ? ['href', 'xlink:href'] : ['src']),
    ].flatMap(
      (attribute) =>
        each
          .getAttribute(attribute)
          ?.slice(0, 300)
          .split(/[\s/]+/) ?? [],
    ),
  );
  const clue =
    words.findLast(namesPurpose) ??
    words.findLast(namesIcon) ??
    control.querySelector('[data-icon]')?.getAttribute('data-icon') ??
    control.getAttribute('name') ??
    control.getAttribute('href');
  return clue && `hint=${quote(maskUrl(clue), 50)}`;
}

/** For a control with no role, such as a drawn checkbox or tab, which has no other way to tell its state. */
export function stateClue(control: Element): string | undefined {
  const inputs = control.querySelectorAll<HTMLInputElement>('input[type=checkbox], input[type=radio]');
  if (inputs.length === 1 && inputs[0]?.checked && !inputs[0].checkVisibility()) return 'checked';
  const state = [...control.classList]
    .slice(0, 30)
    .map((name) => name.length < 60 && STATE_CLASS.exec(name)?.[1])
    .find(Boolean);
  return state ? `looks=${state.toLowerCase()}` : undefined;
}
